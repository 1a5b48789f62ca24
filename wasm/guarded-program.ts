import { strict as assert } from "node:assert";
import type { Abi } from "./abi.js";
import { asm } from "./assembler.js";
import { embed, fuelLimit, type Mode } from "./embed.js";
import { FAULT_RECORD_BYTES, type Fault, takeFault } from "./fault.js";
import { PAGE_BYTES } from "./limits.js";
import { ModuleBuilder, Scope } from "./module-builder.js";
import { copyCode, innerPage, lastPage } from "./page.js";
import type { AttachProbe } from "./probe.js";
import type { DataSegment, Program } from "./program.js";

/** `result` is the returned value's bits, unsigned. */
export type CallOutcome = { result: number } | { fault: Fault };

export interface GuardedOptions {
  mode?: Mode;
  isOracle?: boolean;
  probe?: AttachProbe;
}

/** A program that can be called one input at a time, under all the rules. */
export class GuardedProgram {
  /** The program's own 64 KiB. The caller may read the output here after a call. */
  readonly page: Uint8Array;
  /** What each call finds as its input. */
  readonly input: Uint8Array;
  /** The whole memory, where a probe keeps its counts. */
  readonly memory: ArrayBuffer;
  readonly #call: (inputBits: number, group: number, left: number) => number;
  readonly #faultRecord: number;
  readonly #fuel: number;
  readonly #dataStart: number;
  readonly #originalAt?: number;

  constructor(program: Program, abi: Abi, { mode = "plain", isOracle, probe: attach }: GuardedOptions = {}) {
    const builder = new ModuleBuilder();
    const faultRecord = builder.reserve(FAULT_RECORD_BYTES);
    const inputBytes = abi.memory.input.end - abi.memory.input.start;
    const inputAt = builder.reserve(inputBytes);
    const probe = attach?.(builder);
    const page = isOracle ? innerPage(builder, { forOracle: true }) : lastPage(builder);
    const scope = new Scope({ params: ["i32", "i32", "i32"], results: ["i32"] });
    const [input, group, left] = scope.params;
    const placeInput = copyCode(
      inputBytes,
      [asm`i32.const 0`, inputAt],
      [asm`i32.const 0`, page.base + abi.memory.input.start],
    );
    const options = { abi, mode, page, placeInput, left: left.get, probe, faultRecord };
    const { setUp, call } = embed(builder, scope, program, input.get, options);
    builder.addFunction(scope, asm`${setUp} ${probe?.beforeCall(group.get) ?? []} ${call}`, "call");

    const exports = builder.instantiate<{ call(...args: number[]): number }>();
    this.memory = exports.memory.buffer;
    this.page = new Uint8Array(this.memory, page.base, PAGE_BYTES);
    this.input = new Uint8Array(this.memory, inputAt, inputBytes);
    this.#call = exports.call;
    this.#faultRecord = faultRecord;
    this.#fuel = fuelLimit(abi, page);
    this.#dataStart = abi.rules.layout.dataStart;
    this.#originalAt = page.journal?.originalAt;
  }

  /** Makes an oracle's data, as the last call left it, what later calls start from. Gives a view of that. */
  keepData(): DataSegment {
    assert(this.#originalAt !== undefined, "Only an oracle can store to its data.");
    const address = this.#dataStart;
    const bytes = new Uint8Array(this.memory, this.#originalAt + address, PAGE_BYTES - address);
    bytes.set(this.page.subarray(address));
    return { address, bytes };
  }

  /** `group` is the input's class, for the probe. `left` is passed on if the ABI takes it. */
  call(inputBits: number, group = 0, left = 0): CallOutcome {
    try {
      return { result: this.#call(inputBits, group, left) >>> 0 };
    } catch (error) {
      // Anything else, such as an overflow of the host's stack, is not the program's fault.
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      return { fault: takeFault(this.memory, this.#faultRecord, error, this.#fuel) };
    }
  }
}
