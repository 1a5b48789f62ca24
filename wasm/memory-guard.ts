import { strict as assert } from "node:assert";
import type { Abi, ByteRange } from "./abi.js";
import { asm, type Code } from "./assembler.js";
import type { RaiseFault } from "./fault.js";
import { PAGE_BYTES } from "./limits.js";
import type { Scope, Variable } from "./module-builder.js";
import type { Page } from "./page.js";
import type { Instruction } from "./program.js";
import { VECTOR_BYTES, WrittenGranules } from "./written-granules.js";

/** Enforces the memory rules, and puts the page back as every call must find it. */
export class MemoryGuard {
  readonly #written?: WrittenGranules;

  /** With a `mask`, only the scratch that was written is cleared. */
  constructor(
    readonly abi: Abi,
    readonly page: Page,
    readonly raise: RaiseFault,
    mask?: Variable,
  ) {
    const { scratch, input, output } = abi.memory;
    const { dataStart } = abi.rules.layout;
    this.#written = mask && new WrittenGranules(mask, dataStart);
    const clearedInSteps = this.#written?.granuleBytes ?? VECTOR_BYTES;
    assert(
      scratch.start === 0 && scratch.end % clearedInSteps === 0,
      "Scratch must be whole granules from 0.",
    );
    assert(scratch.end + VECTOR_BYTES <= input.start, "Clearing scratch must not reach the input.");
    assert(input.end <= output.start, "The output must lie above the input.");
    assert(
      [input, output].every(({ start }) => start % VECTOR_BYTES === 0),
      "The buffers must be aligned.",
    );
    assert(output.end <= dataStart, "Writable memory must lie under the data.");
  }

  /** Goes before a load or store, and leaves its operands as they were. */
  check(access: Instruction, scope: Scope): Code {
    const address = scope.temporary("address", "i32");
    const test =
      access.op.access === "store"
        ? this.#checkStore(access, address, scope)
        : this.#checkLoad(access, address);
    if (test.length === 0) return [];
    if (access.op.params.length === 1) return [address.tee, test];
    const value = scope.temporary("value", access.op.params[1]);
    return [value.set, address.tee, test, value.get];
  }

  setUp(): Code {
    return this.page.journal ? [] : this.#clear(this.abi.memory.scratch);
  }

  beforeCall(scope: Scope): Code {
    if (this.page.journal) return this.page.journal.undo(scope);
    return [
      this.#clear(this.abi.memory.output),
      this.#written ? asm`i32.const 0 ${this.#written.mask.set}` : [],
    ];
  }

  afterCall(scope: Scope): Code {
    if (this.page.journal) return [];
    return this.#written?.clear(this.page.base, scope) ?? this.setUp();
  }

  #clear({ start, end }: ByteRange): Code {
    return Array.from(
      { length: Math.ceil((end - start) / VECTOR_BYTES) },
      (_, n) => asm`i32.const 0 v128.const 0 v128.store ${this.page.base + start + n * VECTOR_BYTES}`,
    );
  }

  #checkStore(store: Instruction, address: Variable, scope: Scope): Code {
    const { journal } = this.page;
    if (journal) return [this.#confine(store, address), journal.note(address, store.offset, scope)];
    const { output, scratch } = this.abi.memory;
    const liesIn = ({ start, end }: ByteRange) => startsIn(store, address, start, end - store.op.width);
    return asm`
      ${liesIn(output)} i32.eqz if
        ${liesIn(scratch)} i32.eqz if ${this.raise("store", firstByte(store, address))} end
        ${this.#written?.mark(address, store.offset) ?? []}
      end`;
  }

  #checkLoad(load: Instruction, address: Variable): Code {
    const [first, ...others] = (this.page.journal ? [] : this.abi.memory.unreadable).map(({ start, end }) =>
      startsIn(load, address, start - load.op.width + 1, end - 1),
    );
    const fault = this.raise("load", firstByte(load, address));
    const checks = first ? asm`${first} ${others.map((other) => asm`${other} i32.or`)} if ${fault} end` : [];
    return this.page.isLast ? checks : [...checks, this.#confine(load, address)];
  }

  #confine(access: Instruction, address: Variable): Code {
    const fault = this.raise(access.op.access === "store" ? "store" : "load", firstByte(access, address));
    return asm`${startsIn(access, address, 0, PAGE_BYTES - access.op.width)} i32.eqz if ${fault} end`;
  }
}

/** Whether an access's first byte lies in [first, last]. The offset is moved to the bounds, so nothing wraps. */
function startsIn({ offset }: Instruction, address: Variable, first: number, last: number): Code {
  const [low, high] = [Math.max(first - offset, 0), last - offset];
  if (high < low) return asm`i32.const 0`;
  return asm`${address.get} i32.const ${low} i32.sub i32.const ${high - low} i32.le_u`;
}

function firstByte({ offset }: Instruction, address: Variable): Code {
  return asm`${address.get} i64.extend_i32_u i64.const ${offset} i64.add`;
}
