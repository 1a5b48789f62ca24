import type { AgentEvent, Ending, FailureCause } from "../harness/agent/agent.js";

const LONGEST_DETAIL = 600;

export const FINISHED: Ending = { kind: "finished" };
export const EMPTY_REPLY = failed("empty-reply", "The model's last reply was empty.");
export const TRUNCATED = failed("truncated", "The model's last reply was cut off at its output limit.");

export function failed(cause: FailureCause, detail: string): Ending {
  return { kind: "failed", cause, detail };
}

export function end(ending: Ending): AgentEvent {
  return { type: "end", ending };
}

/** What an error means for the run. Most CLIs pass on only the API's words, so the HTTP status is optional. */
export function endingOfError(message: string, status?: number | null): Ending {
  const detail = message.trim().slice(0, LONGEST_DETAIL);
  const code = status ?? Number(/\b(?:status|code)\W{0,3}([45]\d\d)\b/.exec(message)?.[1]);
  // An empty account also answers 429, but no wait will help it.
  if (/insufficient_quota|credit balance|quota exceeded\. check your plan/i.test(message)) {
    return failed("credentials", detail);
  }
  const isBusy = /rate.?limit|usage limit|overloaded|exhausted|quota|at capacity|high demand/i.test(message);
  if ([429, 503, 529].includes(code) || isBusy) return { kind: "rate-limited", detail };
  if (
    [401, 402, 403].includes(code) ||
    /api.?key|unauthori[sz]ed|authenticat|(log|sign) in again/i.test(message)
  ) {
    return failed("credentials", detail);
  }
  if (code >= 400 && code < 500) return failed("agent-error", detail);
  if (/max_output_tokens|MAX_TOKENS|output token|token limit/.test(message))
    return failed("truncated", detail);
  if (/empty response/i.test(message)) return failed("empty-reply", detail);
  if (code >= 500 || /stream|connect|fetch failed|timed? ?out|terminated/i.test(message)) {
    return failed("dead-stream", detail);
  }
  return failed("agent-error", detail);
}
