import { asm, type Code } from "./assembler.js";
import { PAGE_BYTES } from "./limits.js";
import type { ModuleBuilder, Scope, Variable } from "./module-builder.js";
import { VECTOR_BYTES } from "./written-granules.js";

/** Where a program's 64 KiB lie in a module that may hold others. */
export interface Page {
  base: number;
  /** The engine confines the program of the last page. Any other has each access checked. */
  isLast: boolean;
  /** Only an oracle's page has one. It may then store anywhere in it. */
  journal?: Journal;
}

export function lastPage(builder: ModuleBuilder): Page {
  return { base: builder.reserveLastPage(), isLast: true };
}

export function innerPage(builder: ModuleBuilder, { forOracle }: { forOracle: boolean }): Page {
  const base = builder.reserve(PAGE_BYTES + VECTOR_BYTES);
  return { base, isLast: false, journal: forOracle ? new Journal(builder, base) : undefined };
}

const LINE_BITS = 6;
const LINES = PAGE_BYTES >> LINE_BITS;

/** Lists the lines of a page in which stores began, to put them back. So no call can depend on an earlier one. */
export class Journal {
  /** The page as every call must find it. */
  readonly originalAt: number;
  readonly #isListedAt: number;
  readonly #listAt: number;
  /** A global, so that the list outlasts a trap. */
  readonly #listBytes: Variable;

  constructor(
    builder: ModuleBuilder,
    readonly base: number,
  ) {
    this.originalAt = builder.reserve(PAGE_BYTES + VECTOR_BYTES);
    this.#isListedAt = builder.reserve(LINES);
    this.#listAt = builder.reserve(2 * LINES);
    this.#listBytes = builder.addGlobal("i32");
  }

  /** The store must lie in the page. */
  note(address: Variable, offset: number, scope: Scope): Code {
    const [line, listBytes] = [scope.temporary("line", "i32"), this.#listBytes];
    return asm`
      ${address.get} i32.const ${offset} i32.add i32.const ${LINE_BITS} i32.shr_u ${line.tee}
      i32.load8_u ${this.#isListedAt} i32.eqz if
        ${line.get} i32.const 1 i32.store8 ${this.#isListedAt}
        ${listBytes.get} ${line.get} i32.store16 ${this.#listAt}
        ${listBytes.get} i32.const 2 i32.add ${listBytes.set}
      end`;
  }

  /** A store reaches at most one vector past its line. */
  undo(scope: Scope): Code {
    const [at, listBytes] = [scope.temporary("line", "i32"), this.#listBytes];
    const bytes = 2 ** LINE_BITS + VECTOR_BYTES;
    return asm`
      ${listBytes.get} if loop
        ${listBytes.get} i32.const 2 i32.sub ${listBytes.tee} i32.load16_u ${this.#listAt}
        ${at.tee} i32.const 0 i32.store8 ${this.#isListedAt}
        ${at.get} i32.const ${LINE_BITS} i32.shl ${at.set}
        ${copyCode(bytes, [at.get, this.originalAt], [at.get, this.base])}
        ${listBytes.get} br_if 0
      end end`;
  }
}

/** Copies whole vectors, enough for `bytes`, from the address that `from` leaves to that of `to`, plus offsets. */
export function copyCode(bytes: number, from: [Code, number], to: [Code, number]): Code {
  return Array.from(
    { length: Math.ceil(bytes / VECTOR_BYTES) },
    (_, n) =>
      asm`${to[0]} ${from[0]} v128.load ${from[1] + VECTOR_BYTES * n} v128.store ${to[1] + VECTOR_BYTES * n}`,
  );
}
