import { setMaxListeners } from "node:events";
import type { Cache } from "../base/cache.js";
import { MachineError } from "../base/errors.js";
import { canonicalJson, sha256 } from "../base/hash.js";
import { confirm } from "./numbers/failure-finder.js";
import { pairingOf } from "./run-shard.js";
import { type ShardResult, type ShardRunner, type SweepProblem, shardsOf } from "./shard.js";
import { type Counterexample, type Progress, VERIFIER_VERSION } from "./verdict.js";

const CHECKPOINT_INTERVAL_MS = 2000;

export interface SweepContext {
  runner: ShardRunner;
  /** Where an unfinished sweep notes how far it got. */
  checkpoints?: Cache;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export type SweepOutcome =
  | { verdict: "proven"; inputsChecked: number; outputsSha256: string | null }
  | { verdict: "wrong"; counterexample: Counterexample };

/** The block digests of each shard passed so far. Invariant: these are the first shards of the order. */
type Checkpoint = string[][];

export function sweepProblem(parts: Omit<SweepProblem, "id">): SweepProblem {
  const { input, output, domainBits } = parts.signature;
  const problem = { ...parts, signature: { input, output, domainBits } };
  const hashes = { subject: sha256(parts.subject), reference: sha256(parts.reference) };
  return { ...problem, id: sha256(canonicalJson({ ...problem, ...hashes, verifier: VERIFIER_VERSION })) };
}

/**
 * Checks every input of the domain. Shards run ahead in parallel, but their results are taken strictly in
 * order and once each, so the counterexample depends neither on the runner nor on an interruption.
 */
export async function sweep(problem: SweepProblem, context: SweepContext): Promise<SweepOutcome> {
  const { runner, checkpoints, signal, onProgress } = context;
  signal?.throwIfAborted();
  const shards = shardsOf(problem.signature.domainBits);
  const total = 2 ** problem.signature.domainBits;
  const passed = checkpoints?.getJson<Checkpoint>(problem.id) ?? [];

  const report = () => {
    const progress = { done: passed.length * shards[0].count, total };
    runner.noteProgress?.(problem, progress);
    onProgress?.(progress);
  };

  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const abort = () => stop.abort();
  signal?.addEventListener("abort", abort);

  const running: Promise<ShardResult>[] = [];
  let savedAt = performance.now();
  try {
    while (passed.length < shards.length) {
      report();
      const started = passed.length + running.length;
      for (const shard of shards.slice(started, passed.length + Math.max(runner.capacity, 1))) {
        const result = runner.run(problem, shard, stop.signal);
        // A shard that is never awaited, because an earlier one failed, is aborted.
        result.catch(() => {});
        running.push(result);
      }
      const result = await (running.shift() as Promise<ShardResult>);
      if ("failedAt" in result) {
        checkpoints?.delete(problem.id);
        return { verdict: "wrong", counterexample: confirm(pairingOf(problem), result.failedAt) };
      }
      if (result.checked !== shards[passed.length].count) {
        throw new MachineError("A worker checked only part of its shard, so there is no verdict.");
      }
      passed.push(result.digests);
      if (performance.now() - savedAt > CHECKPOINT_INTERVAL_MS) {
        checkpoints?.putJson(problem.id, passed);
        savedAt = performance.now();
      }
    }
  } catch (error) {
    checkpoints?.putJson(problem.id, passed);
    signal?.throwIfAborted();
    throw error;
  } finally {
    signal?.removeEventListener("abort", abort);
    stop.abort();
  }

  checkpoints?.delete(problem.id);
  report();
  const digests = [...shards.keys()]
    .sort((a, b) => shards[a].first - shards[b].first)
    .flatMap((index) => passed[index]);
  const outputsSha256 = problem.hashOutputs ? sha256(Buffer.from(digests.join(""), "hex")) : null;
  return { verdict: "proven", inputsChecked: total, outputsSha256 };
}
