import type { AgentEvent } from "../../harness/agent/agent.js";
import { say, sayCall } from "../said.js";

export interface Item {
  id?: string;
  type?: string;
  text?: string;
  message?: string;
  command?: string;
  aggregated_output?: string;
  exit_code?: number | null;
  status?: string;
}

/** The transcript's part of an item. `started` holds the calls that were told of and have not ended. */
export function* saidIn(
  item: Item,
  stage: string | undefined,
  started: Set<string | undefined>,
): Generator<AgentEvent> {
  const {
    id: call,
    type,
    text,
    message,
    command,
    aggregated_output = "",
    exit_code,
    status,
    ...input
  } = item;
  const isOver = stage === "item.completed";
  if (type === "agent_message" || type === "reasoning" || type === "error") {
    const kind = ({ agent_message: "message", reasoning: "reasoning", error: "note" } as const)[type];
    if (isOver) yield* say(kind, text ?? message);
    return;
  }
  if (!started.has(call)) yield* command ? say("command", command, { call }) : sayCall(type, input, { call });
  started.add(call);
  if (!isOver) return;
  started.delete(call);
  const outcome = command ? exit_code && `Exit code ${exit_code}.\n` : status;
  yield* say("output", `${outcome || ""}${aggregated_output}`, { call });
}
