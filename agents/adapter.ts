import type { AgentOptions, StreamReader, Turn } from "../harness/agent/agent.js";
import type { Launch } from "../harness/agent/sandbox.js";

/** The options that only some agents take. */
export type AdapterOption = "model" | "effort" | "command" | "submissions";

/** A variable that holds an API key or a token. */
export interface Key {
  name: string;
  value: string;
}

/** A subscription login that the CLI keeps in a file, and rewrites when its tokens rotate. */
export interface FileLogin {
  /** Where the CLI looks for it, relative to its home. */
  file: string;
  /** See `SharedFile`. */
  pinned?: boolean;
  /** What a person runs to log in, once HOME is the login's folder. */
  command: string;
}

/** A subscription login that is one lasting token, which many runs can use at once. */
export interface TokenLogin {
  variable: string;
  /** What a person runs to get the token. */
  command: string;
}

/** How to run one kind of agent. The registry adds checks, keys, logins and the options that all share. */
export interface Adapter {
  options: Partial<Record<AdapterOption, "required" | "optional">>;
  /** The efforts that it accepts, if they are the same for all models. */
  efforts?: readonly string[];
  /** Whether it takes sampling settings, and limits on tokens and turns. */
  isTunable?: boolean;
  scripted?: boolean;
  /** The program that has to be installed, its npm package, and the version that the tests run. */
  cli?: { program: string; npm: string; tested: string };
  /** Variables that may hold its API key. The first that is set is passed in, and no other. */
  keys?(options: AgentOptions): string[];
  login?: FileLogin | TokenLogin;
  /** Throws a UsageError for options that cannot work. */
  validate?(options: AgentOptions): void;
  /** `key` is passed in anyway. It is absent when a login file is used. */
  launch(turn: Turn, options: AgentOptions, key?: Key): Launch;
  reader?(turn: Turn, options: AgentOptions): StreamReader;
}
