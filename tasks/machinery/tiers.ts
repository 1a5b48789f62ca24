import type { ProofContext } from "../../verifiers/parts.js";
import { TIER_BUDGETS } from "../../verifiers/prover/problems.js";
import type { Proof } from "../../verifiers/verdict.js";
import type { Certification } from "./task-verifier.js";

export const HIGHEST_TIER = TIER_BUDGETS.length;

/** The lowest tier above `tier` that could decide what `tier` did not, if there is one. */
export function nextTierOf(
  { leastTier }: Extract<Proof, { verdict: "undecided" }>,
  tier: number,
): number | undefined {
  const next = leastTier && Math.max(leastTier, tier + 1);
  return next && next <= HIGHEST_TIER ? next : undefined;
}

/** Repeats a proof at higher tiers, until it is decided or no tier is left that could help. */
export async function throughTiers<Outcome extends Proof | Certification>(
  context: ProofContext,
  prove: (context: ProofContext) => Promise<Outcome>,
): Promise<Outcome> {
  const outcome = await prove(context);
  const tier = outcome.verdict === "undecided" && nextTierOf(outcome, context.tier ?? 1);
  return tier ? throughTiers({ ...context, tier }, prove) : outcome;
}
