import { strict as assert } from "node:assert";
import { seededRandom } from "../../base/random.js";
import { tokenSpecOf } from "../../tasks/machinery/strings/definition.js";
import type { Task } from "../../tasks/machinery/task.js";
import { INVALID } from "../../verifiers/strings/notation.js";
import { OneStringJudge } from "../../verifiers/strings/one-string.js";
import { SpecReader } from "../../verifiers/strings/spec-reader.js";
import type { Abi } from "../../wasm/abi.js";
import { GuardedProgram } from "../../wasm/guarded-program.js";
import type { Program } from "../../wasm/program.js";

/** What the module gives for an input, or null if it finds that invalid. */
export type Answer = (input: Uint8Array) => Uint8Array | null;

const SAMPLE_BYTES = 2 ** 14;

/** For a number or a block. */
export function callAnswer(program: Program, abi: Abi): Answer {
  const guarded = new GuardedProgram(program, abi, { mode: "fast" });
  const { input, output } = abi.memory;
  return (bytes) => {
    const isBlock = abi.returns === null;
    if (isBlock) guarded.input.set(bytes);
    const outcome = guarded.call(isBlock ? input.start : Buffer.from(bytes).readUInt32LE());
    assert("result" in outcome, "A proven program has no fault.");
    if (!abi.takesOut) return new Uint8Array(Uint32Array.of(outcome.result).buffer);
    return guarded.page.slice(output.start, isBlock ? output.end : output.start + outcome.result);
  };
}

export function answerOf(task: Task, program: Program): Answer {
  const { definition } = task;
  if (definition.kind !== "string") return callAnswer(program, task.abi);
  const judge = new OneStringJudge(new SpecReader(tokenSpecOf({ ...task, definition })), program);
  return (input) => {
    const { actual } = judge.rule(input);
    return actual === INVALID ? null : Buffer.from(actual.replace("hex:", ""), "hex");
  };
}

/** The first inputs of the workload, and as many that it would never hold: random ones, or damaged and cut strings. */
export function sampleInputs({ definition }: Task, workload: readonly Uint8Array[]): Uint8Array[] {
  const random = seededRandom(1);
  const unusual = (input: Uint8Array): Uint8Array[] => {
    if (definition.kind === "block") return [Uint8Array.from(input, random)];
    if (definition.kind === "number")
      return [new Uint8Array(Uint32Array.of(random() % 2 ** definition.domainBits).buffer)];
    const unit = definition.padding ? definition.padding.length / 2 : 1;
    const cut = () => Uint8Array.from(input.subarray(0, unit * (random() % Math.ceil(160 / unit))));
    const damaged = () => cut().map((byte) => (random() % 32 === 0 ? random() : byte));
    return [cut(), cut(), damaged(), damaged()];
  };
  const inputs: Uint8Array[] = definition.kind === "string" ? [new Uint8Array()] : [];
  for (let index = 0, bytes = 0; index < workload.length && bytes < SAMPLE_BYTES; index++) {
    inputs.push(workload[index], ...unusual(workload[index]));
    bytes += workload[index].length + 16;
  }
  return inputs;
}

/** In the form that test.c reads. */
export function recordCases(inputs: readonly Uint8Array[], answer: Answer): Uint8Array {
  return Buffer.concat(
    inputs.map((input) => {
      const output = answer(input);
      const lengths = Buffer.allocUnsafe(8);
      lengths.writeInt32LE(input.length);
      lengths.writeInt32LE(output?.length ?? -1, 4);
      return Buffer.concat(output ? [lengths, input, output] : [lengths, input]);
    }),
  );
}
