import type { AgentEvent } from "../../harness/agent/agent.js";

/** Tells the harness, a line for each event. */
export function print(...events: AgentEvent[]): void {
  for (const event of events) console.log(JSON.stringify({ event }));
}
