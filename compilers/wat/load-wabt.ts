import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { compileFunction } from "node:vm";
import { unsignedLeb } from "../../wasm/assembler.js";
import { ByteReader } from "../../wasm/byte-reader.js";
import { HEADER, SECTION } from "../../wasm/read-module.js";

export type Wabt = Awaited<ReturnType<typeof import("wabt")>>;

/** More than the engine's own stack lets wabt use. Pages that are never touched cost nothing. */
export const STACK_BYTES = 2 ** 27;
export const STACK_POINTER = "stack pointer";
const GLOBAL_EXPORT = 3;

/**
 * wabt's build has a stack of 64 KiB, and does not check it: some 200 nested blocks or operators overwrite its
 * data, and it hangs or gives wrong bytes. So it is loaded with its stack pointer exported, and then moved.
 */
export async function loadWabt(): Promise<Wabt> {
  let stackPointer: WebAssembly.Global | undefined;
  const engine = Object.create(WebAssembly);
  engine.instantiate = async (bytes: Uint8Array, imports: WebAssembly.Imports) => {
    const loaded = await WebAssembly.instantiate(exportingFirstGlobal(bytes), imports);
    stackPointer = loaded.instance.exports[STACK_POINTER] as WebAssembly.Global;
    return loaded;
  };

  const require = createRequire(import.meta.url);
  const filename = require.resolve("wabt");
  const scope = { require, __filename: filename, __dirname: "", WebAssembly: engine };
  const start = compileFunction(
    `${readFileSync(filename, "utf8")}\nreturn WabtModule();`,
    Object.keys(scope),
  );
  const wabt: Wabt & { _malloc(bytes: number): number } = await start(...Object.values(scope));
  const bottom = wabt._malloc(STACK_BYTES);
  if (!bottom || !stackPointer) throw new Error("wabt could not be given its stack.");
  stackPointer.value = (bottom + STACK_BYTES) & ~15;
  return wabt;
}

export function exportingFirstGlobal(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const reader = new ByteReader(bytes, HEADER.length);
  while (reader.byte() !== SECTION.export) reader.part();
  const before = bytes.subarray(0, reader.position);
  const exports = reader.part();
  const content = [
    ...unsignedLeb(exports.u32() + 1),
    ...exports.take(exports.remaining),
    ...[STACK_POINTER.length, ...Buffer.from(STACK_POINTER), GLOBAL_EXPORT, 0],
  ];
  const section = Uint8Array.from([...unsignedLeb(content.length), ...content]);
  return Buffer.concat([before, section, bytes.subarray(reader.position)]);
}
