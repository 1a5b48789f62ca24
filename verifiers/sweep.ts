import { MachineError } from "../base/errors.js";
import { sha256 } from "../base/hash.js";
import { confirm } from "./numbers/failure-finder.js";
import { type ProofContext, runParts, withId } from "./parts.js";
import { pairingOf } from "./run-shard.js";
import { type Shard, type ShardResult, type SweepProblem, shardsOf } from "./shard.js";
import type { Counterexample } from "./verdict.js";

export type SweepOutcome =
  | { verdict: "proven"; inputsChecked: number; outputsSha256: string | null }
  | { verdict: "wrong"; counterexample: Counterexample };

export function sweepProblem(fields: Omit<SweepProblem, "id" | "method">): SweepProblem {
  const { input, output, domainBits } = fields.signature;
  return withId({ ...fields, method: "sweep", signature: { input, output, domainBits } });
}

/** Checks every input of the domain. The counterexample is the lowest of the first shard that has one. */
export async function sweep(problem: SweepProblem, context: ProofContext): Promise<SweepOutcome> {
  const shards = shardsOf(problem.signature.domainBits);
  const hasFailed = (result: ShardResult, { count }: Shard): boolean => {
    if ("failedAt" in result) return true;
    if (result.checked === count) return false;
    throw new MachineError("A worker checked only part of its shard, so there is no verdict.");
  };
  const results = await runParts(problem, shards, context, hasFailed, ({ count }) => count);
  const last = results[results.length - 1];
  if ("failedAt" in last)
    return { verdict: "wrong", counterexample: confirm(pairingOf(problem), last.failedAt) };

  const digests = [...shards.keys()]
    .sort((a, b) => shards[a].first - shards[b].first)
    .flatMap((index) => (results[index] as { digests: string[] }).digests);
  const outputsSha256 = problem.hashOutputs ? sha256(Buffer.from(digests.join(""), "hex")) : null;
  return { verdict: "proven", inputsChecked: 2 ** problem.signature.domainBits, outputsSha256 };
}
