import type { Said } from "./said.js";
import type { Launch, Place } from "./sandbox.js";
import type { Setback } from "./setbacks.js";
import type { Tuning } from "./tuning.js";
import type { Prices, Tokens, Usage } from "./usage.js";

/** What selects and configures an agent. Plain JSON without secrets, so that a run can store it. */
export interface AgentOptions extends Tuning {
  agent: string;
  model?: string;
  effort?: string;
  baseUrl?: string;
  /** For `command`: a shell line. */
  command?: string;
  /** For `replay`: a folder of submissions. */
  submissions?: string;
  /** Use the dedicated subscription login instead of an API key. */
  login?: boolean;
  prices?: Prices;
  /** Names of further variables to pass in. Their values are read at each start, and never stored. */
  env?: string[];
  /** Further URLs or hosts that the agent may reach. */
  allowHosts?: string[];
  /** Further files and folders that the agent may read, as absolute paths. */
  mounts?: string[];
}

/** A conversation that can be continued. Store it as it is, and hand it to the next turn. */
export interface Session {
  id: string;
  /** What the run had used when this conversation began. */
  usageBefore: Usage;
}

/** One life of the agent's process. A run has several if it is resumed or kept going. */
export interface Turn extends Place {
  prompt: string;
  /** The conversation to continue. Without it, a new one starts. */
  session?: Session;
  /** What is left of the run's cost limit, for CLIs that can stop themselves. */
  budgetUsd?: number;
  /** The run's limit on active time. */
  maxSeconds?: number;
}

export const FAILURE_CAUSES = [
  "dead-stream",
  "empty-reply",
  "truncated",
  "wrong-model",
  "wrong-effort",
  "credentials",
  "agent-error",
] as const;

export type FailureCause = (typeof FAILURE_CAUSES)[number];

export type Ending =
  /** The agent ended its turn in good order. */
  | { kind: "finished" }
  /** The caller's signal stopped it. */
  | { kind: "stopped" }
  /** It stopped itself at `budgetUsd`, or at another limit. */
  | { kind: "over-budget"; limit?: "max-tokens" | "max-turns" }
  /** It ended early by its own doing, as when a command exits with an error. The run stays valid. */
  | { kind: "exited"; code: number | null; detail: string }
  /** It gave up on a rate limit or an overload. Wait, then start another turn: for ever, unless `isUnexplained`. */
  | { kind: "rate-limited"; detail: string; retryAfterSeconds?: number; isUnexplained?: boolean }
  /** It gave up on a call that the provider failed. `setbacks.ts` says what follows. */
  | ({ kind: "setback" } & Setback)
  /** The run is invalid. */
  | { kind: "failed"; cause: FailureCause; detail: string };

/** What an adapter finds in its CLI's output. */
export type AgentEvent =
  | { type: "session"; id: string }
  /** A piece of the transcript. */
  | { type: "said"; said: Said }
  /** What answered in the main conversation. Helpers that a CLI runs on other models are left out. */
  | { type: "served"; model?: string; effort?: string }
  /** One model call of this turn. A later event with the same id replaces it. */
  | { type: "call"; id: string; model?: string; tokens: Tokens; costUsd?: number }
  /** The CLI's own total, by model, for this turn or the whole conversation. It is never added to the calls. */
  | { type: "total"; of: "turn" | "session"; models: ModelTotal[] }
  /** A reply came whole, and was not refused. */
  | { type: "answered" }
  /** The provider failed a call, and the CLI goes on by itself. */
  | ({ type: "setback" } & Setback)
  /** The server dropped part of a prompt without saying so. */
  | { type: "prompt-cut"; tokens: number }
  /** The CLI is about to sleep before it tries again. */
  | { type: "wait"; seconds: number; reason: string }
  /** The last one counts. A stream without one is dead. `exitCode` is one that is no failure here, besides 0. */
  | { type: "end"; ending: Ending; exitCode?: number };

export interface ModelTotal {
  model?: string;
  tokens: Tokens;
  costUsd?: number;
}

/** Reads the output of one turn. Unknown lines are to be ignored. */
export interface StreamReader {
  /** Takes one line of standard output that held a JSON object. */
  read(line: object): Iterable<AgentEvent>;
  /** Takes a piece of standard error. */
  readErrors?(text: string): Iterable<AgentEvent>;
  /** Finds what the CLI writes only to its own files. Called every few seconds, and after the exit. */
  poll?(): Iterable<AgentEvent>;
  /** Gives what it still holds back, once the CLI has gone. */
  close?(): Iterable<AgentEvent>;
}

/** All that the harness knows of an agent. `runTurn` drives it. */
export interface Agent {
  /** Whether it plays back a script, so that its results are no model's. */
  scripted?: boolean;
  /** The CLI's version. Throws a UsageError that names the fix if the CLI or its key is missing. */
  check(): Promise<{ version: string | null }>;
  /** Waits for the sole use of a login, and gives the function that frees it. Call it before the clock starts. */
  reserve?(signal?: AbortSignal, onWait?: () => void): Promise<() => Promise<void>>;
  /** May write the CLI's settings into `turn.home`. */
  launch(turn: Turn): Launch;
  /** Absent if the output means nothing to jbench: the exit code alone then tells how the turn ended. */
  reader?(turn: Turn): StreamReader;
  /** Values that must never be stored, besides those of variables named like keys. */
  secrets?(): string[];
}

/** An agent with the options that it was made from. */
export interface ConfiguredAgent extends Agent {
  options: AgentOptions;
}
