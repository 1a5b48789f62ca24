import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../base/files.js";
import { type Tokens, totalTokens } from "../../harness/agent/usage.js";
import type { Answer, ModelApi } from "./model-api.js";
import { afterFullContext } from "./prompts.js";
import { wellFormed } from "./shell.js";

const SCHEMA = 1;
/** The most text that is carried over into a fresh context. */
const LATEST_CHARACTERS = 40_000;
const FEWEST_CHARACTERS = 200;

interface Saved {
  schema: typeof SCHEMA;
  task: string;
  messages: unknown[];
  /** The end of the conversation as plain text. */
  latest: string;
  hasActed?: boolean;
  used?: { turns: number; tokens: number };
}

/** The messages so far, saved after every whole step so that a killed agent can go on. */
export class Conversation {
  readonly id: string;
  readonly #path: string;
  readonly #api: ModelApi;
  readonly #saved: Saved;

  /** Continues the conversation `id` with `prompt`, or starts one. */
  constructor(api: ModelApi, folder: string, prompt: string, id: string = randomUUID()) {
    this.id = id;
    this.#api = api;
    this.#path = join(folder, `${id}.json`);
    const isNew = !existsSync(this.#path);
    this.#saved = isNew
      ? { schema: SCHEMA, task: prompt, messages: [], latest: "" }
      : JSON.parse(readFileSync(this.#path, "utf8"));
    if (this.#saved.schema !== SCHEMA)
      throw new Error("A newer jbench saved this conversation. Upgrade jbench.");
    this.#add([api.user(prompt)], isNew ? "" : `${prompt}\n`);
  }

  get messages(): unknown[] {
    return this.#saved.messages;
  }

  /** The model's replies so far, and their tokens. */
  get used(): { turns: number; tokens: number } {
    return this.#saved.used ?? { turns: 0, tokens: 0 };
  }

  /** Whether the model has ever called its tool. */
  get hasActed(): boolean {
    return this.#saved.hasActed ?? false;
  }

  count(tokens?: Tokens): void {
    const { used } = this;
    this.#saved.used = { turns: used.turns + 1, tokens: used.tokens + (tokens ? totalTokens(tokens) : 0) };
    this.#add([], "");
  }

  say(text: string): void {
    this.#add([this.#api.user(text)], "");
  }

  addStep(answer: Answer<unknown>, results: { id: string; command: string; output: string }[]): void {
    this.#saved.hasActed ||= results.length > 0;
    const text = [answer.text, ...results.map(({ command, output }) => `$ ${command}\n${output}`)].join("\n");
    this.#add([...answer.messages, ...(results.length > 0 ? this.#api.results(results) : [])], `${text}\n`);
  }

  /**
   * Starts again from the task and the end of the conversation, as text: earlier messages cannot just be cut out,
   * since signed reasoning depends on them. Each call keeps at most a quarter of what did not fit, so that the
   * size of the context need not be known. False once there is nothing left to drop.
   */
  shorten(): boolean {
    const { task, messages, latest } = this.#saved;
    if (latest.length < FEWEST_CHARACTERS && messages.length === 1) return false;
    const size = messages.length === 1 ? latest.length : JSON.stringify(messages).length;
    this.#saved.latest = wellFormed(latest.slice(-Math.ceil(size / 4)));
    this.#saved.messages = [];
    this.say(afterFullContext(task, this.#saved.latest));
    return true;
  }

  #add(messages: unknown[], text: string): void {
    this.#saved.messages.push(...messages);
    this.#saved.latest = (this.#saved.latest + text).slice(-LATEST_CHARACTERS);
    writeAtomically(this.#path, JSON.stringify(this.#saved));
  }
}
