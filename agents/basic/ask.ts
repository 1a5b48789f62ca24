import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../base/errors.js";
import type { Ending } from "../../harness/agent/agent.js";
import { ANSWERED, endingOfError, refused, retrying, setback } from "../endings.js";
import { say } from "../said.js";
import type { Conversation } from "./conversation.js";
import type { Answer, ModelApi } from "./model-api.js";
import type { Patience } from "./patience.js";
import { print } from "./print.js";

/** After this many failed calls in a row, or a longer wait, the harness takes over. */
const TRIES = 9;
const LONGEST_WAIT_SECONDS = 60;

const FULL_CONTEXT =
  /context.?(length|window|size|limit)|(prompt|input) is too long|too many tokens|exceeds the maximum number of tokens/i;

interface ApiError {
  status?: number;
  code?: string | number;
  headers?: Headers;
  /** OpenRouter keeps the words of the provider behind it here. */
  error?: { metadata?: { raw?: unknown } };
  cause?: ApiError;
}

/** The request has to shrink. `ending` is for when it cannot. */
export interface TooLong {
  kind: "too-long";
  ending: Ending;
}

function isSilence(error?: ApiError): boolean {
  // The SDKs put an error of their own in the place of one that says "timeout".
  const isTimeout =
    /^UND_ERR_(BODY|HEADERS)_TIMEOUT$/.test(`${error?.code}`) || /^Request timed out/.test(messageOf(error));
  return error !== undefined && (isTimeout || isSilence(error.cause));
}

function endingOf(error: ApiError): Ending | TooLong {
  if (isSilence(error)) return setback("dead-stream", "The server went silent.");
  const { code } = error;
  const status = error.status ?? (typeof code === "number" ? code : undefined);
  const raw = error.error?.metadata?.raw;
  const advice = status === 404 && "Check --model, and whether --base-url should end in /v1.";
  const message = [
    messageOf(error),
    code !== status && code,
    typeof raw === "object" ? JSON.stringify(raw) : raw,
    advice,
  ]
    .filter(Boolean)
    .join(" ");
  const ending = endingOfError(message, status);
  const isTooLarge = ending.kind === "setback" && ending.cause === "too-large";
  if (isTooLarge || status === 413 || (status !== 429 && FULL_CONTEXT.test(message))) {
    return { kind: "too-long", ending: isTooLarge ? ending : setback("too-large", message) };
  }
  // Without a status, whatever else went wrong did so in the middle of the stream.
  const isUnexplained = status === undefined && ending.kind === "failed" && ending.cause === "agent-error";
  return isUnexplained ? setback("dead-stream", message) : ending;
}

function report(
  { model, effort, tokens, reasoning, text }: Answer<unknown>,
  conversation: Conversation,
): void {
  conversation.count(tokens);
  if (tokens) print({ type: "call", id: randomUUID(), model, tokens });
  print({ type: "served", model, effort }, ...say("reasoning", reasoning), ...say("message", text));
}

/** Asks until there is an answer, the request is too long, or it is for the harness to try again. */
export async function ask(
  api: ModelApi,
  conversation: Conversation,
  patience: Patience,
): Promise<Answer<unknown> | Ending | TooLong> {
  for (let tries = 1; ; tries++) {
    let seconds = Math.min(LONGEST_WAIT_SECONDS, 2 ** (tries - 1));
    const outcome = await api.ask(conversation.messages).catch((error: ApiError) => {
      if (isSilence(error)) patience.grow();
      seconds = Number(error.headers?.get("retry-after")) || seconds;
      return endingOf(error);
    });
    if (!("kind" in outcome)) report(outcome, conversation);
    const ending = "kind" in outcome ? outcome : outcome.refusal && refused(outcome.refusal);
    if (!ending) print(ANSWERED);
    if (!ending || (ending.kind !== "rate-limited" && ending.kind !== "setback")) return outcome;
    if (tries === TRIES || seconds > LONGEST_WAIT_SECONDS) {
      return ending.kind === "rate-limited" ? { ...ending, retryAfterSeconds: seconds } : ending;
    }
    print(...retrying(ending, seconds));
    await sleep(seconds * 1000);
  }
}
