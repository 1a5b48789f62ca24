import { FALSE, not } from "../verifiers/prover/symbolic/diagrams.js";
import { type Call, execute } from "../verifiers/prover/symbolic/execute.js";
import { Failure } from "../verifiers/prover/symbolic/failure.js";
import { LazyDiagrams } from "../verifiers/prover/symbolic/lazy-diagrams.js";
import { all, any, constant, times, valueOn } from "../verifiers/prover/symbolic/words.js";
import { GuardedProgram } from "../wasm/guarded-program.js";
import type { Program } from "../wasm/program.js";
import { STEP_ABI } from "./rules-1.js";

/** A call's result and its output buffer in hex, or that it broke a rule, or that it was not followed. */
export type Observation = { result: number; output: string } | "fault" | "left out";

const { output } = STEP_ABI.memory;
const BUDGET = { steps: 10 ** 8, nodes: 2 ** 20 };
const storage = new Int32Array(4 * BUDGET.nodes);

/** Runs a step on each window in V8, under the guards. */
export function observeInV8(program: Program): (window: Uint8Array) => Observation {
  const guarded = new GuardedProgram(program, STEP_ABI);
  return (window) => {
    guarded.input.set(window);
    const outcome = guarded.call(STEP_ABI.memory.input.start);
    if ("fault" in outcome) return "fault";
    return {
      ...outcome,
      output: Buffer.from(guarded.page.subarray(output.start, output.end)).toString("hex"),
    };
  };
}

/**
 * Runs a step on all the windows in one symbolic execution: the variables spell the number of a window, so
 * every bit in which the windows differ is symbolic. After a failure it runs again on the other windows.
 */
export function observeSymbolically(
  program: Program,
  windows: Uint8Array[],
  maxPaths = 64,
  follows?: Call["follows"],
): Observation[] {
  if (windows.length === 0) return [];
  const d = new LazyDiagrams(Math.ceil(Math.log2(windows.length)), BUDGET, storage, 1);
  const inputs = times(2 ** d.variables, (n) => Uint8Array.from(constant(n, d.variables)));
  const singled = inputs.map((input) =>
    all(
      d,
      times(d.variables, (i) => (input[i] ? d.variable(i) : not(d.variable(i)))),
    ),
  );
  const bitAt = (offset: number, bit: number) =>
    any(
      d,
      singled.map((when, n) => ((windows[n % windows.length][offset] >> bit) & 1 ? when : FALSE)),
    );
  const bytes = times(STEP_ABI.memory.input.end - STEP_ABI.memory.input.start, (offset) =>
    times(8, (bit) => bitAt(offset, bit)),
  );
  const args = [constant(STEP_ABI.memory.input.start, 32), constant(output.start, 32)];
  const input = { address: STEP_ABI.memory.input.start, bytes };

  try {
    const { exits, memory } = execute(d, { program, args, rules: STEP_ABI.memory, input, maxPaths, follows });
    return windows.map((_, n) => {
      const taken = exits.filter(({ when }) => d.holds(when, inputs[n]));
      if (follows && taken.length === 0) return "left out";
      if (taken.length !== 1) throw new Error(`Window ${n} leaves by ${taken.length} exits.`);
      const [{ when, result }] = taken;
      const written = times(output.end - output.start, (i) =>
        valueOn(d, memory.byteAt(output.start + i, when), inputs[n]),
      );
      return { result: valueOn(d, result, inputs[n]), output: Buffer.from(written).toString("hex") };
    });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const failed = windows.map((_, n) => d.holds(error.inputs, inputs[n]));
    if (!failed.includes(true)) throw new Error("A failure names no input.");
    const others = observeSymbolically(
      program,
      windows.filter((_, n) => !failed[n]),
      maxPaths,
      follows,
    );
    return failed.map((fails) => (fails ? "fault" : (others.shift() as Observation)));
  }
}
