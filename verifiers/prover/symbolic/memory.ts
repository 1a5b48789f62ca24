import type { ByteRange, MemoryRules } from "../../../wasm/abi.js";
import { PAGE_BYTES } from "../../../wasm/limits.js";
import type { Instruction, Program } from "../../../wasm/program.js";
import type { Fault } from "../problems.js";
import { casesOf, choose, settle } from "./cases.js";
import { type Bit, type Diagrams, not, TRUE } from "./diagrams.js";
import { Failure, forbid } from "./failure.js";
import { any, concat, constant, select, split, times, type Word } from "./words.js";

/** One byte that was stored on the inputs `when`. */
export interface Write {
  when: Bit;
  byte: Word;
  /** Null for what memory held at the start. */
  by: Instruction | null;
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
  private readonly image = new Uint8Array(PAGE_BYTES);
  private readonly log = new Map<number, Write[]>();
  private readonly lookUps = new Map<string, Word>();
  private readonly writable: readonly ByteRange[];

  constructor(
    private readonly d: Diagrams,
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
    const address = this.withinPage(base, within, "trap");
    const key = `${width} ${offset} ${address}`;
    const known = this.lookUps.get(key);
    if (known) return known;

    let sameOnEveryPath = true;
    const bits = choose(this.d, address, ({ value, when }) => {
      const start = value + offset;
      const fault = this.faultOfLoad(start, width);
      if (fault || this.writable.some((range) => touches(range, start, width))) sameOnEveryPath = false;
      if (!fault) return concat(times(width, (i) => this.byteAt(start + i, within)));
      forbid(this.d, fault, within, when);
      return null;
    });
    if (sameOnEveryPath) {
      this.d.charge(0, 8 + 4 * width);
      this.lookUps.set(key, bits);
    }
    return bits;
  }

  /** Gives the bytes of the output that all the inputs store to, a bit for each. */
  store(by: Instruction, base: Word, bits: Word, within: Bit): bigint {
    let filled = -1n;
    const bytes = split(bits, 8);
    for (const { value, when } of casesOf(this.d, this.withinPage(base, within, "store"), within)) {
      const start = value + by.offset;
      if (!this.writable.some((range) => contains(range, start, bytes.length)))
        throw new Failure("store", when);
      this.d.charge(bytes.length, NODES_A_WRITE * bytes.length);
      for (const [i, byte] of bytes.entries()) this.writesAt(start + i).push({ when, byte, by });
      filled &= ((1n << BigInt(bytes.length)) - 1n) << BigInt(start - this.rules.output.start);
    }
    return filled;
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
