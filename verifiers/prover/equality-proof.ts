import { UsageError } from "../../base/errors.js";
import type { Abi } from "../../wasm/abi.js";
import { admitted } from "../../wasm/admit.js";
import { type Attempt, decide } from "./attempts.js";
import { DEFAULT_BUDGET, type EqualityOutcome, type EqualityProblem } from "./problems.js";
import { type Case, casesOf } from "./symbolic/cases.js";
import { type Bit, type Diagrams, FALSE, not, TRUE } from "./symbolic/diagrams.js";
import { type Execution, execute } from "./symbolic/execute.js";
import { Failure, forbid, NotModelled } from "./symbolic/failure.js";
import { all, any, constant, less, select, times, type Word } from "./symbolic/words.js";

const MAX_PATHS = 64;

/** `proveEqual`, on the calling thread. */
export function decideEquality(problem: EqualityProblem): EqualityOutcome {
  const { abi, bits, order = times(bits, (i) => bits - 1 - i) } = problem;
  if (bits > 32 || order.length !== bits || !times(bits, (bit) => order.includes(bit)).every(Boolean)) {
    throw new UsageError(
      `The order of the bits must name each of 0 to ${bits - 1} once, and there may be 32 at most.`,
    );
  }
  const program = admitted(problem.module, abi);
  const reference = admitted(problem.reference, abi, "oracle");
  const attempt: Attempt<number> = {
    variables: bits,
    share: 1,
    prepare(d, blame) {
      const input = times(32, (bit) => (bit < bits ? d.variable(order.indexOf(bit)) : FALSE));
      const args = abi.takesOut ? [input, constant(abi.memory.output.start, 32)] : [input];
      const call = { args, rules: abi.memory, maxPaths: MAX_PATHS };
      const expected = trusted(() => execute(d, { ...call, program: reference }));
      return {
        prove: () => compare(d, abi, execute(d, { ...call, program, blame }), expected),
        inputAmong: (inputs) => lowest(d, input, inputs),
      };
    },
  };
  return decide(program, [attempt], problem.budget ?? DEFAULT_BUDGET);
}

function trusted(run: () => Execution): Execution {
  try {
    return run();
  } catch (error) {
    if (error instanceof Failure)
      throw new UsageError(`The reference breaks a rule itself (${error.fault}).`);
    if (error instanceof NotModelled)
      throw new UsageError(`${error.message} The reference must do without it.`);
    throw error;
  }
}

function compare(d: Diagrams, abi: Abi, actual: Execution, expected: Execution): void {
  const [result, wanted] = [actual, expected].map(({ exits }) =>
    exits.reduce((rest, exit) => select(d, exit.when, exit.result, rest), exits[0].result),
  );
  const matters = abi.returns === "f32" ? not(d.and(isNaN32(d, result), isNaN32(d, wanted))) : TRUE;
  for (const [i, bit] of result.entries())
    forbid(d, abi.takesOut ? "length" : "output", matters, d.xor(bit, wanted[i]));
  if (!abi.takesOut) return;

  const { start, end } = abi.memory.output;
  forbid(d, "length", TRUE, less(d, constant(end - start, 32), result, false));
  for (let index = 0; index < end - start; index++) {
    const counted = less(d, constant(index, 32), result, false);
    if (counted === FALSE) return;
    const [byte, right] = [actual, expected].map(({ memory }) => memory.byteAt(start + index, counted));
    for (const [i, bit] of byte.entries()) forbid(d, "output", counted, d.xor(bit, right[i]));
  }
}

const isNaN32 = (d: Diagrams, bits: Word): Bit =>
  d.and(all(d, bits.slice(23, 31)), any(d, bits.slice(0, 23)));

function lowest(d: Diagrams, input: Word, inputs: Bit): number {
  d.allowSteps(Infinity);
  return (casesOf(d, input, inputs).next().value as Case).value;
}
