// Loaded by OpenCode itself. Its output leaves out subagents, reasoning, retries and the effort used, and has a
// command only once that has ended. This adds them.

import { guardReplies } from "../guard-replies.js";

interface Part {
  id: string;
  type: string;
  text?: string;
  time?: { end?: number };
  callID?: string;
  state?: { status: string };
}

interface BusEvent {
  type: string;
  properties: { part?: Part; status?: { type: string }; partID?: string; delta?: string };
}

interface Call {
  sessionID: string;
  model: { id: string; variants?: object };
  message: { model: { variant?: string } };
}

const ANNOUNCEMENT_MS = 2000;
const LOOK_MS = 5;

/** The texts that are still being written, by id. */
const open = new Map<string, Part>();
/** The calls that have been printed and have not ended. */
const running = new Set<string | undefined>();

function print(line: object): void {
  process.stdout.write(`${JSON.stringify(line)}\n`);
}

function follow(part: Part): void {
  const status = part.state?.status;
  if (part.type === "step-finish") print({ type: "jbench_step", part });
  else if ((part.type === "text" || part.type === "reasoning") && part.time) {
    open.set(part.id, { ...part });
    if (!part.time.end) return;
    open.delete(part.id);
    print({ type: "jbench_part", part });
  } else if (status === "running" && !running.has(part.callID)) {
    // With some APIs a text ends only after the calls that follow it.
    for (const text of open.values()) print({ type: "jbench_part", part: text });
    open.clear();
    print({ type: "jbench_part", part });
    running.add(part.callID);
  } else if (status === "completed" || status === "error") {
    print({ type: "jbench_part", part });
    running.delete(part.callID);
  }
}

guardReplies();

export const jbench = async () => ({
  async event({ event: { type, properties } }: { event: BusEvent }) {
    const { part, status, partID = "", delta = "" } = properties;
    const text = open.get(partID);
    if (type === "message.part.delta" && text) text.text += delta;
    if (type === "message.part.updated" && part) follow(part);
    if (type === "session.status" && status?.type === "retry") print({ type: "jbench_retry", status });
  },
  /** A tool can start before its event arrives, and what it submits would then stand before it. */
  async "tool.execute.before"({ callID }: { callID: string }) {
    for (let waited = 0; !running.has(callID) && waited < ANNOUNCEMENT_MS; waited += LOOK_MS)
      await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
  },
  async "chat.params"({ sessionID, model, message }: Call) {
    // OpenCode silently ignores a variant that the model does not have.
    const { variant } = message.model;
    const effort = variant && (variant in (model.variants ?? {}) ? variant : "default");
    print({ type: "jbench_call", sessionID, model: model.id, effort });
  },
});
