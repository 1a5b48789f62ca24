import { setFlagsFromString } from "node:v8";
import { assembleWat } from "../../compilers/wat/compile.js";
import { kindOf } from "../../tasks/machinery/kinds.js";
import { splitWorkload } from "../../tasks/machinery/numbers/workload.js";
import { paddingOf } from "../../tasks/machinery/strings/definition.js";
import { workloadBatch } from "../../tasks/machinery/strings/workload.js";
import type { Task } from "../../tasks/machinery/task.js";
import { STEP_ABI } from "../../testing/rules-1.js";
import { WINDOW_BYTES } from "../../verifiers/strings/abi.js";
import type { Abi } from "../../wasm/abi.js";
import { PAGE_BYTES } from "../../wasm/limits.js";

/** Pieces of one module's work. Each is short, so that some of its rounds run undisturbed. */
export interface Trial {
  slices: (() => void)[];
  /** The calls, or the bytes of input, in all the slices together. */
  units: number;
}

export type MakeTrial = (module: Uint8Array) => Trial;

type Loop = (first: number, end: number) => void;

/** Far more branches than a predictor can learn, so repeating a slice would teach it nothing. */
const SLICE_INPUTS = 2 ** 15;
const SLICE_STRINGS = 256;

/** Every module compiled from here on goes straight to the optimising tier. */
export function optimiseAtOnce(): void {
  setFlagsFromString("--no-liftoff");
}

function instantiate(bytes: Uint8Array, imports?: WebAssembly.Imports): WebAssembly.Exports {
  return new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(bytes)), imports).exports;
}

/** The module as it is, with at least `bytes` of memory if it exports one. */
function instantiateWithRoom(module: Uint8Array, bytes: number): WebAssembly.Exports {
  const exports = instantiate(module);
  const memory = exports.memory as WebAssembly.Memory | undefined;
  memory?.grow(Math.max(0, Math.ceil((bytes - memory.buffer.byteLength) / PAGE_BYTES)));
  return exports;
}

/** Calls `loop` on ranges of addresses that together cover a list of items at `at`. */
function slicesOf(loop: Loop, at: number, list: Uint32Array, sliceWords: number): Trial["slices"] {
  const addressOf = (slice: number) => at + 4 * Math.min(slice * sliceWords, list.length);
  return Array.from({ length: Math.ceil(list.length / sliceWords) }, (_, slice) => {
    return () => loop(addressOf(slice), addressOf(slice + 1));
  });
}

function signatureOf({ input, takesOut, returns }: Abi): string {
  return `(param ${input}${takesOut ? " i32" : ""}) (result ${returns})`;
}

/** A `run` that does nothing. As a step it consumes one byte, so its time a byte is its time a call. */
export function emptyModule(abi: Abi): Promise<Uint8Array> {
  return assembleWat(
    `(module (memory (export "memory") 1) (func (export "run") ${signatureOf(abi)} ${abi.returns}.const 1))`,
  );
}

export async function callTrials(abi: Abi, inputs: Uint32Array): Promise<MakeTrial> {
  const memory = new WebAssembly.Memory({ initial: Math.ceil(inputs.byteLength / PAGE_BYTES) });
  new Uint32Array(memory.buffer).set(inputs);
  const driver = await assembleWat(`(module
    (import "subject" "run" (func $run ${signatureOf(abi)}))
    (import "inputs" "memory" (memory 0))
    (func (export "loop") (param $at i32) (param $end i32)
      (loop $next
        (drop (call $run (${abi.input}.load (local.get $at)) ${abi.takesOut ? `(i32.const ${abi.memory.output.start})` : ""}))
        (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 4))) (local.get $end))))))`);
  return (module) => {
    const { loop } = instantiate(driver, {
      subject: instantiateWithRoom(module, PAGE_BYTES),
      inputs: { memory },
    });
    return { slices: slicesOf(loop as Loop, 0, inputs, SLICE_INPUTS), units: inputs.length };
  };
}

/** The harness's loop without its checks. The strings and their bounds lie above the module's own page. */
async function stepTrials(abi: Abi, { text, spans }: ReturnType<typeof workloadBatch>): Promise<MakeTrial> {
  const bounds = Uint32Array.from(spans.flatMap(({ start, end }) => [start, end]));
  const textAt = PAGE_BYTES + bounds.byteLength;
  const fillWindow = Array.from(
    { length: WINDOW_BYTES / 16 },
    (_, n) =>
      `(v128.store (i32.const ${STEP_ABI.memory.input.start + 16 * n}) (v128.load offset=${textAt + 16 * n} (local.get $at)))`,
  );
  const driver = await assembleWat(`(module
    (import "subject" "run" (func $run ${signatureOf(abi)}))
    (import "subject" "memory" (memory 0))
    (func (export "loop") (param $string i32) (param $end i32) (local $at i32)
      (loop $strings
        (local.set $at (i32.load (local.get $string)))
        (loop $steps
          ${fillWindow.join("\n")}
          (call $run (i32.const ${STEP_ABI.memory.input.start}) (i32.const ${abi.memory.output.start}))
          (local.tee $at (i32.add (i32.and (i32.const 255)) (local.get $at)))
          (br_if $steps (i32.lt_u (i32.load offset=4 (local.get $string)))))
        (br_if $strings (i32.lt_u (local.tee $string (i32.add (local.get $string) (i32.const 8))) (local.get $end))))))`);
  const units = spans.reduce((sum, { start, end }) => sum + end - start, 0);
  return (module) => {
    const subject = instantiateWithRoom(module, textAt + text.length);
    const { buffer } = subject.memory as WebAssembly.Memory;
    new Uint32Array(buffer, PAGE_BYTES).set(bounds);
    new Uint8Array(buffer, textAt).set(text);
    const { loop } = instantiate(driver, { subject });
    return { slices: slicesOf(loop as Loop, PAGE_BYTES, bounds, 2 * SLICE_STRINGS), units };
  };
}

/** Trials over the task's whole workload. */
export async function workloadTrials({ definition, modules, abi }: Task): Promise<MakeTrial> {
  const workload = (await kindOf(definition).tools()).drawWorkload({ definition, modules, abi });
  if (definition.kind === "block") throw new Error("The table is not yet timed on block tasks.");
  return definition.kind === "number"
    ? callTrials(abi, splitWorkload(workload).inputs)
    : stepTrials(abi, workloadBatch(workload, paddingOf(definition)));
}

function cpuNanoseconds(): number {
  const { user, system } = process.cpuUsage();
  return 1000 * (user + system);
}

/**
 * Nanoseconds of CPU time a unit, for each trial: the sum of each slice's fastest round. The trials take turns
 * slice by slice, so that a slow spell of the machine falls on all of them alike.
 */
export function timeTrials(trials: readonly Trial[], rounds: number): number[] {
  const fastest = trials.map(({ slices }) => slices.map(() => Infinity));
  const mostSlices = Math.max(...fastest.map(({ length }) => length));
  for (let round = 0; round < rounds; round++) {
    for (let slice = 0; slice < mostSlices; slice++) {
      for (const [index, { slices }] of trials.entries()) {
        if (slice >= slices.length) continue;
        const before = cpuNanoseconds();
        slices[slice]();
        fastest[index][slice] = Math.min(fastest[index][slice], cpuNanoseconds() - before);
      }
    }
  }
  return fastest.map((times, index) => times.reduce((a, b) => a + b) / trials[index].units);
}
