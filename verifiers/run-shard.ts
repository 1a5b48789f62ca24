import { createHash } from "node:crypto";
import { type Cancellable, throwIfCancelled } from "../base/thread-pool.js";
import { admitted } from "../wasm/admit.js";
import { FailureFinder } from "./numbers/failure-finder.js";
import type { Pairing } from "./numbers/one-input.js";
import { abiOf } from "./numbers/signature.js";
import { BLOCK_INPUTS, type Shard, type ShardResult, type SweepProblem } from "./shard.js";

const KEPT_FINDERS = 8;

/** The most recently used last. Building one again would start it unoptimised. */
const finders = new Map<string, FailureFinder>();

export function pairingOf({
  rules,
  signature,
  subject,
  reference,
  referenceIsOracle,
}: SweepProblem): Pairing {
  const abi = abiOf(signature, rules);
  return {
    signature,
    subject: admitted(subject, abi),
    reference: admitted(reference, abi, referenceIsOracle ? "oracle" : "solution"),
    referenceIsOracle,
  };
}

function finderFor(problem: SweepProblem): FailureFinder {
  const { id, mode, hashOutputs: keepOutputs } = problem;
  const finder =
    finders.get(id) ?? new FailureFinder(pairingOf(problem), { mode, feed: "range", keepOutputs });
  finders.delete(id);
  finders.set(id, finder);
  if (finders.size > KEPT_FINDERS) finders.delete(finders.keys().next().value as string);
  return finder;
}

/** Checks one shard on this thread. It is the entry point of the sweep's workers. */
export default function runShard(job: Cancellable<{ problem: SweepProblem; shard: Shard }>): ShardResult {
  throwIfCancelled(job);
  const { problem, shard } = job;
  const finder = finderFor(problem);
  const digests: string[] = [];
  let checked = 0;
  while (checked < shard.count) {
    const count = Math.min(BLOCK_INPUTS, shard.count - checked);
    const hash = problem.hashOutputs ? createHash("sha256") : undefined;
    const failedAt = finder.firstFailureFrom(shard.first + checked, count, (records) => {
      throwIfCancelled(job);
      hash?.update(records);
    });
    if (failedAt !== undefined) return { failedAt };
    if (hash) digests.push(hash.digest("hex"));
    checked += count;
  }
  return { checked, digests };
}
