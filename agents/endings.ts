// The words of providers and CLIs, sorted into kinds. What each kind means for a run is in harness/agent/.

import type { AgentEvent, Ending, FailureCause } from "../harness/agent/agent.js";
import type { SetbackCause } from "../harness/agent/setbacks.js";

const LONGEST_DETAIL = 600;

export const FINISHED: Ending = { kind: "finished" };
export const EMPTY_REPLY = failed("empty-reply", "The model's last reply was empty.");
export const TRUNCATED = failed("truncated", "The model's last reply was cut off at its output limit.");
export const CUT = setback("dead-stream", "The stream ended before the reply was complete.");
export const ANSWERED: AgentEvent = { type: "answered" };

export function failed(cause: FailureCause, detail: string): Ending {
  return { kind: "failed", cause, detail };
}

export function setback(cause: SetbackCause, detail: string): Ending {
  return { kind: "setback", cause, detail };
}

/** `reason` is the provider's own word, such as "content_filter". */
export function refused(reason: string): Ending {
  return setback("refused", `It was stopped with the reason "${reason}".`);
}

export function end(ending: Ending): AgentEvent {
  return { type: "end", ending };
}

/** For a call that ended this way, and that the CLI makes again by itself after `seconds`. */
export function* retrying(ending: Ending, seconds = 0): Generator<AgentEvent> {
  if (ending.kind === "setback") yield { type: "setback", cause: ending.cause, detail: ending.detail };
  if (seconds > 0 && "detail" in ending) yield { type: "wait", seconds, reason: ending.detail };
}

/** The kind of an error. Most CLIs pass on only the API's words, so the HTTP status is optional. */
export function endingOfError(message: string, status?: number | null): Ending {
  const detail = message.trim().slice(0, LONGEST_DETAIL);
  const code = status ?? Number(/\b(?:status|code)\W{0,3}([45]\d\d)\b/.exec(message)?.[1]);
  // An empty account also answers 429, as does a request above the account's rate, but no wait will help them.
  if (/insufficient_quota|credit balance|quota exceeded\. check your plan/i.test(message)) {
    return failed("credentials", detail);
  }
  if (/request.too.large/i.test(message)) return setback("too-large", detail);
  if (/content.?filter|content.(management.)?policy|usage polic|safety (system|settings)/i.test(message)) {
    return setback("refused", detail);
  }
  const isBusy = /rate.?limit|usage limit|overloaded|exhausted|quota|at capacity|high demand/i.test(message);
  if ([429, 503, 529].includes(code) || isBusy) return { kind: "rate-limited", detail };
  if (
    [401, 402, 403].includes(code) ||
    /api.?key|unauthori[sz]ed|authenticat|(log|sign) in again/i.test(message)
  ) {
    return failed("credentials", detail);
  }
  if (code >= 400 && code < 500 && code !== 408) return failed("agent-error", detail);
  if (/max_output_tokens|MAX_TOKENS|output token|token limit/.test(message))
    return failed("truncated", detail);
  if (/empty response/i.test(message)) return failed("empty-reply", detail);
  const isDown =
    /server.?error|connection error|(cannot|unable to) connect|error sending request|fetch failed/i;
  if (code >= 500 || code === 408 || isDown.test(message)) return setback("outage", detail);
  if (/stream|connect|timed? ?out|terminated/i.test(message)) return setback("dead-stream", detail);
  return failed("agent-error", detail);
}
