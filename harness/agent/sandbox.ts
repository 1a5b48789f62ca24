import { join } from "node:path";
import type { Readable } from "node:stream";

/** A file from outside that a program may read and replace, at the path `at` of its home. No copy stays there. */
export interface SharedFile {
  /** The program may also write the rest of its folder. */
  file: string;
  at: string;
  /** Mount it rather than link it, for a CLI that renames over links but writes in place when renaming fails. */
  pinned?: boolean;
}

/** A program to start, and all that it needs from the machine. */
export interface Launch {
  /** An absolute path, or a name that is looked up on PATH. */
  program: string;
  args: string[];
  /** Written to standard input, which is then closed. */
  input?: string;
  /** Its whole environment, apart from PATH, HOME and a few such basics. */
  env: Record<string, string>;
  /** The URLs whose host and port it may reach. */
  endpoints: string[];
  /** Files and folders that it must see besides the system's, jbench's and its own installation. */
  readable?: string[];
  shared?: SharedFile;
  /** What `stop` sends first. SIGTERM unless given. */
  stopSignal?: "SIGTERM" | "SIGKILL";
}

/** An agent's two folders: absolute, and the same in every turn of a run. */
export interface Place {
  workspace: string;
  /** Private to the run, and made if missing. It holds the CLI's conversation, so never publish it. */
  home: string;
  /** Folders to keep out of sight even if they lie inside a visible one: the run, its siblings, the cache. */
  hidden?: string[];
  /** Shows only jbench's code, and none of its tasks or pages, even if a visible folder holds the package. */
  withoutGiven?: boolean;
}

/** Where an agent's `jbench` keeps its cache. */
export const agentCacheIn = (home: string): string => join(home, ".cache/jbench");

export interface Exit {
  code: number | null;
  signal: string | null;
}

export interface RunningProgram {
  stdout: Readable;
  stderr: Readable;
  /** Settles once the program has ended and every process that it started is gone. */
  exited: Promise<Exit>;
  /** Sends the stop signal, and SIGKILL after a few seconds. */
  stop(): void;
}

export interface SandboxOptions {
  /** "auto" is bubblewrap where it works, and none elsewhere. */
  sandbox?: "auto" | "bubblewrap" | "none";
  network?: "restricted" | "open";
}

/** Where an agent runs. With either kind, its processes end with the harness, even after SIGKILL. */
export interface Sandbox {
  kind: "bubblewrap" | "none";
  /** Always "open" without a sandbox. */
  network: "restricted" | "open";
  /** Why there is no sandbox, if one was wanted. To be shown and recorded. */
  warning?: string;
  /** `onBlocked` is told each "host:port" that was refused, once. */
  start(launch: Launch, place: Place, onBlocked?: (address: string) => void): Promise<RunningProgram>;
}
