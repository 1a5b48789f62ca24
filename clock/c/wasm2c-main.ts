// wabt's wasm2c, with its usual arguments. It needs a larger stack, for the reason that load-wabt.ts gives.

import { createRequire } from "node:module";
import { exportingFirstGlobal, STACK_BYTES, STACK_POINTER } from "../../compilers/wat/load-wabt.js";
import { PAGE_BYTES } from "../../wasm/limits.js";

const { instantiate } = WebAssembly;
Object.assign(WebAssembly, {
  async instantiate(bytes: Uint8Array, imports: WebAssembly.Imports) {
    const loaded = await instantiate(exportingFirstGlobal(bytes), imports);
    const { exports } = loaded.instance;
    const memory = Object.values(exports).find((each) => each instanceof WebAssembly.Memory);
    if (!memory) throw new Error("wasm2c could not be given its stack.");
    // The heap grows up into the same room, but a module of 32 KiB needs only a few hundredths of it.
    memory.grow((2 * STACK_BYTES) / PAGE_BYTES);
    (exports[STACK_POINTER] as WebAssembly.Global).value = memory.buffer.byteLength;
    return loaded;
  },
});
createRequire(import.meta.url)("wabt/bin/wasm2c");
