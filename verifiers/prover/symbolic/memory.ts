import type { ByteRange, MemoryRules } from "../../../wasm/abi.js";
import { PAGE_BYTES } from "../../../wasm/limits.js";
import type { Instruction, Program } from "../../../wasm/program.js";
import type { Fault } from "../problems.js";
import { casesOf, settle } from "./cases.js";
import { type Bit, type Numeric, not, TRUE } from "./diagrams.js";
import { forbid } from "./failure.js";
import type { LazyDiagrams } from "./lazy-diagrams.js";
import { numericOf, valuesOf, where } from "./numerics.js";
import { any, concat, constant, select, split, times, type Word } from "./words.js";

/** One byte that was stored on the inputs `when`. */
export interface Write {
  when: Bit;
  byte: Word;
  /** Null for what memory held at the start. */
  by: Instruction | null;
}

/** One store instruction, as it ran on the inputs `when`. */
export interface Store {
  by: Instruction;
  when: Bit;
  /** The operand, without the instruction's offset. */
  base: Word;
  /** Where its bytes start. It means nothing outside `when`. */
  address: Numeric;
  bytes: Word[];
}

/** The input's bytes, which lie in memory from `address` on. */
export interface InputBytes {
  address: number;
  bytes: readonly Word[];
}

const ADDRESS_BITS = Math.log2(PAGE_BYTES);
const BYTES = times(256, (value) => constant(value, 8));
const NODES_A_WRITE = 8;

const touches = (range: ByteRange, start: number, width: number) =>
  start < range.end && start + width > range.start;
const contains = (range: ByteRange, start: number, width: number) =>
  start >= range.start && start + width <= range.end;

/**
 * One log of writes, shared by all paths. Invariant: an input is on one path at a time, so the writes whose
 * `when` holds for it are the ones that it has executed, in their order. Paths can therefore split and merge
 * without touching memory.
 */
export class Memory {
  readonly dataStart: number;
  /** Oldest first. They are sorted into the log, byte by byte, only once that is read. */
  readonly stores: Store[] = [];
  private logged = 0;
  private readonly image = new Uint8Array(PAGE_BYTES);
  private readonly log = new Map<number, Write[]>();
  private readonly lookUps = new Map<string, Word>();
  private readonly writable: readonly ByteRange[];

  constructor(
    private readonly d: LazyDiagrams,
    program: Program,
    private readonly rules: MemoryRules,
    private readonly input?: InputBytes,
  ) {
    for (const { address, bytes } of program.data) this.image.set(bytes, address);
    this.dataStart = program.rules.layout.dataStart;
    this.writable = [rules.scratch, rules.output];
  }

  /** Oldest first, starting with the byte's first content, which is there on every input. */
  writesAt(address: number): Write[] {
    this.logStores();
    return this.entry(address);
  }

  private entry(address: number): Write[] {
    let writes = this.log.get(address);
    if (!writes) {
      writes = [{ when: TRUE, byte: this.initial(address), by: null }];
      this.log.set(address, writes);
    }
    return writes;
  }

  /** The byte at a known address, on the inputs `within`. */
  byteAt(address: number, within: Bit): Word {
    const { d } = this;
    if (this.writable.some((range) => touches(range, address, 1))) this.logStores();
    const writes = this.log.get(address);
    if (!writes) return this.initial(address);
    const oldest = writes.findLastIndex(({ when }) => !d.intersects(within, not(when)));
    d.charge(writes.length - oldest);
    let { byte } = writes[oldest];
    for (const write of writes.slice(oldest + 1)) {
      if (d.intersects(within, write.when))
        byte = select(d, d.restrict(write.when, within), write.byte, byte);
    }
    return byte;
  }

  load({ op: { width }, offset }: Instruction, base: Word, within: Bit): Word {
    const { d } = this;
    const settled = this.withinPage(base, within, "trap");
    const key = `${width} ${offset} ${settled}`;
    const known = this.lookUps.get(key);
    if (known) return known;

    const address = numericOf(d, settled);
    const bytesAt = new Map<number, Word[]>();
    let sameOnEveryPath = true;
    for (const value of valuesOf(d, address)) {
      const start = value + offset;
      const fault = this.faultOfLoad(start, width);
      if (fault || this.writable.some((range) => touches(range, start, width))) sameOnEveryPath = false;
      if (!fault)
        bytesAt.set(
          value,
          times(width, (i) => this.byteAt(start + i, within)),
        );
    }
    if (!sameOnEveryPath) {
      for (const fault of ["trap", "load"] as const)
        forbid(
          d,
          fault,
          within,
          where(d, address, (value) => this.faultOfLoad(value + offset, width) === fault),
        );
    }
    // No input of this path has any other address, so any bytes will do there.
    const [anyBytes] = bytesAt.values();
    d.charge(bytesAt.size * width);
    const bits = concat(
      times(width, (i) => d.picked(address, (value) => (bytesAt.get(value) ?? anyBytes)[i])),
    );
    if (sameOnEveryPath) {
      d.charge(0, 8 + 4 * width);
      this.lookUps.set(key, bits);
    }
    return bits;
  }

  /** Gives the bytes of the output that all the inputs store to, a bit for each. */
  store(by: Instruction, operand: Word, bits: Word, within: Bit): bigint {
    const { d } = this;
    const bytes = split(bits, 8);
    const base = this.withinPage(operand, within, "store");
    const operands = d.restrict(numericOf(d, base), within);
    const isAllowed = (value: number) =>
      this.writable.some((range) => contains(range, value + by.offset, bytes.length));
    forbid(d, "store", within, not(where(d, operands, isAllowed)));
    const address = d.mapLeaves(operands, (value) => d.leaf(isAllowed(value) ? value + by.offset : 0));
    d.charge(bytes.length, NODES_A_WRITE * bytes.length);
    this.stores.push({ by, when: within, base, address, bytes });
    const ones = (1n << BigInt(bytes.length)) - 1n;
    return valuesOf(d, address).reduce(
      (filled, start) => filled & (ones << BigInt(start - this.rules.output.start)),
      -1n,
    );
  }

  private logStores(): void {
    for (; this.logged < this.stores.length; this.logged++) {
      const { by, base, bytes, when: within } = this.stores[this.logged];
      for (const { value, when } of casesOf(this.d, base, within)) {
        this.d.charge(bytes.length, when === within ? 0 : NODES_A_WRITE * bytes.length);
        for (const [i, byte] of bytes.entries()) this.entry(value + by.offset + i).push({ when, byte, by });
      }
    }
  }

  private initial(address: number): Word {
    const { input } = this;
    const isInput = input && address >= input.address && address < input.address + input.bytes.length;
    return isInput ? input.bytes[address - input.address] : BYTES[this.image[address]];
  }

  /** The offset is added without wrapping, so an address that is past the page stays there. */
  private withinPage(base: Word, within: Bit, fault: Fault): Word {
    forbid(this.d, fault, within, any(this.d, base.slice(ADDRESS_BITS)));
    return settle(this.d, base.slice(0, ADDRESS_BITS), within);
  }

  private faultOfLoad(start: number, width: number): Fault | null {
    if (start + width > PAGE_BYTES) return "trap";
    return this.rules.unreadable.some((range) => touches(range, start, width)) ? "load" : null;
  }
}
