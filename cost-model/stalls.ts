import { asm, type Code } from "../wasm/assembler.js";
import type { ModuleBuilder, Scope, Variable } from "../wasm/module-builder.js";
import type { Instruction } from "../wasm/program.js";
import { VECTOR_BYTES, WrittenGranules } from "../wasm/written-granules.js";

/** The bytes 0 to 15, and the byte 1 sixteen times. */
const COUNTING = 0x0f0e0d0c0b0a09080706050403020100n;
const ONES = 0x01010101010101010101010101010101n;

/** One byte always comes from one place, and data is never stored to. */
export function canStall({ op, offset }: Instruction, writableEnd: number): boolean {
  return op.access === "load" && op.width > 1 && offset < writableEnd;
}

/**
 * Finds the loads that read a byte stored in this call, but do not take all their bytes from one store.
 *
 * Every writable byte has a mark: 0 if this call has not stored to it, or else twice the width of its last store
 * plus its place in that store. So marks lie in 2, 4..5, 8..11, 16..23 and 32..47, with gaps between. Invariant: two
 * neighbours have consecutive marks only if one store wrote both, since two stores of the same width and start
 * would have covered each other. A load is served by one store exactly if its marks count up.
 */
export class StallDetector {
  readonly #marksAt: number;
  readonly #marked: WrittenGranules;

  constructor(
    builder: ModuleBuilder,
    readonly writableEnd: number,
  ) {
    this.#marksAt = builder.reserve(writableEnd + VECTOR_BYTES);
    this.#marked = new WrittenGranules(builder.addGlobal("i32"), writableEnd);
  }

  /** Goes at the start of a call. */
  forgetStores(scope: Scope): Code {
    return this.#marked.clear(this.#marksAt, scope);
  }

  noteStore(store: Instruction, scope: Scope): Code {
    const { width } = store.op;
    const marks = COUNTING + ONES * BigInt(2 * width);
    const write = (at: number): Code => {
      if (width === 1) return asm`i32.const ${marks} i32.store8 ${at}`;
      if (width === 2) return asm`i32.const ${marks} i32.store16 ${at}`;
      if (width === 4) return asm`i32.const ${marks} i32.store ${at}`;
      if (width === 8) return asm`i64.const ${marks} i64.store ${at}`;
      return asm`v128.const ${marks} v128.store ${at}`;
    };
    return ifWritable(
      this.writableEnd,
      store,
      scope,
      (address) => asm`
      ${address.get} ${write(this.#marksAt + store.offset)}
      ${this.#marked.mark(address, store.offset)}`,
    );
  }

  ifStalled(load: Instruction, scope: Scope, then: Code): Code {
    const [marks, first] = ["marks", "first mark"].map((name) => scope.temporary(name, "v128"));
    const at = this.#marksAt + load.offset;
    // The marks are compared with a count up from the first, or with zeros if the first is zero.
    return ifWritable(
      this.writableEnd,
      load,
      scope,
      (address) => asm`
      ${address.get} v128.load ${at} ${marks.tee} v128.any_true if
        ${address.get} v128.load8_splat ${at} ${first.tee} v128.const ${COUNTING} i8x16.add
        ${first.get} v128.const 0 i8x16.ne v128.and
        ${marks.get} i8x16.ne i8x16.bitmask i32.const ${2 ** load.op.width - 1} i32.and if ${then} end
      end`,
    );
  }
}

/**
 * Goes before a load or store, and leaves its operands as they were. It runs before the guards, on any address, so
 * it has its own bound. The offset is moved to the bound, so nothing wraps.
 */
function ifWritable(
  writableEnd: number,
  { op, offset }: Instruction,
  scope: Scope,
  body: (address: Variable) => Code,
): Code {
  if (offset >= writableEnd) return [];
  const address = scope.temporary("address", "i32");
  const test = asm`${address.tee} ${address.get} i32.const ${writableEnd - offset} i32.lt_u if ${body(address)} end`;
  if (op.params.length === 1) return test;
  const value = scope.temporary("value", op.params[1]);
  return [value.set, test, value.get];
}
