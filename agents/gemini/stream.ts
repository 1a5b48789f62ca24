import { dirname } from "node:path";
import type { AgentEvent, Ending, StreamReader, Turn } from "../../harness/agent/agent.js";
import { type Tokens, totalTokens } from "../../harness/agent/usage.js";
import { ANSWERED, CUT, EMPTY_REPLY, end, endingOfError, FINISHED, retrying, setback } from "../endings.js";
import { HomeLogs } from "../home-logs.js";
import { say, sayCall } from "../said.js";

/** A line of the CLI's, or of the preload beside this file. */
interface Line {
  type?: string;
  session_id?: string;
  role?: string;
  content?: string;
  severity?: string;
  message?: string;
  status?: string;
  tool_name?: string;
  tool_id?: string;
  parameters?: object;
  output?: string;
  error?: { message?: string };
  stats?: { models?: Record<string, { input_tokens?: number; cached?: number; total_tokens?: number }> };
}

interface LogEntry {
  type?: string;
  id?: string;
  timestamp?: string;
  model?: string;
  tokens?: { input?: number; cached?: number; total?: number } | null;
  thoughts?: { subject?: string; description?: string }[];
}

const LONGEST_HELD = 2 ** 20;

/** The CLI's input includes cached tokens, and its output leaves out thinking, which is in the total. */
function tokensOf(input = 0, cached = 0, total = 0): Tokens {
  return {
    input: Math.max(0, input - cached),
    cacheRead: cached,
    cacheWrite: 0,
    output: Math.max(0, total - input),
  };
}

/** With an API key, the CLI asks for the same model under a name that favours its own tools. */
function plainName(model: string): string {
  return model.replace(/-customtools$/, "");
}

export class GeminiStream implements StreamReader {
  readonly #logs: HomeLogs<LogEntry>;
  readonly #startedAt = new Date().toISOString();
  #session?: string;
  #model?: string;
  #spokeLast = false;
  #complaint?: string;
  #status?: number;
  /** The pieces so far of the message that is being written. */
  #text = "";
  /** With a login, the preload sees no stream, and reasoning comes from the log, a little late. */
  #hearsThoughts = false;
  /** The log has each reply several times. */
  readonly #replies = new Set<string>();
  #lastWasCut = false;

  constructor({ home }: Turn) {
    this.#logs = new HomeLogs<LogEntry>(home, ".gemini/tmp").skip();
  }

  *read(line: Line): Generator<AgentEvent> {
    yield* this.#said(line);
    if (line.type === "jbench_break") yield* retrying(setback("dead-stream", `${line.content}`));
    else if (line.type === "init") this.#session = line.session_id;
    else if (line.type === "error") this.#complaint = line.message;
    else if (line.type === "result") yield* this.#result(line);
    else if (line.role === "assistant" || line.type === "tool_use") {
      this.#spokeLast = line.type === "message" && (this.#spokeLast || Boolean(line.content?.trim()));
      this.#complaint = undefined;
      this.#status = undefined;
      // Before the first reply there may be nothing saved to resume.
      if (this.#session) yield { type: "session", id: this.#session };
      if (line.type === "tool_use") yield* this.poll();
    }
  }

  /** Retries and HTTP statuses appear only here. */
  *readErrors(text: string): Generator<AgentEvent> {
    const status = /^ {2}status: (\d{3})$/m.exec(text)?.[1];
    if (status) this.#status = Number(status);
    const [, why, milliseconds] = /^Attempt \d+ failed: (.*)Retrying after (\d+)ms/m.exec(text) ?? [];
    if (milliseconds) yield* retrying(endingOfError(why, 429), Number(milliseconds) / 1000);
    const [, attempt, code] = /^Attempt (\d+) failed(?: with status (\d+))?\. Retrying/m.exec(text) ?? [];
    if (!attempt) return;
    yield* this.poll();
    const ending = code ? endingOfError(`HTTP ${code}`, Number(code)) : setback("outage", "No answer came.");
    // This is the CLI's schedule, which it varies by up to 30 %.
    yield* retrying(ending, Math.min(30, 5 * 2 ** (Number(attempt) - 1)));
  }

  close(): AgentEvent[] {
    const message = say("message", this.#text);
    this.#text = "";
    return message;
  }

  *#said({ type, role, content = "", tool_id: call, ...line }: Line): Generator<AgentEvent> {
    if (role === "assistant") this.#text += content;
    if (role === "assistant" && this.#text.length < LONGEST_HELD) return;
    if (type === "tool_result" || type === "result") yield* this.poll();
    yield* this.close();
    this.#hearsThoughts ||= type === "jbench_thought";
    if (type === "jbench_thought") yield* say("reasoning", content);
    if (type === "tool_use") yield* sayCall(line.tool_name, line.parameters, { call });
    if (type === "tool_result") yield* say("output", line.output || line.error?.message, { call });
    if (type === "error") yield* say("note", line.message);
  }

  /** The output has tokens only after a whole turn, which may take hours. */
  *poll(): Generator<AgentEvent> {
    for (const { path, entry } of this.#logs.read()) {
      const { type, id, timestamp = "", tokens } = entry;
      // A resumed CLI may write earlier messages again.
      if (type !== "gemini" || !id || !entry.model || timestamp < this.#startedAt) continue;
      const model = plainName(entry.model);
      if (tokens)
        yield { type: "call", id, model, tokens: tokensOf(tokens.input, tokens.cached, tokens.total) };
      // Subagents log into folders of their own.
      if (!dirname(path).endsWith("/chats")) continue;
      if (!this.#replies.has(id)) yield* this.#reply(entry);
      this.#replies.add(id);
      this.#model = model;
      yield { type: "served", model };
    }
  }

  /** The counts come with a reply's last piece. The CLI takes a stream that ends before it for a whole reply. */
  *#reply({ tokens, thoughts = [] }: LogEntry): Generator<AgentEvent> {
    for (const { subject, description } of this.#hearsThoughts ? [] : thoughts)
      yield* say("reasoning", [subject, description].filter(Boolean).join("\n"));
    this.#lastWasCut = tokens === null;
    yield* this.#lastWasCut ? retrying(CUT) : [ANSWERED];
  }

  *#result(line: Line): Generator<AgentEvent> {
    yield* this.poll();
    const models = Object.entries(line.stats?.models ?? {})
      .map(([model, used]) => ({
        model: plainName(model),
        tokens: tokensOf(used.input_tokens, used.cached, used.total_tokens),
      }))
      .filter(({ tokens }) => totalTokens(tokens) > 0)
      .sort((a, b) => totalTokens(b.tokens) - totalTokens(a.tokens));
    yield { type: "total", of: "turn", models };
    // The log names the model that the CLI asked for, and the totals those that answered, helpers among them.
    if (models.length > 0 && !models.some(({ model }) => model === this.#model)) {
      yield { type: "served", model: models[0].model };
    }
    yield end(this.#ending(line));
  }

  #ending({ status, error }: Line): Ending {
    if (status !== "success")
      return endingOfError(error?.message ?? this.#complaint ?? "The turn failed.", this.#status);
    if (this.#lastWasCut) return CUT;
    // The CLI ends a turn in which the model loops. That is the model's doing, and so a result.
    if (this.#complaint) return { kind: "exited", code: 0, detail: this.#complaint };
    return this.#spokeLast ? FINISHED : EMPTY_REPLY;
  }
}
