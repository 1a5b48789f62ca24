import { strict as assert } from "node:assert";
import { asm, type Code } from "./assembler.js";
import type { Scope, Variable } from "./module-builder.js";

export const VECTOR_BYTES = 16;
const MASK_BITS = 32;

/** Remembers where stores began, a bit for each 32nd of the writable memory, so that only that is cleared. */
export class WrittenGranules {
  readonly granuleBytes: number;
  readonly #shift: number;

  constructor(
    readonly mask: Variable,
    writableEnd: number,
  ) {
    this.granuleBytes = writableEnd / MASK_BITS;
    this.#shift = Math.log2(this.granuleBytes);
    assert(
      Number.isInteger(this.#shift) && this.granuleBytes >= VECTOR_BYTES,
      "The data must start at a power of two, from 512 up.",
    );
  }

  /** The store must begin under the writable end: a shift count wraps. */
  mark(address: Variable, offset: number): Code {
    return asm`${this.mask.get} i32.const 1 ${address.get} i32.const ${offset} i32.add
      i32.const ${this.#shift} i32.shr_u i32.shl i32.or ${this.mask.set}`;
  }

  /** Zeroes each marked granule from `base` on, and the vector after it, into which a store can reach. */
  clear(base: number, scope: Scope): Code {
    const [{ mask }, granule] = [this, scope.temporary("address", "i32")];
    const zeroes = Array.from(
      { length: this.granuleBytes / VECTOR_BYTES + 1 },
      (_, n) => asm`${granule.get} v128.const 0 v128.store ${base + n * VECTOR_BYTES}`,
    );
    return asm`
      ${mask.get} if loop
        ${mask.get} i32.ctz i32.const ${this.#shift} i32.shl ${granule.set} ${zeroes}
        ${mask.get} ${mask.get} i32.const 1 i32.sub i32.and ${mask.tee} br_if 0
      end end`;
  }
}
