import { loadWabt } from "../compilers/wat/load-wabt.js";
import { unsignedLeb } from "../wasm/assembler.js";
import { HEADER, SECTION } from "../wasm/read-module.js";

const wabt = await loadWabt();

export function section(id: number, content: readonly number[]): number[] {
  return [id, ...unsignedLeb(content.length), ...content];
}

/** A module of one page whose `run`, of type (i32) -> i32, has the given locals and code, valid or not. */
export function moduleWithBody(body: readonly number[]): Uint8Array {
  return Uint8Array.from([
    ...HEADER,
    ...section(SECTION.type, [1, 0x60, 1, 0x7f, 1, 0x7f]),
    ...section(SECTION.function, [1, 0]),
    ...section(SECTION.memory, [1, 0, 1]),
    ...section(SECTION.global, [1, 0x7f, 1, 0x41, 0, 0x0b]),
    ...section(SECTION.export, [1, 3, ...Buffer.from("run"), 0, 0]),
    ...section(SECTION.code, [1, ...unsignedLeb(body.length), ...body]),
  ]);
}

/** What wabt has against a module, or null. Its default features are those of WebAssembly 2.0. */
export function wabtObjection(bytes: Uint8Array, features: Record<string, boolean> = {}): string | null {
  let module: ReturnType<typeof wabt.readWasm> | undefined;
  try {
    module = wabt.readWasm(new Uint8Array(bytes), features);
    (module.validate as (features: object) => void)(features);
    return null;
  } catch (error) {
    return String(error);
  } finally {
    module?.destroy();
  }
}
