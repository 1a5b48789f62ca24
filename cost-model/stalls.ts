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

  /** `count` is given code that leaves 1 for a stall, or else 0. Each branch here would slow the engine's compiler. */
  noteLoad(load: Instruction, scope: Scope, count: (stalls: Code) => Code): Code {
    const { width } = load.op;
    const at = this.#marksAt + load.offset;
    const test = width === VECTOR_BYTES ? vectorStalls : scalarStalls;
    return ifWritable(this.writableEnd, load, scope, (address) => count(test(address, at, scope, width)));
  }
}

/** The marks are compared with a count up from the first, or with zeros if the first is zero. */
function vectorStalls(address: Variable, at: number, scope: Scope): Code {
  const first = scope.temporary("first mark", "v128");
  return asm`
    ${address.get} v128.load8_splat ${at} ${first.tee} v128.const ${COUNTING} i8x16.add
    ${first.get} v128.const 0 i8x16.ne v128.and
    ${address.get} v128.load ${at} v128.xor v128.any_true`;
}

/** Some mark is set, and they do not count up from the first. No mark is 1, so none count up from 0. */
function scalarStalls(address: Variable, at: number, scope: Scope, width: number): Code {
  const marks = scope.temporary("marks", "i64");
  const load = { 2: asm`i64.load16_u ${at}`, 4: asm`i64.load32_u ${at}` }[width] ?? asm`i64.load ${at}`;
  const [ones, counting] = [ONES, COUNTING].map((bytes) => BigInt.asUintN(8 * width, bytes));
  return asm`
    ${address.get} ${load} ${marks.tee} i64.const 255 i64.and i64.const ${ones} i64.mul i64.const ${counting} i64.add
    ${marks.get} i64.ne ${marks.get} i64.const 0 i64.ne i32.and`;
}

/**
 * Goes before a load or store, and leaves its operands as they were. It runs before the guards, on any address, so
 * it has its own bound. The offset is moved to the bound, so nothing wraps.
 */
export function ifWritable(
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
