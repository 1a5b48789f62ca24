import { createHash } from "node:crypto";
import { RecentlyUsed } from "../base/recently-used.js";
import { throwIfCancelled } from "../base/thread-pool.js";
import { admitted } from "../wasm/admit.js";
import { FailureFinder } from "./numbers/failure-finder.js";
import type { Pairing } from "./numbers/one-input.js";
import { warmedOracle } from "./numbers/oracle.js";
import { abiOf } from "./numbers/signature.js";
import type { PartJob } from "./parts.js";
import { BLOCK_INPUTS, type Shard, type ShardResult, type SweepProblem } from "./shard.js";

/** Building one again would start it unoptimised. */
const finders = new RecentlyUsed<FailureFinder>(8);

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
    reference: referenceIsOracle ? warmedOracle(reference, signature, rules) : admitted(reference, abi),
    referenceIsOracle,
  };
}

function finderFor(problem: SweepProblem): FailureFinder {
  const { id, mode, hashOutputs: keepOutputs } = problem;
  return finders.get(id, () => new FailureFinder(pairingOf(problem), { mode, feed: "range", keepOutputs }));
}

export default function runShard(job: PartJob<SweepProblem, Shard>): ShardResult {
  const { problem, part: shard } = job;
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
