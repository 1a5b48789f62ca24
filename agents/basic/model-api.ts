import type { Tuning } from "../../harness/agent/tuning.js";
import type { Tokens } from "../../harness/agent/usage.js";
import type { ApiName } from "./choose-api.js";

/** What the adapter tells the agent's process. */
export interface Job {
  api: ApiName;
  model: string;
  effort?: string;
  baseUrl: string;
  keyVariable: string;
  prompt: string;
  session?: string;
  tuning: Tuning;
  /** The run's limit on active time. */
  maxSeconds?: number;
}

/** The options that both makers' SDKs take. */
export interface ClientOptions {
  apiKey?: string;
  baseURL: string;
  fetch: typeof fetch;
  maxRetries: number;
  timeout: number;
}

export interface Answer<Message> {
  /** To be sent back as they are, since they may hold signed reasoning. */
  messages: Message[];
  text: string;
  reasoning: string;
  /** `input` is the JSON that the model wrote. */
  calls: { id: string; input: string }[];
  cutOffBy?: "output" | "context";
  /** The provider's word, if it refused. */
  refusal?: string;
  model?: string;
  effort?: string;
  /** Absent if the endpoint does not count. */
  tokens?: Tokens;
}

/** One maker's API, as far as the agent uses it. */
export interface ModelApi<Message = unknown> {
  user(text: string): Message;
  results(results: { id: string; output: string }[]): Message[];
  /** Throws on an error of the API and on a stream that ends early. */
  ask(messages: Message[]): Promise<Answer<Message>>;
}
