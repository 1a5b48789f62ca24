import { assembleWat, disassemble } from "../../compilers/wat/compile.js";
import type { Task } from "../../tasks/machinery/task.js";
import { givenOf } from "../../tasks/machinery/task.js";
import { CHUNK_INPUTS } from "../../verifiers/numbers/driver.js";

/** A module's text, with the one page that jbench gives it whatever it declares. */
async function withOnePage(module: Uint8Array): Promise<string> {
  const text = await disassemble(module);
  return text.replace(/(\(memory \S+ (?:\(export "[^"]*"\) )?)\d+( \d+)?\)/, "$11)");
}

/**
 * The given, with its input passed through a load of zero. Side by side in one function, two identical
 * programs would share their arithmetic, and the sweep would look faster than it is for a real submission.
 * With `trapOn`, it is wrong on that one integer input.
 */
export async function disguisedGiven(task: Task, trapOn?: number): Promise<Uint8Array> {
  const zero = "i32.const 700 i32.load";
  const disguise =
    task.abi.input === "f32"
      ? `local.get 0 i32.reinterpret_f32 ${zero} i32.xor f32.reinterpret_i32 local.set 0`
      : `local.get 0 ${zero} i32.xor local.set 0`;
  const fault = trapOn === undefined ? "" : `local.get 0 i32.const ${trapOn} i32.eq if unreachable end`;
  const head = /\(func \S+ \(export "run"\).*\n(\s*\(local .*\n)?/;
  const text = await withOnePage(givenOf(task).module);
  if (!head.test(text))
    throw new Error(`The given of ${task.id} has no function that exports itself as run.`);
  return assembleWat(text.replace(head, (found) => `${found}${disguise} ${fault}\n`));
}

/** A loop that calls each of the modules on consecutive inputs, and checks nothing. */
export async function bareLoop(
  task: Task,
  modules: readonly Uint8Array[],
): Promise<(first: number, count: number) => void> {
  const { input, takesOut, returns, memory } = task.abi;
  const instantiate = async (text: string, imports?: WebAssembly.Imports) =>
    new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(await assembleWat(text))), imports)
      .exports;
  const imports: WebAssembly.Imports = {};
  for (const [index, module] of modules.entries())
    imports[index] = await instantiate(await withOnePage(module));

  const type = `(param ${input}${takesOut ? " i32" : ""}) (result ${returns})`;
  const args = `local.get 0 ${input === "f32" ? "f32.reinterpret_i32" : ""} ${takesOut ? `i32.const ${memory.output.start}` : ""}`;
  const { loop } = await instantiate(
    `(module
      ${modules.map((_, index) => `(import "${index}" "run" (func ${type}))`).join("\n")}
      (func (export "loop") (param i32 i32)
        loop
          ${modules.map((_, index) => `${args} call ${index} drop`).join("\n")}
          (br_if 0 (i32.ne (local.tee 0 (i32.add (local.get 0) (i32.const 1))) (local.get 1)))
        end))`,
    imports,
  );
  return (first, count) => {
    for (let at = first; at < first + count; at += CHUNK_INPUTS) {
      (loop as (first: number, end: number) => void)(at, at + CHUNK_INPUTS);
    }
  };
}
