import type { ByteRange, MemoryRules } from "../../../wasm/abi.js";
import { PAGE_BYTES } from "../../../wasm/limits.js";
import type { Instruction, Program } from "../../../wasm/program.js";
import type { Fault } from "../problems.js";
import { settle } from "./cases.js";
import { type Bit, type Numeric, not, TRUE } from "./diagrams.js";
import { forbid } from "./failure.js";
import type { LazyDiagrams } from "./lazy-diagrams.js";
import { casesOfNumeric, numericOf, where } from "./numerics.js";
import { onceForAllPlaces } from "./options.js";
import { fixed, minus, plus, type Sum, sumOf, worked } from "./sums.js";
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
  /** Where its bytes start. It means nothing outside `when`. */
  address: Sum;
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
/** How many stores back one may look for another on the same path. */
const LOOK_BACK = 8;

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
  private static made = 0;
  /** Tells its tables from those of another program. */
  private readonly id = Memory.made++;
  private logged = 0;
  private readonly image = new Uint8Array(PAGE_BYTES);
  private readonly log = new Map<number, Write[]>();
  private readonly lookUps = new Map<string, Word>();
  private readonly addresses = new Map<Sum, { within: Bit; address: Numeric }>();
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

  /** A load that can only read constant data, whatever the input. Null for any other. */
  lookUp(by: Instruction, base: Word): Word | null {
    const { d } = this;
    const bits = d.possibleBits(base);
    const least = base.reduce((sum, bit, i) => (bit === TRUE ? sum + 2 ** i : sum), by.offset);
    if (bits.includes(true, ADDRESS_BITS) || least < this.dataStart) return null;
    return onceForAllPlaces(d, `${this.id} load ${by.op.width} ${by.offset}`, base, (word) => {
      const address = numericOf(d, word.slice(0, ADDRESS_BITS));
      const isInPage = (d.valuesOf(address).at(-1) as number) + by.offset + by.op.width <= PAGE_BYTES;
      return isInPage ? this.loadAt(by, address, TRUE) : null;
    });
  }

  load(by: Instruction, base: Word, within: Bit): Word {
    return this.loadAt(by, this.addressOf(base, within, "trap"), within);
  }

  private loadAt({ op: { width }, offset }: Instruction, address: Numeric, within: Bit): Word {
    const { d } = this;
    const key = `${width} ${offset} ${address}`;
    const known = this.lookUps.get(key);
    if (known) return known;

    const bytesAt = new Map<number, Word[]>();
    let sameOnEveryPath = true;
    for (const value of d.valuesOf(address)) {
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
    d.charge(bytesAt.size * width);
    const bits = concat(
      times(width, (i) => d.picked(address, (value) => bytesAt.get(value)?.[i] ?? BYTES[0])),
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
    // An operand is unsigned, so no offset brings a negative count back into the page.
    const isAllowed = ({ least, most }: Sum) =>
      least >= by.offset &&
      this.writable.some((range) => contains(range, least, most - least + bytes.length));
    const count = d.countOf(operand);
    let address = count && plus(count, fixed(by.offset));
    if (address && !isAllowed(address)) address = this.boundedByEarlier(address, within);
    if (!address || !isAllowed(address)) {
      const operands = d.restrict(this.addressOf(operand, within, "store"), within);
      forbid(d, "store", within, not(where(d, operands, (value) => isAllowed(fixed(value + by.offset)))));
      const { least, most, ...found } = plus(sumOf(d, operands), fixed(by.offset));
      address = { ...(address ?? found), least, most };
    }
    d.charge(bytes.length, NODES_A_WRITE * bytes.length);
    this.stores.push({ by, when: within, address, bytes });
    const ones = (1n << BigInt(bytes.length)) - 1n;
    const from = (start: number) => ones << BigInt(start - this.rules.output.start);
    return from(address.least) & from(address.most);
  }

  /** A store mostly lies a little past a recent one, whose bounds are known. Most terms cancel in that distance. */
  private boundedByEarlier(address: Sum, within: Bit): Sum {
    const { d } = this;
    const earlier = this.stores.slice(-LOOK_BACK).findLast(({ when }) => !d.intersects(within, not(when)));
    const distance = earlier && minus(address, earlier.address);
    if (!distance || distance.terms.size >= address.terms.size) return address;
    const { least, most } = sumOf(d, worked(d, distance, within));
    return {
      ...address,
      least: Math.max(address.least, earlier.address.least + least),
      most: Math.min(address.most, earlier.address.most + most),
    };
  }

  private logStores(): void {
    for (; this.logged < this.stores.length; this.logged++) {
      const { by, address, bytes, when: within } = this.stores[this.logged];
      for (const { value, when } of casesOfNumeric(this.d, worked(this.d, address, within), within)) {
        this.d.charge(bytes.length, when === within ? 0 : NODES_A_WRITE * bytes.length);
        for (const [i, byte] of bytes.entries()) this.entry(value + i).push({ when, byte, by });
      }
    }
  }

  private initial(address: number): Word {
    const { input } = this;
    const isInput = input && address >= input.address && address < input.address + input.bytes.length;
    return isInput ? input.bytes[address - input.address] : BYTES[this.image[address]];
  }

  /** The value of an operand, on `within`. The offset is added without wrapping, so one that is past the page stays there. */
  private addressOf(base: Word, within: Bit, fault: Fault): Numeric {
    const { d } = this;
    const count = d.countOf(base);
    if (!count) {
      forbid(d, fault, within, any(d, base.slice(ADDRESS_BITS)));
      return numericOf(d, settle(d, base.slice(0, ADDRESS_BITS), within));
    }
    // Loads at one offset share their diagram, so that their bytes count as moved together.
    const known = this.addresses.get(count);
    if (known && !d.intersects(within, not(known.within))) return known.address;
    const narrowed = worked(d, count, within);
    const address =
      d.valuesOf(narrowed)[0] < 0
        ? d.mapLeaves(narrowed, (value) => d.leaf(value < 0 ? PAGE_BYTES : value))
        : narrowed;
    this.addresses.set(count, { within, address });
    return address;
  }

  private faultOfLoad(start: number, width: number): Fault | null {
    if (start + width > PAGE_BYTES) return "trap";
    return this.rules.unreadable.some((range) => touches(range, start, width)) ? "load" : null;
  }
}
