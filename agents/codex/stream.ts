import type { AgentEvent, StreamReader, Turn } from "../../harness/agent/agent.js";
import type { Tokens } from "../../harness/agent/usage.js";
import { ANSWERED, EMPTY_REPLY, end, endingOfError, FINISHED, retrying } from "../endings.js";
import { HomeLogs } from "../home-logs.js";
import { type Item, saidIn } from "./said.js";

type CodexUsage = Record<string, number | undefined>;

interface Line {
  type?: string;
  thread_id?: string;
  item?: Item;
  message?: string;
  usage?: CodexUsage;
  error?: { message?: string };
}

interface LogEntry {
  type?: string;
  payload?: { response_id?: string; model?: string; effort?: string; usage?: CodexUsage };
}

/** Codex counts cached tokens within the input. */
function tokensOf(usage: CodexUsage = {}): Tokens {
  const {
    input_tokens = 0,
    cached_input_tokens = 0,
    cache_write_input_tokens = 0,
    output_tokens = 0,
  } = usage;
  return {
    input: Math.max(0, input_tokens - cached_input_tokens - cache_write_input_tokens),
    cacheRead: cached_input_tokens,
    cacheWrite: cache_write_input_tokens,
    output: output_tokens,
  };
}

export class CodexStream implements StreamReader {
  readonly #logs: HomeLogs<LogEntry>;
  #thread?: string;
  #isRerouted = false;
  #spokeLast = false;
  readonly #started = new Set<string | undefined>();

  constructor({ home }: Turn) {
    this.#logs = new HomeLogs<LogEntry>(home, ".codex/sessions").skip();
  }

  *read({ type, thread_id, item, usage, error, message }: Line): Generator<AgentEvent> {
    if (type === "thread.started") this.#thread = thread_id;
    if (item) yield* saidIn(item, type, this.#started);
    // A whole reply, which only the log shows, may have come before the error.
    if (type === "error" || type === "turn.failed") yield* this.poll();
    if (type === "error") {
      const [, why] = /^Reconnecting\.\.\. \S+ \((.*)\)$/s.exec(message ?? "") ?? [];
      if (why) yield* retrying(endingOfError(why));
    } else if (item?.type === "error") {
      const model = /^model rerouted: \S+ -> (\S+)/.exec(item.message ?? "")?.[1];
      this.#isRerouted ||= model !== undefined;
      if (model) yield { type: "served", model };
    } else if (item) {
      // Before the first reply there may be nothing saved to resume.
      if (this.#thread) yield { type: "session", id: this.#thread };
      if (item.type === "agent_message") this.#spokeLast = Boolean(item.text?.trim());
      else if (type === "item.started") this.#spokeLast = false;
      yield* this.poll();
    } else if (type === "turn.completed") {
      if (this.#thread) yield { type: "session", id: this.#thread };
      yield { type: "total", of: "session", models: [{ tokens: tokensOf(usage) }] };
      yield end(this.#spokeLast ? FINISHED : EMPTY_REPLY);
    } else if (type === "turn.failed") {
      const ending = endingOfError(error?.message ?? "The turn failed.");
      // Codex drops the body of a 429, which alone tells whether a wait can help.
      const isUnexplained =
        ending.kind === "rate-limited" && /^exceeded retry limit.*429/.test(ending.detail);
      yield end(isUnexplained ? { ...ending, isUnexplained } : ending);
    }
  }

  /** The output has tokens only after a whole turn, which may take hours, and never those of subagents. */
  *poll(): Generator<AgentEvent> {
    if (!this.#thread) return;
    for (const { path, entry } of this.#logs.read()) {
      const { response_id, model, effort, usage } = entry.payload ?? {};
      if (entry.type === "token_usage_record" && response_id) {
        yield { type: "call", id: response_id, model, tokens: tokensOf(usage) };
        yield ANSWERED;
      } else if (entry.type === "turn_context" && path.includes(this.#thread)) {
        yield { type: "served", model: this.#isRerouted ? undefined : model, effort };
      }
    }
  }
}
