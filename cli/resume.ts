import type { Command } from "commander";
import { readRun } from "../harness/run/read-run.js";
import { resumeRun } from "../harness/run/run.js";
import { interruptible } from "./interrupt.js";
import { agents } from "./run-agents.js";
import { reportRun, resumeAdvice, withRunView } from "./run-view.js";

interface Flags {
  finish?: boolean;
  command?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description("continue a run that was stopped, killed, or ended by an outage")
    .argument("<run>", "the run's folder")
    .option("--finish", "do not start the agent again: only settle what it has submitted")
    .option("--command <line>", "the run's shell line again, if a key in it was masked")
    .option("--json", "print the outcome as one JSON object")
    .action(resume);
}

async function resume(folder: string, flags: Flags): Promise<void> {
  const { complete, resumable, config, endReason } = readRun(folder);
  if (complete && (!resumable || flags.finish)) console.error("The run is already complete.");
  await interruptible(resumeAdvice(folder), async (interrupt) => {
    const isWatching = config.watched !== null && endReason === null && !flags.finish;
    // Ctrl-C is how a watch ends, but it only interrupts any other run.
    const signals = isWatching
      ? { finish: interrupt }
      : { signal: interrupt, finish: flags.finish ? AbortSignal.abort() : undefined };
    const options = { ...signals, agents, command: flags.command };
    reportRun(await withRunView((view) => resumeRun(folder, { ...view, ...options })), flags);
  });
}
