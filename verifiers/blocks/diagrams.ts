import { PAGE_BYTES } from "../../wasm/limits.js";
import type { Program } from "../../wasm/program.js";
import { type PartJob, type Problem, type ProofContext, runParts, withId } from "../parts.js";
import { type Assignment, OverBudget, TRUE } from "../prover/symbolic/diagrams.js";
import { execute } from "../prover/symbolic/execute.js";
import { Failure, forbid, NotModelled } from "../prover/symbolic/failure.js";
import { LazyDiagrams } from "../prover/symbolic/lazy-diagrams.js";
import { constant, times, valueOn, type Word } from "../prover/symbolic/words.js";
import { type BlockProblem, pairingOf } from "./problem.js";

const BUDGET = { steps: 40_000_000, nodes: 2 ** 23 };
const MAX_PATHS = 64;

/** Which end of the block the diagrams test first. It affects only the work. */
type Part = { firstByteFirst: boolean };
type Result = { verdict: "proven" | "undecided" } | { verdict: "refuted"; input: number[] };

/** Compares the two programs as decision diagrams. They stay small for wide inputs with little arithmetic. */
export async function proveByDiagrams(problem: BlockProblem, context: ProofContext): Promise<Result> {
  const parts = [{ firstByteFirst: true }, { firstByteFirst: false }];
  const named = withId({ ...problem, method: "block diagrams" });
  const results = await runParts(
    named,
    parts,
    { ...context, onProgress: undefined },
    ({ verdict }: Result) => verdict !== "undecided",
  );
  return results[results.length - 1];
}

export default function compare({ problem, part }: PartJob<BlockProblem & Problem, Part>): Result {
  const { abi, subject, reference, referenceIsOracle } = pairingOf(problem);
  const { inputBytes, outputBytes } = problem.shape;
  const { input, output } = abi.memory;
  const d = new LazyDiagrams(8 * inputBytes, BUDGET);
  const bytes = times(inputBytes, (index) => {
    const place = part.firstByteFirst ? index : inputBytes - 1 - index;
    return times(8, (bit) => d.variable(8 * place + 7 - bit));
  });
  const outputOf = (program: Program, isOracle: boolean): Word => {
    const rules = isOracle
      ? { ...abi.memory, scratch: { start: 0, end: PAGE_BYTES }, unreadable: [] }
      : abi.memory;
    const args = [constant(input.start, 32), constant(output.start, 32)];
    const { memory } = execute(d, {
      program,
      args,
      rules,
      input: { address: input.start, bytes },
      maxPaths: MAX_PATHS,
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
      // An oracle may need more fuel than the diagrams allow it, so its failure shows nothing.
      if (!(error instanceof Failure && expected)) throw error;
      d.allowSteps(BUDGET.steps);
      const example = d.example(error.inputs) as Assignment;
      return { verdict: "refuted", input: bytes.map((byte) => valueOn(d, byte, example)) };
    }
  } catch (error) {
    if ([OverBudget, NotModelled, Failure].some((kind) => error instanceof kind))
      return { verdict: "undecided" };
    throw error;
  }
}
