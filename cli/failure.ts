import { CommanderError } from "commander";
import { codeOf, MachineError, messageOf, UsageError } from "../base/errors.js";
import { inert } from "./terminal.js";

const USAGE_EXIT = 2;
const MACHINE_EXIT = 3;

const SYSTEM_ADVICE: Record<string, string> = {
  ENOSPC: "The disk is full. Free some space and run the command again.",
  EACCES: "Permission was denied. Choose a path that you may use, or change its permissions.",
  EPERM: "Permission was denied. Choose a path that you may use, or change its permissions.",
  EROFS: "The file system is read-only. Choose a path that you can write to.",
};

const isBadPath = (error: unknown) => codeOf(error) === "ENOTDIR";

function explain(error: unknown): string {
  const message = messageOf(error);
  if (error instanceof UsageError || error instanceof MachineError) return message;
  if (isBadPath(error))
    return `${message}\nPart of that path is a file, where a folder is needed. Name another.`;
  const advice = SYSTEM_ADVICE[codeOf(error) ?? ""];
  if (advice) return `${message}\n${advice}`;
  return `${message}\nThis is a failure of jbench or the machine. Set JBENCH_DEBUG=1 to see where it arose.`;
}

/** Prints an error without a stack trace, also as the one JSON object under --json, and gives the exit code. */
export function reportFailure(error: unknown): number {
  const exitCode =
    error instanceof UsageError || error instanceof CommanderError || isBadPath(error)
      ? USAGE_EXIT
      : MACHINE_EXIT;
  // Commander has already printed its own errors.
  const message = error instanceof CommanderError ? error.message : explain(error);
  if (!(error instanceof CommanderError)) console.error(`jbench: ${inert(message)}`);
  if (process.env.JBENCH_DEBUG) console.error(error);
  if (process.argv.includes("--json")) console.log(JSON.stringify({ schema: 1, error: message, exitCode }));
  return exitCode;
}
