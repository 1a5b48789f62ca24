import { formatDuration } from "../../base/format.js";
import type { Said } from "../agent/said.js";

const LONGEST_COMMAND = 200;
/** An agent can fake any number of commands without an output. */
const MOST_OPEN = 100;

/** Follows one turn's messages, to tell what the agent is waiting for and since when, in active time. */
export class Awaited {
  since: number;
  readonly #commands = new Map<string | undefined, string>();

  constructor(since: number) {
    this.since = since;
  }

  follow({ kind, call, tool, text }: Said, now: number): void {
    if (kind === "note") return;
    this.since = now;
    if (kind === "output") this.#commands.delete(call);
    // A model that speaks again has left its commands in the background.
    if (kind === "message" || this.#commands.size >= MOST_OPEN) this.#commands.clear();
    if (kind === "command")
      this.#commands.set(call, `${tool ? `${tool} ` : ""}${text}`.slice(0, LONGEST_COMMAND));
  }

  get isModel(): boolean {
    return this.#commands.size === 0;
  }

  describe(now: number): string {
    const command = [...this.#commands.values()].at(-1)?.replace(/\n.*/s, " …");
    const what = command === undefined ? "the model's reply" : `the command \`${command}\``;
    return `At the end, the agent had waited ${formatDuration(Math.max(0, now - this.since))} for ${what}.`;
  }
}
