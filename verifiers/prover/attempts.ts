import type { Instruction, Program, ProgramFunction } from "../../wasm/program.js";
import type { Budget, Fault, Outcome, Work } from "./problems.js";
import { Blame } from "./symbolic/blame.js";
import { type Bit, OverBudget } from "./symbolic/diagrams.js";
import { Failure, NotModelled } from "./symbolic/failure.js";
import { LazyDiagrams } from "./symbolic/lazy-diagrams.js";
import { SLIDING_NODES } from "./symbolic/nodes.js";
import { isRealCode } from "./ways.js";

/** One way to go about a proof. All ways check the same rules, at different prices. */
export interface Attempt<Input> {
  variables: number;
  /** The variables of one unit of the input, if its diagrams are to slide. */
  stride?: number;
  /** The part of the budget of steps that it may use. */
  share: number;
  /** It covers only some inputs, so it can refute but never prove. */
  partial?: boolean;
  /** It is only a quick try, so where it runs out says little. */
  isProbe?: boolean;
  /** Sets up the proof in fresh diagrams. */
  prepare(d: LazyDiagrams, blame: Blame): { prove(): void; inputAmong(inputs: Bit): Input };
}

/** Kept back from the proof, to turn a set of failing inputs into one. */
const NODES_FOR_EXAMPLE = 1 / 16;

/** Makes the attempts in turn, until one has an answer. `poll` is told the share of the steps that is gone. */
export function decide<Input>(
  program: Program,
  attempts: readonly Attempt<Input>[],
  budget: Budget,
  poll?: (spent: number) => void,
): Outcome<Input> {
  const storage = new Int32Array(4 * budget.nodes);
  const reserve = Math.floor(budget.nodes * NODES_FOR_EXAMPLE);
  const work: Work = { steps: 0, nodes: 0 };
  let blamed: Instruction | null = null;

  const queue = [...attempts];
  for (let attempt = queue.shift(); attempt; attempt = queue.shift()) {
    const { variables, stride, share, partial, isProbe, prepare } = attempt;
    const d = new LazyDiagrams(variables, { ...budget, steps: budget.steps * share }, storage, stride);
    d.poll = () => poll?.(Math.min((work.steps + d.steps) / budget.steps, 1));
    const blame = new Blame(d);
    try {
      d.charge(0, reserve);
      const { prove, inputAmong } = prepare(d, blame);
      const failure = failureOf(prove);
      if (!failure && partial) continue;
      if (!failure) return { verdict: "proven", work };
      d.charge(0, -reserve);
      return { verdict: "refuted", input: inputAmong(failure.inputs), fault: failure.fault, work };
    } catch (error) {
      if (error instanceof NotModelled) {
        const reason = `${error.message} Use integer instructions.`;
        return { verdict: "undecided", position: error.instruction.position, reason, work };
      }
      if (!(error instanceof OverBudget)) throw error;
      if (!isProbe && !partial) blamed ??= blame.heaviest();
      // Diagrams that slide have room for fewer nodes than the budget may allow.
      if (stride && error.resource === "nodes" && budget.nodes > SLIDING_NODES)
        queue.unshift({ ...attempt, stride: undefined, share: d.stepsLeft / budget.steps });
    } finally {
      work.steps += d.steps;
      work.nodes = Math.max(work.nodes, d.nodeCount);
    }
  }
  const heaviest = atOrBefore(program, blamed ?? program.functions[program.entry].body[0]);
  const reason = `The proof outgrew its budget, most of all at this ${heaviest.op.name}. ${adviceFor(blamed ?? heaviest)}`;
  return { verdict: "undecided", position: heaviest.position, reason, work };
}

/** Paths merge at an `end`, which has no line of its own. The code before it stands in. */
function atOrBefore({ functions }: Program, instruction: Instruction): Instruction {
  const { body } = functions.find((fn) => fn.body.includes(instruction)) as ProgramFunction;
  const real = body.filter(isRealCode);
  return real.findLast(({ position }) => position <= instruction.position) ?? real[0] ?? instruction;
}

function failureOf(prove: () => void): { fault: Fault; inputs: Bit } | null {
  try {
    prove();
    return null;
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}

function adviceFor({ op }: Instruction): string {
  if (/mul|dot|div|rem/.test(op.name)) {
    return (
      "Multiplying or dividing many unknown bits is too hard to follow. Mask the operand down to the bits that " +
      "matter first, or use shifts or a table."
    );
  }
  if (op.access === "load") {
    return "Its address can take too many values. Use a smaller table, or an index that depends on fewer bytes.";
  }
  if (op.access === "store" || op.params.length === 0) {
    return "There are too many ways to get here. Handle fewer bytes or tokens in one call, or return sooner.";
  }
  return (
    "Its result mixes too many bits from distant parts of the input. Combine only neighbouring bytes, reduce " +
    "each to a flag before combining, or handle fewer bytes in one call."
  );
}
