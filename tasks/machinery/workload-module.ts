import { runInNewContext } from "node:vm";
import { messageOf, UsageError } from "../../base/errors.js";
import { type Code, flatten, unsignedLeb } from "../../wasm/assembler.js";
import { ByteReader } from "../../wasm/byte-reader.js";
import { HEADER, SECTION } from "../../wasm/read-module.js";
import { Refusal } from "../../wasm/refusal.js";

/** An honest workload takes a second or so. What it draws is pinned, so this clock can move no score. */
const SECONDS = 20;
/** The most pages of memory (256 MiB), and entries of a table. */
const MAXIMA: Record<number, number> = { [SECTION.memory]: 4096, [SECTION.table]: 2 ** 16 };
const NAME = "workload.ts (frozen/workload.wasm)";

/** Runs `use` on the exports of a task's workload module, whose one import is `random`, in bounded time and memory. */
export function withWorkloadModule<T>(
  bytes: Uint8Array,
  random: () => number,
  use: (exports: WebAssembly.Exports) => T,
  seconds = SECONDS,
): T {
  const work = (): T => {
    const module = new WebAssembly.Module(withMaxima(bytes));
    const imports: WebAssembly.Imports = {};
    for (const entry of WebAssembly.Module.imports(module)) {
      if (entry.name !== "random" || entry.kind !== "function") {
        throw new UsageError(
          `workload.ts imports ${entry.name}. It may declare only: function random(): u32`,
        );
      }
      imports[entry.module] = { random };
    }
    const { exports } = new WebAssembly.Instance(module, imports);
    if (typeof exports.draw !== "function")
      throw new UsageError("workload.ts exports no function draw. Add it.");
    return use(exports);
  };
  try {
    return runInNewContext("work()", { work }, { timeout: seconds * 1000 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") {
      throw new UsageError(`${NAME} is still drawing after ${seconds} s. Look there for an endless loop.`);
    }
    const isOfModule = [WebAssembly.RuntimeError, WebAssembly.CompileError, RangeError, Refusal].some(
      (kind) => error instanceof kind,
    );
    throw isOfModule ? new UsageError(`${NAME} fails (${messageOf(error)}). Mend it.`) : error;
  }
}

/** The module with a maximum on its one memory and its one table, so that neither can grow without end. */
function withMaxima(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const sections: Code[] = [];
  for (const reader = new ByteReader(bytes, HEADER.length); reader.remaining > 0; ) {
    const [id, content] = [reader.byte(), reader.part()];
    const kept = flatten(id in MAXIMA ? bounded(id, content) : [content.take(content.remaining)]);
    sections.push([id, unsignedLeb(kept.length), kept]);
  }
  return flatten([bytes.subarray(0, HEADER.length), sections]);
}

function bounded(id: number, content: ByteReader): Code {
  const count = content.u32();
  if (count === 0) return [0];
  const elementType = id === SECTION.table ? [content.byte()] : [];
  if (count > 1 || content.byte() > 1) throw new RangeError("it may have one plain memory and one table");
  return [1, elementType, 1, unsignedLeb(content.u32()), unsignedLeb(MAXIMA[id])];
}
