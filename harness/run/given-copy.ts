import { sha256 } from "../../base/hash.js";
import { givenOf, type Task } from "../../tasks/machinery/task.js";
import { admit } from "../../wasm/admit.js";
import { type Instruction, type Program, reachableFunctions } from "../../wasm/program.js";

export const GIVEN_COPY = "given-copy";

/** Instructions that only name, group or pass on values, and so change with any retyping. */
const PLUMBING = /^(local\.\w+|nop|drop|block|end|return|call)$/;

function describe({ op, value, offset, index }: Instruction): string {
  return `${op.name} ${value} ${offset} ${op.immediate.endsWith("lane") ? index : ""}`;
}

/** The data as it lies in memory, however it is cut into segments. */
function imageOf({ data }: Program): Uint8Array {
  const image = new Uint8Array(
    data.reduce((end, { address, bytes }) => Math.max(end, address + bytes.length), 0),
  );
  for (const { address, bytes } of data) image.set(bytes, address);
  return image.subarray(0, image.findLastIndex(Boolean) + 1);
}

/** The same for modules with the same data, and the same operations and constants in any order. */
function fingerprint(task: Task, module: Uint8Array): string | undefined {
  const admission = admit(module, task.abi);
  if (!("program" in admission)) return undefined;
  const { program } = admission;
  const code = reachableFunctions(program).flatMap((index) => program.functions[index].body);
  const operations = code.filter(({ op }) => !PLUMBING.test(op.name)).map(describe);
  return sha256(`${operations.sort().join("\n")}\n${sha256(imageOf(program))}`);
}

/** Whether a module is the given, but for names, custom sections, numbering, order and unused functions. */
export function copiesGiven(task: Task, module: Uint8Array): boolean {
  const found = fingerprint(task, module);
  return found !== undefined && found === fingerprint(task, givenOf(task).module);
}

/** `subject` is such as "Submission 3". */
export function givenCopyDetail(subject: string): string {
  return `${subject} has the code and data of the given, which a plain start withholds. It may be a copy from memory.`;
}
