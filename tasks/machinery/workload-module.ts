import { messageOf, UsageError } from "../../base/errors.js";

/** Runs `use` on the exports of a task's workload module, whose one import is `random`. */
export function withWorkloadModule<T>(
  bytes: Uint8Array,
  random: () => number,
  use: (exports: WebAssembly.Exports) => T,
): T {
  const module = new WebAssembly.Module(bytes as Uint8Array<ArrayBuffer>);
  const imports: WebAssembly.Imports = {};
  for (const entry of WebAssembly.Module.imports(module)) {
    if (entry.name !== "random" || entry.kind !== "function") {
      throw new UsageError(`workload.ts imports ${entry.name}. It may declare only: function random(): u32`);
    }
    imports[entry.module] = { random };
  }
  try {
    const { exports } = new WebAssembly.Instance(module, imports);
    if (typeof exports.draw !== "function")
      throw new UsageError("workload.ts exports no function draw. Add it.");
    return use(exports);
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    throw new UsageError(`workload.ts traps (${messageOf(error)}). Mend it.`);
  }
}
