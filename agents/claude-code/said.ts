import type { AgentEvent } from "../../harness/agent/agent.js";
import { say, sayCall } from "../said.js";

export interface Block {
  type?: string;
  text?: string;
  thinking?: string;
  id?: string;
  name?: string;
  input?: object;
  tool_use_id?: string;
  content?: string | Block[];
}

interface Line {
  subtype?: string;
  content?: string;
  parent_tool_use_id?: string | null;
  message?: { content?: string | Block[] };
}

function blocksOf(content: string | Block[] = []): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

/** The transcript's part of a line. A text that is not the model's is the CLI's own, and so a note. */
export function* saidIn(line: Line, isModel: boolean): Generator<AgentEvent> {
  const who = line.parent_tool_use_id ? { subagent: true as const } : {};
  if (line.subtype === "compact_boundary") yield* say("note", "The conversation was compacted.", who);
  if (line.subtype === "informational") yield* say("note", line.content, who);
  for (const block of blocksOf(line.message?.content)) {
    if (block.type === "text") yield* say(isModel ? "message" : "note", block.text, who);
    if (block.type === "thinking") yield* say("reasoning", block.thinking, who);
    if (block.type === "tool_use") yield* sayCall(block.name, block.input, { ...who, call: block.id });
    if (block.type === "tool_result") {
      const parts = blocksOf(block.content).map(({ type, text }) => text ?? `(${type})`);
      yield* say("output", parts.join("\n"), { ...who, call: block.tool_use_id });
    }
  }
}
