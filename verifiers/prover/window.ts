import type { MemoryRules } from "../../wasm/abi.js";
import type { Program } from "../../wasm/program.js";
import { WINDOW_BYTES } from "../strings/abi.js";
import type { TokenSpec } from "./problems.js";
import { settle } from "./symbolic/cases.js";
import { type Assignment, type Bit, TRUE } from "./symbolic/diagrams.js";
import { type Call, type Execution, execute } from "./symbolic/execute.js";
import type { LazyDiagrams } from "./symbolic/lazy-diagrams.js";
import { all, constant, equal, times, valueOn, type Word } from "./symbolic/words.js";

export const WINDOW_BITS = 8 * WINDOW_BYTES;

/**
 * Which end of the window the diagrams test first. It affects only the work. Forward suits code that picks
 * bytes by what came before them, as a swizzle does. Backward suits loops: a condition on one more byte goes
 * on top of the path's diagram and shares the rest, where forward has to copy it.
 */
export type Direction = "forward" | "backward";

/** Every possible window at once: a variable for each bit. Within a unit, the most significant bit is first. */
export class Window {
  readonly bytes: Word[];
  /** Strings, tokens and offsets are multiples of this many bytes. */
  readonly unit: number;
  readonly padding: Uint8Array;
  readonly memory: MemoryRules;

  constructor(
    readonly d: LazyDiagrams,
    { abi, padding }: Omit<TokenSpec, "spec">,
    private readonly direction: Direction,
  ) {
    const unit = padding.length;
    this.unit = unit;
    this.padding = padding;
    this.memory = abi.memory;
    this.bytes = times(WINDOW_BYTES, (offset) => {
      const start = offset - (offset % unit);
      const first = 8 * (direction === "forward" ? start : WINDOW_BYTES - unit - start);
      return times(8, (bit) => d.variable(first + 8 * (start + unit - offset) - 1 - bit));
    });
  }

  /** Calls a step or a spec with the address of the byte at `offset`. */
  run(
    program: Program,
    offset: number,
    options: Pick<Call, "maxPaths" | "splitsByAddress" | "follows" | "blame" | "within">,
  ): Execution {
    const { d, memory } = this;
    const args = [memory.input.start + offset, memory.output.start].map((arg) => constant(arg, 32));
    const bytes = this.bytes.map((byte) => settle(d, byte, options.within ?? TRUE));
    const input = { address: memory.input.start, bytes };
    return execute(d, { ...options, program, args, rules: memory, input });
  }

  /** What `f` says, said of the bytes `offset` further on. Bytes that leave the window are whatever makes it hold. */
  moved(f: Bit, offset: number): Bit {
    return this.d.shift(f, this.direction === "forward" ? 8 * offset : -8 * offset);
  }

  /** The windows whose first `length` bytes can be continued so that `f` holds. */
  onPrefix(f: Bit, length: number): Bit {
    return this.moved(this.moved(f, WINDOW_BYTES - length), length - WINDOW_BYTES);
  }

  /** The windows that hold these bytes from `offset` on. */
  holding(bytes: Uint8Array, offset = 0): Bit {
    const matches = [...bytes].map((byte, i) => equal(this.d, this.bytes[offset + i], constant(byte, 8)));
    return all(this.d, matches);
  }

  /** The windows of the strings of `length` bytes. */
  paddedFrom(length: number): Bit {
    const rest = Uint8Array.from({ length: WINDOW_BYTES - length }, (_, i) => this.padding[i % this.unit]);
    return this.holding(rest, length);
  }

  /** The windows that are padding outside the bytes [start, end). */
  paddedAround(start: number, end: number): Bit {
    return this.d.and(this.onPrefix(this.paddedFrom(0), start), this.paddedFrom(end));
  }

  contentOn(input: Assignment): Uint8Array {
    return Uint8Array.from(this.bytes, (byte) => valueOn(this.d, byte, input));
  }
}
