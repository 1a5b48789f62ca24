import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../base/errors.js";
import type { AgentEvent, Ending } from "../../harness/agent/agent.js";
import { EMPTY_REPLY, endingOfError, FINISHED, failed, TRUNCATED } from "../endings.js";
import type { Conversation } from "./conversation.js";
import type { Answer, ModelApi } from "./model-api.js";
import { AFTER_EMPTY_REPLY, AFTER_TRUNCATION, BAD_CALL } from "./prompts.js";
import { runShell } from "./shell.js";

/** How many bad replies or broken connections in a row end the turn. */
const ATTEMPTS = 4;
/** After this many waits in a row, the harness takes over the waiting. */
const WAITS = 8;
const LONGEST_WAIT_SECONDS = 60;

const FULL_CONTEXT =
  /context.?(length|window|size|limit)|(prompt|input) is too long|too many tokens|request.too.large|exceeds the maximum number of tokens/i;

/** One line of the transcript. The harness reads those with an `event`. */
export function print(line: { event: AgentEvent } | Record<string, string>): void {
  console.log(JSON.stringify(line));
}

/** Asks until there is an answer, the context is full, or trying again is of no use. */
async function ask(api: ModelApi, messages: unknown[]): Promise<Answer<unknown> | Ending | "full"> {
  for (let [waits, attempts] = [0, 1]; ; ) {
    try {
      return await api.ask(messages);
    } catch (error) {
      const { status, code, headers } = error as { status?: number; code?: string; headers?: Headers };
      const advice = status === 404 && "Check --model, and whether --base-url should end in /v1.";
      const message = [messageOf(error), code, advice].filter(Boolean).join(" ");
      print({ error: message });
      if (status === 413 || (status !== 429 && FULL_CONTEXT.test(message))) return "full";
      const ending = endingOfError(message, status);
      if (ending.kind === "rate-limited") {
        const seconds = Number(headers?.get("retry-after")) || Math.min(LONGEST_WAIT_SECONDS, 2 ** waits);
        if (++waits > WAITS || seconds > LONGEST_WAIT_SECONDS)
          return { ...ending, retryAfterSeconds: seconds };
        print({ event: { type: "wait", seconds, reason: status ? `HTTP ${status}` : "overloaded" } });
        await sleep(seconds * 1000);
      } else if (status !== undefined && status < 500 && status !== 408) return ending;
      else if (attempts === ATTEMPTS) return failed("dead-stream", message);
      else await sleep(500 * 3 ** (attempts++ - 1));
    }
  }
}

function commandOf(input: string): string | undefined {
  try {
    const { command } = JSON.parse(input);
    return typeof command === "string" ? command : undefined;
  } catch {
    return undefined;
  }
}

async function act(answer: Answer<unknown>, conversation: Conversation): Promise<void> {
  if (answer.text) print({ text: answer.text });
  const results = [];
  for (const { id, input } of answer.calls) {
    const command = commandOf(input);
    print({ command: command ?? input });
    const output = command === undefined ? BAD_CALL : await runShell(command);
    print({ output });
    results.push({ id, command: command ?? input, output });
  }
  conversation.addStep(answer, results);
}

/** Lets the model work until it replies without a command. */
export async function work(api: ModelApi, conversation: Conversation): Promise<Ending> {
  for (let badReplies = 0; ; ) {
    const answer = await ask(api, conversation.messages);
    if (answer !== "full") {
      if ("kind" in answer) return answer;
      const { model, effort, tokens } = answer;
      if (tokens) print({ event: { type: "call", id: randomUUID(), model, tokens } });
      print({ event: { type: "served", model, effort } });
    }
    if (answer === "full" || answer.cutOffBy === "context") {
      if (!conversation.shorten())
        return failed("agent-error", "The prompt alone is too long for the model.");
      print({ note: "The context was full, so the conversation goes on from its end." });
    } else if (answer.cutOffBy || (answer.calls.length === 0 && !answer.text.trim())) {
      if (++badReplies === ATTEMPTS) return answer.cutOffBy ? TRUNCATED : EMPTY_REPLY;
      // Some servers cut the reply short when the context is full, and raise no error.
      if (answer.cutOffBy && badReplies > 1) conversation.shorten();
      conversation.say(answer.cutOffBy ? AFTER_TRUNCATION : AFTER_EMPTY_REPLY);
    } else {
      badReplies = 0;
      await act(answer, conversation);
      if (answer.calls.length === 0) return FINISHED;
    }
  }
}
