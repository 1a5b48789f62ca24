import { formatCount } from "../../base/format.js";
import { sha256 } from "../../base/hash.js";
import { seededRandom } from "../../base/random.js";
import { blockOf, type Case, fillFreeBits } from "../blocks/cases.js";
import type { BlockProblem } from "../blocks/problem.js";
import { firstFailure, type Span } from "../blocks/spans.js";
import { type ProofContext, runParts, withId } from "../parts.js";
import type { CasePlan, Widest } from "./plan-cases.js";
import { callsOf } from "./rounds.js";

/** Neighbouring cases differ in little, and so share most of their terms. */
const CASES_A_PART = 12;
const SEARCHED_CASES = 32;
const SEARCH_BITS = 17;

export type SliceOutcome =
  | { verdict: "proven"; calls: number }
  | { verdict: "refuted"; input: Uint8Array }
  | { verdict: "undecided"; reason: string; position?: number; callsNeeded?: number };

export interface SliceTask {
  /** Together they must cover every input. */
  cases: readonly Case[];
  mostCalls: number;
  /** An output byte in the task's terms. */
  nameByte(index: number): string;
}

/** Proves a block task's program by slices. docs/slices.md gives the argument. */
export async function proveBySlices(
  problem: BlockProblem,
  task: SliceTask,
  context: ProofContext,
): Promise<SliceOutcome> {
  const { cases, mostCalls } = task;
  const { inputBytes } = problem.shape;
  const plans = await plansOf(problem, cases, context);
  const planned = plans.flatMap((plan, index) =>
    "rounds" in plan ? [{ ...plan, ...cases[index], calls: callsOf(plan.rounds) }] : [],
  );
  const calls = planned.reduce((sum, plan) => sum + plan.calls, 0);
  if (planned.length === cases.length && calls <= mostCalls) {
    const spans = planned.flatMap(({ fixed, rounds }) =>
      rounds.map((colours) => ({
        base: blockOf(inputBytes, fixed),
        masks: colours.map((bits) =>
          blockOf(
            inputBytes,
            bits.map((bit) => [bit, 1]),
          ),
        ),
      })),
    );
    const input = await firstFailure(problem, spans, context);
    return input ? { verdict: "refuted", input } : { verdict: "proven", calls };
  }

  const last = plans[plans.length - 1];
  const dearest = planned.toSorted((a, b) => b.calls - a.calls);
  const suspects = "tooHard" in last ? [cases[plans.length - 1]] : dearest.slice(0, SEARCHED_CASES);
  const input = await firstFailure(problem, randomSpans(inputBytes, suspects), context);
  if (input) return { verdict: "refuted", input };
  if ("tooHard" in last)
    return {
      verdict: "undecided",
      reason: `In ${suspects[0].name}: ${last.tooHard}`,
      position: last.position,
    };
  const [{ name, widest }] = dearest;
  const reason =
    `The proof needs about 2^${Math.log2(calls).toFixed(1)} calls, and its budget is 2^${Math.log2(mostCalls)}. ` +
    `The dearest of its ${formatCount(cases.length)} cases is ${name}, where ${describe(widest, task)}`;
  return { verdict: "undecided", reason, position: widest.position, callsNeeded: calls };
}

async function plansOf(
  problem: BlockProblem,
  cases: readonly Case[],
  context: ProofContext,
): Promise<CasePlan[]> {
  const parts = Array.from({ length: Math.ceil(cases.length / CASES_A_PART) }, (_, n) => ({
    cases: cases.slice(n * CASES_A_PART, (n + 1) * CASES_A_PART),
  }));
  const planning = withId({ ...problem, method: "slices", parts: sha256(JSON.stringify(parts)) });
  const gaveUp = ({ plans }: { plans: CasePlan[] }) => plans.some((plan) => "tooHard" in plan);
  // How much there is to do is not known until this is over, so it reports no progress.
  const results = await runParts(planning, parts, { ...context, onProgress: undefined }, gaveUp);
  return results.flatMap(({ plans }) => plans);
}

/** Inputs from all over each case, in which to look for a real counterexample. */
function randomSpans(inputBytes: number, cases: readonly Case[]): Span[] {
  const random = seededRandom(1);
  return cases.map(({ fixed }) => {
    const unchanged = fixed.map(([bit]): [number, number] => [bit, 0]);
    return {
      base: fillFreeBits(inputBytes, fixed, random),
      masks: Array.from({ length: SEARCH_BITS }, () => fillFreeBits(inputBytes, unchanged, random)),
    };
  });
}

function describe({ bits, byte, referenceBits }: Widest, { nameByte }: SliceTask): string {
  const what = byte === null ? "whether an address or a division is allowed" : nameByte(byte);
  const advice =
    bits > referenceBits
      ? `The reference needs ${referenceBits}, and this instruction is the first to join more. Keep the channels apart here: ` +
        "give each a lane of its own, or leave room between them so that no carry or borrow can cross, even one that would cancel later."
      : "The reference needs as many, so the task must fix more of them in its cases.";
  return `${what} may depend on ${bits} input bits. ${advice}`;
}
