import type { AgentEvent, Ending, StreamReader, Turn } from "../../harness/agent/agent.js";
import { EMPTY_REPLY, end, endingOfError, FINISHED, failed, TRUNCATED } from "../endings.js";

interface Part {
  id?: string;
  text?: string;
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

  constructor({ session }: Turn) {
    this.#session = session?.id;
  }

  *read({ type, sessionID, part = {}, error, status, model, effort }: Line): Generator<AgentEvent> {
    // The main conversation makes the first call.
    this.#session ??= sessionID;
    switch (type) {
      case "jbench_call":
        if (sessionID === this.#session) yield { type: "served", model, effort };
        break;
      case "jbench_retry":
        if (status?.next) {
          const seconds = Math.max(0, status.next - Date.now()) / 1000;
          yield { type: "wait", seconds, reason: `${status.message}`.slice(0, 200) };
        }
        break;
      case "jbench_step":
        yield callOf(part);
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
          ending: this.#error ?? this.#endingAfter(part.reason),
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

  /** There is no closing event, so each step says how the turn ends if that step is the last. */
  #endingAfter(reason?: string): Ending {
    if (reason === "length") return TRUNCATED;
    if (reason === "stop") return this.#spoke ? FINISHED : EMPTY_REPLY;
    return failed("dead-stream", `OpenCode ended after a step whose reason was "${reason}".`);
  }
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
