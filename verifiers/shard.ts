import type { Rules } from "../rules/rules.js";
import type { Mode } from "../wasm/embed.js";
import type { NumberSignature } from "./numbers/signature.js";
import type { Problem } from "./parts.js";

/** Outputs are hashed in blocks of this many consecutive inputs, so that shards can be hashed apart. */
export const BLOCK_INPUTS = 2 ** 20;
const MAX_SHARD_INPUTS = 2 ** 22;

export interface SweepProblem extends Problem {
  rules: Rules;
  signature: NumberSignature;
  subject: Uint8Array;
  reference: Uint8Array;
  referenceIsOracle: boolean;
  mode: Mode;
  hashOutputs: boolean;
}

export interface Shard {
  first: number;
  count: number;
}

/** `failedAt` is the shard's lowest failing input. `digests` has one SHA-256 a block, if outputs are hashed. */
export type ShardResult = { failedAt: number } | { checked: number; digests: string[] };

/**
 * The domain's shards in the one order in which they are judged. Reversing the bits of the index spreads the
 * first shards over the whole domain, which meets a wrong region early wherever it lies. Invariant: that is a
 * permutation, and the sizes are powers of two, so the shards cover the domain with no gap or overlap.
 */
export function shardsOf(domainBits: number): Shard[] {
  const size = 2 ** domainBits;
  const count = Math.min(size, Math.max(BLOCK_INPUTS, Math.min(MAX_SHARD_INPUTS, size / 16)));
  let firsts = [0];
  for (let step = size / 2; step >= count; step /= 2) {
    firsts = [...firsts, ...firsts.map((first) => first + step)];
  }
  return firsts.map((first) => ({ first, count }));
}
