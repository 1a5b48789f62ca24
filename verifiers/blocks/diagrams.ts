import { throwIfCancelled } from "../../base/thread-pool.js";
import { oracleLimits, PAGE_BYTES } from "../../wasm/limits.js";
import type { Program } from "../../wasm/program.js";
import { type PartJob, type Problem, type ProofContext, runParts, withId } from "../parts.js";
import type { Budget } from "../prover/problems.js";
import { Blame } from "../prover/symbolic/blame.js";
import { type Assignment, OverBudget, TRUE } from "../prover/symbolic/diagrams.js";
import { Failure, forbid, NotModelled } from "../prover/symbolic/failure.js";
import { LazyDiagrams } from "../prover/symbolic/lazy-diagrams.js";
import { Memory } from "../prover/symbolic/memory.js";
import { constant, times, valueOn, type Word } from "../prover/symbolic/words.js";
import { type BlockProblem, pairingOf } from "./problem.js";
import { runMerged } from "./run-merged.js";
import { type Encoding, inputBytesOf, variableCount } from "./variables.js";

/** From tier 1 up. */
const BUDGETS: readonly Budget[] = [
  { steps: 128_000_000, nodes: 32_000_000 },
  { steps: 512_000_000, nodes: 64_000_000 },
  { steps: 2_048_000_000, nodes: 128_000_000 },
];

const ADVICE =
  "They grow with all that must be remembered between one byte and the next: counts of bits, products, " +
  "hashes of many bytes, and masks that are shifted by a distance that the input decides.";

type Part = { encoding: Encoding; budget: Budget };
export type Comparison =
  | { verdict: "proven" }
  | { verdict: "refuted"; input: number[] }
  | { verdict: "undecided"; reason: string; position?: number; leastTier?: number };

/** Compares the two programs as decision diagrams. They stay small for wide inputs with little arithmetic. */
export async function proveByDiagrams(
  problem: BlockProblem,
  encodings: readonly Encoding[],
  context: ProofContext,
): Promise<Comparison> {
  const budget = BUDGETS[(context.tier ?? 1) - 1];
  const parts = encodings.map((encoding) => ({ encoding, budget }));
  const named = withId({ ...problem, method: "block diagrams", parts });
  const isDecided = ({ verdict }: Comparison) => verdict !== "undecided";
  const results = await runParts(named, parts, { ...context, onProgress: undefined }, isDecided);
  return results.find(isDecided) ?? results[0];
}

export default function compare(job: PartJob<BlockProblem & Problem, Part>): Comparison {
  const { problem, part } = job;
  const { abi, subject, reference, referenceIsOracle } = pairingOf(problem);
  const { outputBytes } = problem.shape;
  const { input, output } = abi.memory;
  const d = new LazyDiagrams(variableCount(part.encoding), part.budget);
  d.poll = () => throwIfCancelled(job);
  const blame = new Blame(d);
  const bytes = inputBytesOf(d, part.encoding);
  const outputOf = (program: Program, isOracle: boolean): Word => {
    const rules = isOracle
      ? { ...abi.memory, scratch: { start: 0, end: PAGE_BYTES }, unreadable: [] }
      : abi.memory;
    const memory = new Memory(d, program, rules, { address: input.start, bytes });
    runMerged(d, {
      program,
      args: [constant(input.start, 32), constant(output.start, 32)],
      memory,
      fuel: (isOracle ? oracleLimits(abi.rules) : abi.rules.limits).fuel,
      turnTo: (instruction) => blame.turnTo(program === subject ? instruction : null),
    });
    return times(outputBytes, (index) => memory.byteAt(output.start + index, TRUE)).flat();
  };
  let expected: Word | undefined;
  try {
    try {
      expected = outputOf(reference, referenceIsOracle);
      for (const [i, bit] of outputOf(subject, false).entries())
        forbid(d, "output", TRUE, d.xor(bit, expected[i]));
      return { verdict: "proven" };
    } catch (error) {
      if (!(error instanceof Failure && expected)) throw error;
      d.allowSteps(part.budget.steps);
      const example = d.example(error.inputs) as Assignment;
      return { verdict: "refuted", input: bytes.map((byte) => valueOn(d, byte, example)) };
    }
  } catch (error) {
    if (![OverBudget, NotModelled, Failure].some((kind) => error instanceof kind)) throw error;
    const leastTier = error instanceof OverBudget ? 1 : undefined;
    if (!expected)
      return {
        verdict: "undecided",
        reason: "Decision diagrams could not follow the task's reference.",
        leastTier,
      };
    if (error instanceof NotModelled) {
      const { op, position } = error.instruction;
      return { verdict: "undecided", reason: `Decision diagrams do not model ${op.name}.`, position };
    }
    const reason = `The decision diagrams grew too large. ${ADVICE} Most of the work was here.`;
    return { verdict: "undecided", reason, position: blame.heaviest()?.position, leastTier };
  }
}
