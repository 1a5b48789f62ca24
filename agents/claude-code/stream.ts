import type { AgentEvent, Ending, ModelTotal, StreamReader, Turn } from "../../harness/agent/agent.js";
import {
  ANSWERED,
  EMPTY_REPLY,
  end,
  endingOfError,
  FINISHED,
  refused,
  retrying,
  setback,
  TRUNCATED,
} from "../endings.js";
import { HomeLogs } from "../home-logs.js";
import { type Block, saidIn } from "./said.js";

interface ModelUsage {
  inputTokens?: number;
  outputTokens?: number;
  cacheReadInputTokens?: number;
  cacheCreationInputTokens?: number;
  costUSD?: number;
  costBasis?: string;
}

/** A line of the output or of the CLI's own log: the two have the same shape. */
interface Line {
  type?: string;
  subtype?: string;
  session_id?: string;
  sessionId?: string;
  parent_tool_use_id?: string | null;
  isSidechain?: boolean;
  effort?: string;
  perTurnEffort?: string | null;
  message?: {
    id?: string;
    model?: string;
    usage?: Record<string, number | undefined>;
    content?: string | Block[];
  };
  content?: string;
  refusal_retry?: boolean;
  refused_message_id?: string;
  modelUsage?: Record<string, ModelUsage>;
  hasUnknownModelCost?: boolean;
  is_error?: boolean;
  result?: string;
  errors?: string[];
  stop_reason?: string;
  api_error_status?: number | null;
  error_status?: number | null;
  retry_delay_ms?: number;
  rate_limit_info?: { status?: string; resetsAt?: number };
}

/** The model named on messages that the CLI makes up, such as errors. */
const NO_MODEL = "<synthetic>";
/** The CLI does not say whether it could connect, and it paces its own tries. */
const NO_ANSWER = setback("outage", "The connection failed, broke or went silent.");

export class ClaudeCodeStream implements StreamReader {
  readonly #logs: HomeLogs<Line>;
  /** A resumed CLI counts on from the totals that it last saved, and after SIGKILL it has saved none. */
  #saved: Record<string, ModelUsage> = {};
  #session?: string;
  #limitEndsAt?: number;
  #wasRefused = false;
  /** Calls whose final counts the log has given. The output's are provisional. */
  readonly #logged = new Set<string>();

  constructor({ home, session }: Turn) {
    this.#session = session?.id;
    this.#logs = new HomeLogs(home, ".claude/projects");
    for (const { entry } of this.#logs.read()) {
      if (entry.type === "cost-state" && entry.sessionId === session?.id)
        this.#saved = entry.modelUsage ?? {};
    }
    this.#logs.skip();
  }

  *read(line: Line): Generator<AgentEvent> {
    this.#session = line.session_id ?? this.#session;
    const call = callOf(line);
    yield* saidIn(line, call !== undefined);
    if (call) {
      this.#wasRefused = false;
      // Before the first reply there may be nothing saved to resume.
      if (line.session_id) yield { type: "session", id: line.session_id };
      if (!line.parent_tool_use_id) yield { type: "served", model: call.model };
      if (!this.#logged.has(call.id)) yield call;
    } else if (line.refused_message_id) {
      this.#wasRefused = true;
      yield* retrying(refused("refusal"));
    } else if (line.type === "user") {
      // Only a result shows that the reply with its call was whole.
      if (!line.refusal_retry && !this.#wasRefused) yield ANSWERED;
    } else if (line.subtype === "api_retry") {
      const { error_status: status, retry_delay_ms: milliseconds = 0 } = line;
      yield* retrying(status ? endingOfError(`HTTP ${status}`, status) : NO_ANSWER, milliseconds / 1000);
    } else if (line.type === "rate_limit_event") {
      this.#limitEndsAt =
        line.rate_limit_info?.status === "rejected" ? line.rate_limit_info.resetsAt : undefined;
    } else if (line.type === "result") {
      yield this.#total(line);
      yield end(this.#ending(line));
    }
  }

  *poll(): Generator<AgentEvent> {
    for (const { entry } of this.#logs.read()) {
      const call = callOf(entry);
      if (call) {
        this.#logged.add(call.id);
        yield call;
        // The CLI lowers or drops an effort that the model lacks, and says so only here.
        const effort = entry.effort ?? (entry.perTurnEffort === null ? "none" : undefined);
        if (!entry.isSidechain && entry.sessionId === this.#session) yield { type: "served", effort };
      }
      // A CLI that is stopped prints no result, but still saves its totals.
      if (entry.type === "cost-state" && entry.sessionId === this.#session) yield this.#total(entry);
    }
  }

  #total({ modelUsage = {}, hasUnknownModelCost }: Line): AgentEvent {
    const models = Object.entries(modelUsage).map(([model, now]): ModelTotal => {
      const added = (name: Exclude<keyof ModelUsage, "costBasis">) =>
        Math.max(0, (now[name] ?? 0) - (this.#saved[model]?.[name] ?? 0));
      const tokens = {
        input: added("inputTokens"),
        cacheRead: added("cacheReadInputTokens"),
        cacheWrite: added("cacheCreationInputTokens"),
        output: added("outputTokens"),
      };
      // For a model that it does not know, the CLI charges another's price.
      const isGuess = hasUnknownModelCost || now.costBasis === "unknown";
      return { model, tokens, costUsd: isGuess ? undefined : added("costUSD") };
    });
    return { type: "total", of: "turn", models };
  }

  #ending({ subtype, is_error, result, errors, stop_reason, api_error_status }: Line): Ending {
    if (subtype === "error_max_budget_usd") return { kind: "over-budget" };
    if (stop_reason === "refusal") return refused(stop_reason);
    if (!is_error) {
      if (stop_reason === "max_tokens") return TRUNCATED;
      return result?.trim() ? FINISHED : EMPTY_REPLY;
    }
    const ending = endingOfError(result || errors?.join(" ") || `${subtype}`, api_error_status);
    if (ending.kind !== "rate-limited" || !this.#limitEndsAt) return ending;
    return { ...ending, retryAfterSeconds: Math.max(0, this.#limitEndsAt - Date.now() / 1000) };
  }
}

function callOf({ type, message }: Line): Extract<AgentEvent, { type: "call" }> | undefined {
  if (type !== "assistant" || !message?.id || message.model === NO_MODEL) return undefined;
  const { id, model, usage = {} } = message;
  const tokens = {
    input: usage.input_tokens ?? 0,
    cacheRead: usage.cache_read_input_tokens ?? 0,
    cacheWrite: usage.cache_creation_input_tokens ?? 0,
    output: usage.output_tokens ?? 0,
  };
  return { type: "call", id, model, tokens };
}
