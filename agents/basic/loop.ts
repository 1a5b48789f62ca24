import type { Ending } from "../../harness/agent/agent.js";
import { totalTokens } from "../../harness/agent/usage.js";
import { EMPTY_REPLY, FINISHED, TRUNCATED } from "../endings.js";
import { say } from "../said.js";
import { ask } from "./ask.js";
import type { Conversation } from "./conversation.js";
import type { Answer, Job, ModelApi } from "./model-api.js";
import type { Patience } from "./patience.js";
import { print } from "./print.js";
import { AFTER_EMPTY_REPLY, AFTER_TRUNCATION, BAD_CALL } from "./prompts.js";
import { runShell } from "./shell.js";

/** How many empty or truncated replies in a row end the turn. */
const BAD_REPLIES = 4;

function commandOf(input: string): string | undefined {
  try {
    const { command } = JSON.parse(input);
    return typeof command === "string" ? command : undefined;
  } catch {
    return undefined;
  }
}

async function act(answer: Answer<unknown>, conversation: Conversation): Promise<void> {
  const results = [];
  for (const { id, input } of answer.calls) {
    const command = commandOf(input);
    print(...say("command", command ?? input, { call: id }));
    const output = command === undefined ? BAD_CALL : await runShell(command);
    print(...say("output", output, { call: id }));
    results.push({ id, command: command ?? input, output });
  }
  conversation.addStep(answer, results);
}

function shorten(conversation: Conversation): boolean {
  if (!conversation.shorten()) return false;
  print(...say("note", "The request was too long, so the conversation goes on from its end."));
  return true;
}

function promptTokensOf({ tokens }: Answer<unknown>): number | undefined {
  return tokens && totalTokens(tokens) - tokens.output;
}

/** Lets the model work until it replies without a command. */
export async function work(
  job: Job,
  api: ModelApi,
  conversation: Conversation,
  patience: Patience,
): Promise<Ending> {
  const { maxTurns = Infinity, maxTokens = Infinity } = job.tuning;
  /** Of the last prompt, if the next only adds a step to it. After a user's message, servers drop old reasoning. */
  let promptTokens: number | undefined;
  for (let badReplies = 0; ; ) {
    if (conversation.used.turns >= maxTurns) return { kind: "over-budget", limit: "max-turns" };
    if (conversation.used.tokens >= maxTokens) return { kind: "over-budget", limit: "max-tokens" };
    const answer = await ask(api, conversation, patience);
    const before = promptTokens;
    promptTokens = undefined;
    if ("kind" in answer) {
      if (answer.kind !== "too-long") return answer;
      if (!shorten(conversation)) return answer.ending;
      continue;
    }
    const tokens = promptTokensOf(answer);
    if (tokens && before && tokens < before) print({ type: "prompt-cut", tokens });

    if (answer.cutOffBy === "context") {
      if (!shorten(conversation)) return TRUNCATED;
    } else if (answer.cutOffBy || (answer.calls.length === 0 && !answer.text.trim())) {
      if (++badReplies === BAD_REPLIES) return answer.cutOffBy ? TRUNCATED : EMPTY_REPLY;
      // Some servers cut the reply short when the context is full, and raise no error.
      if (answer.cutOffBy && badReplies > 1) shorten(conversation);
      const advice = answer.cutOffBy ? AFTER_TRUNCATION : AFTER_EMPTY_REPLY;
      print(...say("note", advice));
      conversation.say(advice);
    } else {
      badReplies = 0;
      promptTokens = tokens;
      await act(answer, conversation);
      if (answer.calls.length === 0) return FINISHED;
    }
  }
}
