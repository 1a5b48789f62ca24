import type { ByteRange, MemoryRules } from "../../wasm/abi.js";
import { PAGE_BYTES } from "../../wasm/limits.js";
import type { Instruction, Program } from "../../wasm/program.js";
import { casesOf, choose } from "../prover/symbolic/cases.js";
import { FALSE } from "../prover/symbolic/diagrams.js";
import type { Logic } from "../prover/symbolic/logic.js";
import { concat, constant, numberOf, select, split, times, type Word } from "../prover/symbolic/words.js";
import type { Path } from "./paths.js";

const ADDRESS_BITS = Math.log2(PAGE_BYTES);
const BYTES = times(256, (value) => constant(value, 8));

/** `mayFault` says that some address could break a rule. What happens on such an input means nothing. */
export interface Access {
  bits: Word;
  mayFault: boolean;
}

/** Loads and stores at every address that a word can be. What they give or leave depends on that word. */
export class Memory {
  /** Set for each case. */
  input: readonly Word[] = [];
  readonly #image = new Uint8Array(PAGE_BYTES);
  readonly #writable: readonly ByteRange[];
  readonly #unreadable: readonly ByteRange[];
  readonly #dataStart: number;
  /** Loads that can reach only data, which hold for any path that has not stored to it. */
  readonly #lookUps = new Map<string, Access>();

  constructor(
    readonly d: Logic,
    program: Program,
    readonly rules: MemoryRules,
    readonly isOracle: boolean,
  ) {
    for (const { address, bytes } of program.data) this.#image.set(bytes, address);
    this.#writable = isOracle ? [{ start: 0, end: PAGE_BYTES }] : [rules.scratch, rules.output];
    this.#unreadable = isOracle ? [] : rules.unreadable;
    this.#dataStart = program.rules.layout.dataStart;
  }

  readonly initial = (address: number): Word => {
    const { start, end } = this.rules.input;
    return address >= start && address < end ? this.input[address - start] : BYTES[this.#image[address]];
  };

  byteAt({ stored }: Path, address: number): Word {
    return stored.get(address) ?? this.initial(address);
  }

  load(path: Path, { op: { width }, offset }: Instruction, base: Word): Access {
    const isLegal = (start: number) =>
      start + width <= PAGE_BYTES &&
      !this.#unreadable.some((range) => start < range.end && start + width > range.start);
    const bitsAt = (start: number) => concat(times(width, (i) => this.byteAt(path, start + i)));
    const fixed = numberOf(base);
    if (fixed !== null && isLegal(fixed + offset)) return { bits: bitsAt(fixed + offset), mayFault: false };

    let readsOnlyData =
      !this.isOracle || [...path.stored.keys()].every((address) => address < this.#dataStart);
    const key = `${width} ${offset} ${base}`;
    const known = readsOnlyData && this.#lookUps.get(key);
    if (known) return known;
    let mayFault = mayLeavePage(base);
    const bits = choose(this.d, base.slice(0, ADDRESS_BITS), ({ value }) => {
      const start = value + offset;
      readsOnlyData &&= start >= this.#dataStart;
      mayFault ||= !isLegal(start);
      return isLegal(start) ? bitsAt(start) : constant(0, 8 * width);
    });
    if (readsOnlyData) this.#lookUps.set(key, { bits, mayFault });
    return { bits, mayFault };
  }

  store(path: Path, { offset }: Instruction, base: Word, bits: Word): Access {
    const bytes = split(bits, 8);
    let mayFault = mayLeavePage(base);
    for (const { value, when } of casesOf(this.d, base.slice(0, ADDRESS_BITS))) {
      const start = value + offset;
      if (this.#writable.some((range) => start >= range.start && start + bytes.length <= range.end)) {
        this.d.charge(bits.length >> 2);
        for (const [i, byte] of bytes.entries())
          path.stored.set(start + i, select(this.d, when, byte, this.byteAt(path, start + i)));
      } else mayFault = true;
    }
    return { bits, mayFault };
  }
}

/** An offset is added without wrapping, so such an address is past the page. */
export function mayLeavePage(base: Word): boolean {
  return base.slice(ADDRESS_BITS).some((bit) => bit !== FALSE);
}
