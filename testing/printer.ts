import type { Task } from "../tasks/machinery/task.js";
import { givenOf } from "../tasks/machinery/task.js";
import { floatOfBits } from "../verifiers/numbers/float-bits.js";
import { NUMBER_ABI } from "./rules-1.js";

interface PrinterExports {
  run(input: number, out: number): number;
  memory: WebAssembly.Memory;
}

/** Calls a text task's frozen module directly, with none of the driver and guards that grading uses. */
export function printerOf(task: Task, name: "given" | "oracle"): (inputBits: number) => string {
  const module = new WebAssembly.Module(
    new Uint8Array(name === "given" ? givenOf(task).module : task.modules.oracle),
  );
  const { run, memory } = new WebAssembly.Instance(module).exports as unknown as PrinterExports;
  const page = Buffer.from(memory.buffer);
  const out = NUMBER_ABI.memory.output.start;
  const argument = task.abi.input === "f32" ? floatOfBits : (bits: number) => bits;
  return (bits) => page.toString("latin1", out, out + run(argument(bits), out));
}
