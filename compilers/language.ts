import type { Cache } from "../base/cache.js";
import type { Layout } from "../rules/rules.js";
import type { Program } from "../wasm/program.js";
import type { Build } from "./build.js";
import type { SourceMap } from "./source-map.js";

export interface Target {
  layout: Layout;
  /** Whether the build is to come with names and lines. */
  debug: boolean;
}

export type Compile = (text: string, target: Target) => Promise<Build>;

export interface Toolchain {
  /** With its version. Runs record it. */
  name: string;
  build: Compile;
}

export interface ToolchainContext {
  cache: Cache;
  seconds: number;
  signal: AbortSignal;
  /** Runs the language's `loadBundled` in the compilers' process. */
  bundled: Compile;
}

/** `run`, in no language's terms. `input` and `output` are addresses of bytes. */
export interface Signature {
  params: [name: string, type: "u32" | "f32" | "input" | "output"][];
  result?: "u32" | "i32" | "f32";
}

/** All that jbench knows of a language. Its compiler is loaded only when it is used. */
export interface LanguageSupport {
  title: string;
  extension: string;
  /** What TASK.md says of it, after its title. */
  note: string;
  /** Prism's name for it. */
  grammar: string;
  /** Whether tasks hold a plain start in it. */
  hasPlainStart: boolean;
  /** Roughly, for an audit's estimate. */
  secondsToCompile: number;
  /** All that decides a module, besides the text and the toolchain's name. */
  flags(layout: Layout): readonly string[];
  declare(signature: Signature): string;
  /** Throws a MachineError if it needs a system program that is missing. */
  toolchain(context: ToolchainContext): Toolchain;
  /** For a compiler that runs inside Node. */
  loadBundled?(): Promise<Compile>;
  /** For a compiler that keeps no lines. The others' come from a build with debug information. */
  mapLines?(program: Program, text: string): Promise<SourceMap>;
}

export const words = (text: string): string[] => text.trim().split(/\s+/);
