import { randomUUID } from "node:crypto";

interface ToolCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

/** OpenRouter's form of reasoning. Its text comes in pieces, and a signature with the last. */
interface Detail {
  type?: string;
  index?: number;
  text?: string;
  summary?: string;
  signature?: string;
}

const TEXTS = ["content", "refusal", "reasoning_content", "reasoning"] as const;

type Texts = { [Name in (typeof TEXTS)[number]]?: string | null };

export interface Delta extends Texts {
  tool_calls?: { index?: number; id?: string; function?: { name?: string; arguments?: string } }[];
  reasoning_details?: Detail[];
}

/**
 * Joins a streamed reply. Servers differ in ways that the SDK's own joining does not allow for, and demand their
 * own fields back under the names that they gave them.
 */
export class ChatReply {
  readonly texts: Texts = {};
  readonly calls: ToolCall[] = [];
  readonly #byIndex = new Map<number, ToolCall>();
  readonly #details: Detail[] = [];

  add(delta: Delta): void {
    for (const name of TEXTS) if (delta[name]) this.texts[name] = (this.texts[name] ?? "") + delta[name];
    for (const piece of delta.tool_calls ?? []) this.#addToCall(piece);
    for (const piece of delta.reasoning_details ?? []) this.#addDetail(piece);
  }

  get reasoning(): string {
    const { reasoning_content, reasoning } = this.texts;
    return (
      reasoning_content ?? reasoning ?? this.#details.map(({ text, summary }) => text ?? summary).join("")
    );
  }

  get message(): object {
    return {
      role: "assistant",
      content: null,
      ...this.texts,
      ...(this.calls.length > 0 && { tool_calls: this.calls }),
      ...(this.#details.length > 0 && { reasoning_details: this.#details }),
    };
  }

  /** Some servers give no index, or the same to every call. A new id, or else a name, then begins a call. */
  #addToCall({ index, id, function: piece, ...others }: NonNullable<Delta["tool_calls"]>[number]): void {
    const latest = piece?.name ? undefined : this.calls.at(-1);
    let call = typeof index === "number" ? this.#byIndex.get(index) : latest;
    if (!call || (id && id !== call.id && piece?.name)) {
      call = {
        id: id || `call_${randomUUID().slice(0, 8)}`,
        type: "function",
        function: { name: "", arguments: "" },
      };
      this.calls.push(call);
      if (typeof index === "number") this.#byIndex.set(index, call);
    }
    Object.assign(call, others, { type: "function" });
    call.function.name ||= piece?.name ?? "";
    call.function.arguments += piece?.arguments ?? "";
  }

  #addDetail(piece: Detail): void {
    const last = this.#details.at(-1);
    const field = piece.type === "reasoning.summary" ? "summary" : "text";
    const isMore = last && last.type === piece.type && last.index === piece.index && !last.signature;
    if (!isMore || typeof last[field] !== "string") this.#details.push({ ...piece });
    else Object.assign(last, piece, { [field]: last[field] + (piece[field] ?? "") });
  }
}
