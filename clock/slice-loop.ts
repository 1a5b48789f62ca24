import { leftCode, WINDOW_BYTES } from "../verifiers/strings/abi.js";
import type { ByteRange } from "../wasm/abi.js";
import { asm, type Code } from "../wasm/assembler.js";
import { PAGE_BYTES } from "../wasm/limits.js";
import { ModuleBuilder, Scope, type Variable } from "../wasm/module-builder.js";
import type { Program } from "../wasm/program.js";
import { VECTOR_BYTES } from "../wasm/written-granules.js";
import { type Copy, copyProgram } from "./copy-program.js";
import { blockStride, type Workload } from "./workload.js";

/** Where the host puts a slice before it calls `slice(length)`: just above the program's own page. */
export const SLICE_AT = PAGE_BYTES;

export function loopBuilder(program: Program, { slices }: Workload): ModuleBuilder {
  const builder = new ModuleBuilder();
  builder.reserve(SLICE_AT + Math.max(...slices.map(({ bytes }) => bytes.length)));
  for (const { address, bytes } of program.data) builder.addData(address, bytes);
  return builder;
}

export function zeroCode({ start, end }: ByteRange): Code {
  return Array.from(
    { length: Math.ceil((end - start) / VECTOR_BYTES) },
    (_, n) => asm`i32.const 0 v128.const 0 v128.store ${start + n * VECTOR_BYTES}`,
  );
}

export type LoopBody = Pick<Copy, "rewrite" | "canonicalNans"> & { beforeCall: Code };

/**
 * Exports `slice`, which runs the program on each input of a slice and gives the sum of its results. The program is
 * inlined, so there is no call. `body` is told the variable that holds the address of the current input.
 */
export function addSliceLoop(
  builder: ModuleBuilder,
  program: Program,
  { kind, abi }: Workload,
  body: (at: Variable, scope: Scope) => LoopBody,
): void {
  const scope = new Scope({ params: ["i32"], results: ["i32"] });
  const [end] = scope.params;
  const [at, sum, result, stringEnd] = Array.from({ length: 4 }, () => scope.local("i32"));
  const { beforeCall, ...copy } = body(at, scope);
  const argument =
    kind === "string" ? leftCode(asm`${stringEnd.get} ${at.get} i32.sub`) : asm`${at.get} i32.load 0`;
  const call = asm`${beforeCall} ${copyProgram(builder, scope, program, { ...copy, abi, argument })}
    ${result.tee} ${sum.get} i32.add ${sum.set}`;
  const oneInput =
    kind === "string"
      ? asm`
        ${at.get} i32.load 0 ${at.get} i32.const 4 i32.add ${at.tee} i32.add ${stringEnd.set}
        loop
          ${call}
          ${at.get} ${result.get} i32.const 255 i32.and i32.add ${at.tee} ${stringEnd.get} i32.lt_u br_if 0
        end
        ${stringEnd.get} i32.const ${WINDOW_BYTES} i32.add`
      : asm`${call} ${at.get} i32.const ${kind === "block" ? blockStride(abi) : 4} i32.add`;
  const loop = asm`
    i32.const ${SLICE_AT} ${at.tee} ${end.get} i32.add ${end.set}
    loop ${oneInput} ${at.tee} ${end.get} i32.lt_u br_if 0 end
    ${sum.get}`;
  builder.addFunction(scope, loop, "slice");
}

/** Runs every slice on this thread, and gives the module's memory and the sum of all results. */
export function runSlices(module: Uint8Array, { slices }: Workload): { memory: Uint8Array; sum: number } {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(module)));
  const memory = new Uint8Array((exports.memory as WebAssembly.Memory).buffer);
  let sum = 0;
  for (const { bytes } of slices) {
    memory.set(bytes, SLICE_AT);
    sum = (sum + (exports.slice as (length: number) => number)(bytes.length)) | 0;
  }
  return { memory, sum };
}
