import { seededRandom } from "../base/random.js";
import { assembleWat } from "../compilers/wat/compile.js";
import { RULES_2 } from "../rules/versions.js";
import { casesOfPatterns } from "../verifiers/blocks/cases.js";
import { outputOf } from "../verifiers/blocks/one-block.js";
import { sweepBlocks } from "../verifiers/blocks/spans.js";
import type { PartRunner } from "../verifiers/parts.js";
import runPart from "../verifiers/run-part.js";
import { Analysis } from "../verifiers/slices/analysis.js";
import { proveBySlices } from "../verifiers/slices/prove.js";
import { admitted } from "../wasm/admit.js";
import { GuardedProgram } from "../wasm/guarded-program.js";
import { mutantsOf } from "../wasm/mutants.js";
import type { Program } from "../wasm/program.js";
import { randomBlockProgram, SMALL_BLOCK, SMALL_BLOCK_ABI } from "./random-block-program.js";

const INPUTS = 2 ** (8 * SMALL_BLOCK.inputBytes);

export const onThisThread: PartRunner = {
  capacity: 1,
  run: (problem, part) => runPart({ problem, part }),
  close: async () => {},
};

export async function randomProgram(seed: number): Promise<Program> {
  return admitted(await assembleWat(randomBlockProgram(seededRandom(seed))), SMALL_BLOCK_ABI);
}

export interface DependenceTrial {
  /** What the real code does that its slices rule out. */
  omitted?: string;
  /** The output bytes whose slice is neither empty nor the whole input, and so says something. */
  narrowBytes: number;
  faults: boolean;
}

/**
 * Runs every input, up to the first that faults. Inputs that agree on a byte's slice must agree on that byte, and
 * a fault must repeat on some slice of the faults alone.
 */
export function tryDependences(program: Program): DependenceTrial {
  const slices = new Analysis(program, SMALL_BLOCK_ABI, false, { steps: 1e8, nodes: 4e6 }).slices(new Map());
  const maskOf = (bits: number[]) => bits.reduce((mask, bit) => mask | (1 << bit), 0);
  const masks = slices.bytes.map(maskOf);
  const narrowBytes = masks.filter((mask) => mask !== 0 && mask !== INPUTS - 1).length;
  const guarded = new GuardedProgram(program, SMALL_BLOCK_ABI);
  const run = (input: number) => outputOf(guarded, SMALL_BLOCK_ABI, Uint8Array.of(input, input >> 8));
  const outputs: Uint8Array[] = [];
  for (let input = 0; input < INPUTS; input++) {
    const output = run(input);
    if (!(output instanceof Uint8Array)) {
      const isCovered = slices.faults.some((bits) => !(run(input & maskOf(bits)) instanceof Uint8Array));
      return { omitted: isCovered ? undefined : `${output.text} on ${input}`, narrowBytes, faults: true };
    }
    outputs.push(output);
    const byte = masks.findIndex((mask, index) => outputs[input & mask][index] !== output[index]);
    if (byte >= 0) return { omitted: `byte ${byte} on ${input}`, narrowBytes, faults: false };
  }
  return { narrowBytes, faults: false };
}

const CASES = casesOfPatterns([
  { name: "low", bits: "0" },
  { name: "high", bits: "1.......*" },
]);

/** For each of some mutants of a program that never faults, the verdicts of the slices and of the whole sweep. */
export async function tryMutants(
  reference: Program,
  count: number,
  seed: number,
): Promise<{ description: string; slices: string; sweep: string }[]> {
  const context = { runner: onThisThread };
  const task = { cases: CASES, mostCalls: 2 ** 20, nameByte: String };
  const verdicts = [];
  for (const { module, description } of mutantsOf(reference, count, seededRandom(seed))) {
    const problem = {
      rules: RULES_2,
      shape: SMALL_BLOCK,
      subject: module,
      reference: reference.bytes,
      referenceIsOracle: seed % 2 === 0,
    };
    const slices = (await proveBySlices(problem, task, context)).verdict;
    verdicts.push({
      description,
      slices,
      sweep: (await sweepBlocks(problem, context)) ? "refuted" : "proven",
    });
  }
  return verdicts;
}
