import type { ProofContext } from "../../verifiers/parts.js";
import { TIER_BUDGETS } from "../../verifiers/prover/problems.js";
import type { Proof } from "../../verifiers/verdict.js";
import type { Task } from "./task.js";
import type { Certification } from "./task-verifier.js";

export const HIGHEST_TIER = TIER_BUDGETS.length;

/** Slices count their calls before they make them, and say how many to a tenth of a bit. */
const CALLS_NEEDED = /needs about 2\^([\d.]+) calls/;
const ROUNDING_BITS = 0.05;

/** The lowest tier above `tier` that could decide what `tier` did not, if there is one. */
export async function nextTierOf(
  task: Task,
  { reason, position }: Extract<Proof, { verdict: "undecided" }>,
  tier: number,
): Promise<number | undefined> {
  if (tier >= HIGHEST_TIER) return undefined;
  // With no instruction to blame, the fault is the task's.
  if (task.definition.kind !== "block") return position === undefined ? undefined : tier + 1;

  // Without a count, the analysis itself gave up, and it does so at every tier.
  const bits = CALLS_NEEDED.exec(reason)?.[1];
  if (bits === undefined) return undefined;
  const { MOST_CALLS } = await import("./blocks/verifier.js");
  const fewestCalls = 2 ** (Number(bits) - ROUNDING_BITS);
  const index = MOST_CALLS.findIndex((most, at) => at >= tier && most >= fewestCalls);
  return index < 0 ? undefined : index + 1;
}

/** Repeats a proof at higher tiers, until it is decided or no tier is left that could help. */
export async function throughTiers<Outcome extends Proof | Certification>(
  task: Task,
  context: ProofContext,
  prove: (context: ProofContext) => Promise<Outcome>,
): Promise<Outcome> {
  const outcome = await prove(context);
  const tier = outcome.verdict === "undecided" && (await nextTierOf(task, outcome, context.tier ?? 1));
  return tier ? throughTiers(task, { ...context, tier }, prove) : outcome;
}
