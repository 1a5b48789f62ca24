import { setMaxListeners } from "node:events";
import type { Cache } from "../base/cache.js";
import { canonicalJson, sha256 } from "../base/hash.js";
import type { Cancellable } from "../base/thread-pool.js";
import { type Progress, VERIFIER_VERSION } from "./verdict.js";

const CHECKPOINT_INTERVAL_MS = 2000;

/** Lets a worker on another machine see whether it has the same task. */
export interface TaskLabel {
  id: string;
  digest: string;
  official: boolean;
}

/** All that a worker needs for any part of one proof. JSON, except that a field may be a Uint8Array. */
export interface Problem {
  /** A hash of the other fields, under which a worker may keep what it built. */
  id: string;
  /** Selects the code that runs a part, in run-part.ts. */
  method: string;
  task?: TaskLabel;
}

/** Runs parts somewhere: on this machine's threads, or on other machines. Parts and results are JSON. */
export interface PartRunner {
  /** How many parts it should be given at a time, to keep busy. */
  readonly capacity: number;
  /** A runner on this machine hands the part its `gauge`, which is shared memory. */
  run(problem: Problem, part: object, signal: AbortSignal, gauge?: Float32Array): Promise<object>;
  /** Told how far a proof has come, for showing it elsewhere. */
  noteProgress?(problem: Problem, progress: Progress): void;
  close(): Promise<void>;
}

export interface ProofContext {
  runner: PartRunner;
  /** Where an unfinished proof notes how far it got. */
  checkpoints?: Cache;
  /** How large a budget a proof gets that has one, from 1 up. By default 1. */
  tier?: number;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export function withId<Fields extends Omit<Problem, "id">>(fields: Fields): Fields & { id: string } {
  const hashed = Object.entries(fields).map(([name, value]) => [
    name,
    value instanceof Uint8Array ? sha256(value) : value,
  ]);
  const id = sha256(
    canonicalJson({ ...Object.fromEntries(hashed), id: undefined, verifier: VERIFIER_VERSION }),
  );
  return { ...fields, id };
}

/**
 * Runs parts ahead in parallel, but takes their results strictly in order and once each, up to the first that
 * `isFinal`. So the results depend neither on the runner nor on an interruption. A problem must always have
 * the same parts. `weightOf` is a part's share of the progress.
 */
export async function runParts<Part extends object, Result extends object>(
  problem: Problem,
  parts: readonly Part[],
  { runner, checkpoints, signal, onProgress }: ProofContext,
  isFinal: (result: Result, part: Part) => boolean,
  weightOf: (part: Part) => number = () => 1,
): Promise<Result[]> {
  signal?.throwIfAborted();
  const results = checkpoints?.getJson<Result[]>(problem.id) ?? [];
  const weigh = (some: readonly Part[]) => some.reduce((sum, part) => sum + weightOf(part), 0);
  const progress = { done: weigh(parts.slice(0, results.length)), total: weigh(parts) };
  const report = () => {
    runner.noteProgress?.(problem, { ...progress });
    onProgress?.({ ...progress });
  };

  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const abort = () => stop.abort();
  signal?.addEventListener("abort", abort);
  const running: Promise<object>[] = [];
  let savedAt = performance.now();
  try {
    for (report(); results.length < parts.length; report()) {
      const started = results.length + running.length;
      for (const part of parts.slice(started, results.length + Math.max(runner.capacity, 1))) {
        const result = runner.run(problem, part, stop.signal);
        // A part that is never awaited, because an earlier one was final, is aborted.
        result.catch(() => {});
        running.push(result);
      }
      const [part, result] = [parts[results.length], (await running.shift()) as Result];
      const isLast = isFinal(result, part);
      results.push(result);
      if (isLast) break;
      progress.done += weightOf(part);
      if (performance.now() - savedAt > CHECKPOINT_INTERVAL_MS) {
        checkpoints?.putJson(problem.id, results);
        savedAt = performance.now();
      }
    }
  } catch (error) {
    checkpoints?.putJson(problem.id, results);
    signal?.throwIfAborted();
    throw error;
  } finally {
    signal?.removeEventListener("abort", abort);
    stop.abort();
  }
  checkpoints?.delete(problem.id);
  return results;
}

/** A part as its worker gets it. */
export type PartJob<P extends Problem = Problem, Part = object> = Cancellable<{
  problem: P;
  part: Part;
  gauge?: Float32Array;
}>;
