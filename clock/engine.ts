import { deserialize, serialize } from "node:v8";
import { Cache } from "../base/cache.js";
import type { Program } from "../wasm/program.js";
import type { Accesses } from "./accesses.js";
import type { Workload } from "./workload.js";

/** A program that is known to be right on the workload. */
export interface Subject {
  program: Program;
  accesses: Accesses;
}

/**
 * A way to run programs. Its host is a process that takes the number of slices, the slices' files and the built
 * files as arguments. For each line "FILE SLICE" of its input, counted from 0, it copies that slice to a buffer, runs
 * that file on it, and prints a line: the nanoseconds of CPU time that the run took.
 */
export interface Engine {
  name: string;
  /** The subject in a loop over a slice, `placements` times, each with its code at another address. */
  build(subject: Subject, workload: Workload, placements: number): Promise<Uint8Array[]>;
  /** The host's command. It runs in `folder`, where it may put files. */
  host(folder: string): Promise<string[]>;
}

/** `key` must name all that the files depend on. */
export async function cachedBuilds(
  cache: string | null,
  key: readonly unknown[],
  build: () => Promise<Uint8Array[]>,
): Promise<Uint8Array[]> {
  const builds = new Cache(cache, "timed");
  const kept = builds.get(JSON.stringify(key));
  if (kept) return deserialize(kept);
  const files = await build();
  builds.put(JSON.stringify(key), serialize(files));
  return files;
}
