import { strict as assert } from "node:assert";
import type { Abi, MemoryRules } from "../../wasm/abi.js";
import type { Program } from "../../wasm/program.js";
import { MORE_LEFT, unitOf, WINDOW_BYTES } from "../strings/abi.js";
import type { TokenSpec } from "./problems.js";
import { settle } from "./symbolic/cases.js";
import { numberIn } from "./symbolic/counts.js";
import { type Assignment, type Bit, FALSE, not, TRUE } from "./symbolic/diagrams.js";
import { type Call, type Execution, execute } from "./symbolic/execute.js";
import type { LazyDiagrams } from "./symbolic/lazy-diagrams.js";
import { sumOf } from "./symbolic/sums.js";
import { all, any, constant, equal, times, valueOn, type Word } from "./symbolic/words.js";

export const variablesOf = ({ takesLeft }: Abi): number => (takesLeft ? 9 : 8) * WINDOW_BYTES;

/**
 * Which end of the window the diagrams test first. It affects only the work. Forward suits code that picks
 * bytes by what came before them, as a swizzle does. Backward suits loops: a condition on one more byte goes
 * on top of the path's diagram and shares the rest, where forward has to copy it.
 */
export type Direction = "forward" | "backward";

/**
 * Every possible window at once: a variable for each bit. Within a unit, the most significant bit is first.
 *
 * Where a step is told `left`, each byte has a ninth variable, its mark. The string ends with the first marked byte,
 * or goes on if there is none, so the marks give every `left` from 1 to 65 beside any bytes. Whether the string ends
 * within a token is then as local as the token's bytes, and the 65 cases share their diagrams.
 */
export class Window {
  readonly bytes: Word[];
  /** Strings, tokens and offsets are multiples of this many bytes. */
  readonly unit: number;
  readonly padding?: Uint8Array;
  readonly memory: MemoryRules;
  /** Empty if there is padding. */
  private readonly marks: Bit[];
  private readonly bitsAByte: number;
  private readonly left?: Word;

  constructor(
    readonly d: LazyDiagrams,
    { abi, padding }: Omit<TokenSpec, "spec">,
    readonly direction: Direction,
  ) {
    assert(!padding === Boolean(abi.takesLeft), "A string's end is either padded or told.");
    assert(
      d.variables === variablesOf(abi),
      "A shift must drop exactly the variables that leave the window.",
    );
    const unit = unitOf(padding);
    this.unit = unit;
    this.padding = padding;
    this.memory = abi.memory;
    this.bitsAByte = d.variables / WINDOW_BYTES;
    const firstOf = (start: number) =>
      this.bitsAByte * (direction === "forward" ? start : WINDOW_BYTES - unit - start);
    this.bytes = times(WINDOW_BYTES, (offset) => {
      const start = offset - (offset % unit);
      return times(8, (bit) => d.variable(firstOf(start) + 8 * (start + unit - offset) - 1 - bit));
    });
    this.marks = padding ? [] : times(WINDOW_BYTES, (offset) => d.variable(firstOf(offset) + 8));
    if (!padding) {
      const left = this.marks.reduceRight(
        (later, mark, offset) => d.ite(mark, d.leaf(offset + 1), later),
        d.leaf(MORE_LEFT),
      );
      this.left = d.counting(sumOf(d, left), 32);
    }
  }

  /** Calls a step or a spec with the address of the byte at `offset`, which is 0 unless there is padding. */
  run(
    program: Program,
    offset: number,
    options: Pick<
      Call,
      "maxPaths" | "splitsByAddress" | "turnsByBit" | "follows" | "anyOf" | "blame" | "within"
    >,
  ): Execution {
    const { d, memory, left } = this;
    const args = [memory.input.start + offset, memory.output.start].map((arg) => constant(arg, 32));
    if (left) args.push(d.counting(sumOf(d, numberIn(d, left, options.within ?? TRUE)), 32));
    const bytes = this.bytes.map((byte) => settle(d, byte, options.within ?? TRUE));
    const input = { address: memory.input.start, bytes };
    return execute(d, { ...options, program, args, rules: memory, input });
  }

  /** Forward only: the variables before this one are those of the bytes before `offset`. */
  firstVariableAt(offset: number): number {
    assert(this.direction === "forward" && offset % this.unit === 0);
    return this.bitsAByte * offset;
  }

  /** The windows whose string ends at `offset`, if it has not ended before. None if there is padding. */
  endsAt(offset: number): Bit {
    return this.marks[offset - 1] ?? FALSE;
  }

  /** The windows whose string ends within the first `length` bytes, or with them. None if there is padding. */
  endsBy(length: number): Bit {
    return any(this.d, this.marks.slice(0, length));
  }

  /** What `f` says, said of the bytes `offset` further on. Bytes that leave the window are whatever makes it hold. */
  moved(f: Bit, offset: number): Bit {
    return this.d.shift(f, this.bitsAByte * (this.direction === "forward" ? offset : -offset));
  }

  /** The windows whose first `length` bytes can be continued so that `f` holds. */
  onPrefix(f: Bit, length: number): Bit {
    return this.moved(this.moved(f, WINDOW_BYTES - length), length - WINDOW_BYTES);
  }

  /** The windows that hold these bytes from `offset` on, none of them marked. */
  holding(bytes: Uint8Array, offset = 0): Bit {
    const matches = [...bytes].map((byte, i) => equal(this.d, this.bytes[offset + i], constant(byte, 8)));
    return all(this.d, [...matches, ...this.marks.slice(offset, offset + bytes.length).map(not)]);
  }

  /** The windows of the strings of `length` bytes. Without padding, 65 stands for all longer ones too. */
  ofLength(length: number): Bit {
    const { d, left, padding } = this;
    return padding ? this.filledFrom(padding, length) : equal(d, left as Word, constant(length, 32));
  }

  /** The windows that repeat `filler` outside the bytes [start, end). */
  filledAround(filler: Uint8Array, start: number, end: number): Bit {
    return this.d.and(this.onPrefix(this.filledFrom(filler, 0), start), this.filledFrom(filler, end));
  }

  private filledFrom(filler: Uint8Array, offset: number): Bit {
    return this.holding(Buffer.alloc(WINDOW_BYTES, filler).subarray(offset), offset);
  }

  /** The one window of an input, with its `left`. */
  only(input: Assignment): Bit {
    return this.d.alike(input, [...Array(this.d.variables).keys()]);
  }

  /** Undefined if there is padding. */
  leftOn(input: Assignment): number | undefined {
    return this.left && valueOn(this.d, this.left, input);
  }

  contentOn(input: Assignment): Uint8Array {
    return Uint8Array.from(this.bytes, (byte) => valueOn(this.d, byte, input));
  }
}
