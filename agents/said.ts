import type { AgentEvent } from "../harness/agent/agent.js";
import type { Said } from "../harness/agent/said.js";

type Details = Omit<Said, "kind" | "text">;

/** Nothing for a text without a word, except for an output: that a command has ended is news. */
export function say(
  kind: Said["kind"],
  text: string | null | undefined,
  details: Details = {},
): AgentEvent[] {
  if (kind !== "output" && !text?.trim()) return [];
  return [{ type: "said", said: { kind, text: text ?? "", ...details } }];
}

/** The call of a tool. A shell's is its command, and any other's its input, with texts such as a file's in full. */
export function sayCall(tool: string | undefined, input: object = {}, details: Details = {}): AgentEvent[] {
  const { command } = input as { command?: unknown };
  if (typeof command === "string" && /^(bash|run_shell_command)$/i.test(`${tool}`))
    return say("command", command, details);
  const fields = Object.entries(input).map(([name, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return `${name}:${text.includes("\n") ? "\n" : " "}${text}`;
  });
  return say("command", fields.join("\n") || "(no input)", { ...details, tool });
}
