import type { AgentEvent, Ending, StreamReader, Turn } from "../../harness/agent/agent.js";
import {
  ANSWERED,
  CUT,
  EMPTY_REPLY,
  end,
  endingOfError,
  FINISHED,
  failed,
  refused,
  retrying,
  setback,
  TRUNCATED,
} from "../endings.js";
import { say, sayCall } from "../said.js";

interface Part {
  id?: string;
  type?: string;
  sessionID?: string;
  text?: string;
  tool?: string;
  callID?: string;
  state?: { status?: string; input?: object; output?: string; error?: string };
  reason?: string;
  cost?: number;
  tokens?: { input?: number; output?: number; reasoning?: number; cache?: { read?: number; write?: number } };
}

/** A line of OpenCode's, or of the plugin beside this file. */
interface Line {
  type?: string;
  sessionID?: string;
  part?: Part;
  error?: { name?: string; data?: { message?: string; statusCode?: number } };
  status?: { message?: string; next?: number };
  model?: string;
  effort?: string;
}

export class OpenCodeStream implements StreamReader {
  #session?: string;
  #spoke = false;
  #error?: Ending;
  /** OpenCode exits with 1 after any error, also one that it got over, such as a full context. */
  #exitCode = 0;
  /** How much of each part is in the transcript: of a text its length, and of a call 1, or 2 with its output. */
  readonly #told = new Map<string | undefined, number>();

  constructor({ session }: Turn) {
    this.#session = session?.id;
  }

  *read({ type, sessionID, part = {}, error, status, model, effort }: Line): Generator<AgentEvent> {
    // The main conversation makes the first call.
    this.#session ??= sessionID;
    if (type === "jbench_part" || type === "text" || type === "tool_use") yield* this.#said(part);
    switch (type) {
      case "jbench_call":
        if (sessionID === this.#session) yield { type: "served", model, effort };
        break;
      case "jbench_retry":
        if (status?.next) {
          const seconds = Math.max(0, status.next - Date.now()) / 1000;
          // OpenCode tries again only what it takes for a passing fault, and does not give its status.
          const ending = endingOfError(`${status.message}`);
          yield* retrying(ending.kind === "failed" ? setback("outage", ending.detail) : ending, seconds);
        }
        break;
      case "jbench_step":
        yield callOf(part);
        // After a stream without an end, OpenCode asks again at once, and for ever.
        if (isCut(part)) yield* retrying(CUT);
        else if (part.reason !== "content-filter") yield ANSWERED;
        break;
      case "step_start":
        if (sessionID) yield { type: "session", id: sessionID };
        this.#spoke = false;
        this.#error = undefined;
        yield end(failed("dead-stream", "OpenCode ended in the middle of a step."));
        break;
      case "text":
        this.#spoke ||= Boolean(part.text?.trim());
        break;
      case "step_finish":
        yield callOf(part);
        yield {
          type: "end",
          ending: this.#error ?? this.#endingAfter(part),
          exitCode: this.#exitCode,
        };
        break;
      case "error":
        this.#exitCode = 1;
        this.#error =
          error?.name === "MessageOutputLengthError"
            ? TRUNCATED
            : endingOfError(error?.data?.message ?? `${error?.name}`, error?.data?.statusCode);
        yield end(this.#error);
    }
  }

  *#said({ id, type, sessionID, text = "", tool, callID: call, state }: Part): Generator<AgentEvent> {
    const told = this.#told.get(id) ?? 0;
    const who = sessionID === this.#session ? {} : { subagent: true as const };
    if (!state) {
      this.#told.set(id, Math.max(told, text.length));
      return yield* say(type === "reasoning" ? "reasoning" : "message", text.slice(told), who);
    }
    const stage = state.status === "running" ? 1 : 2;
    this.#told.set(id, Math.max(told, stage));
    if (told === 0) yield* sayCall(tool, state.input, { ...who, call });
    if (told < 2 && stage === 2) yield* say("output", state.output ?? state.error, { ...who, call });
  }

  /** There is no closing event, so each step says how the turn ends if that step is the last. */
  #endingAfter(part: Part): Ending {
    const { reason } = part;
    if (reason === "length") return TRUNCATED;
    if (reason === "content-filter") return refused(reason);
    if (isCut(part)) return CUT;
    if (reason === "stop") return this.#spoke ? FINISHED : EMPTY_REPLY;
    return failed("dead-stream", `OpenCode ended after a step whose reason was "${reason}".`);
  }
}

/** The counts come last, so a stream that has them was whole, whatever odd reason its server gave. */
function isCut({ reason = "", tokens }: Part): boolean {
  return reason === "error" || (["unknown", "other"].includes(reason) && !tokens?.output);
}

function callOf({
  id,
  cost,
  tokens: { input = 0, output = 0, reasoning = 0, cache } = {},
}: Part): AgentEvent {
  const tokens = {
    input,
    cacheRead: cache?.read ?? 0,
    cacheWrite: cache?.write ?? 0,
    output: output + reasoning,
  };
  return { type: "call", id: `${id}`, tokens, costUsd: cost };
}
