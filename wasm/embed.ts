import { strict as assert } from "node:assert";
import type { Abi } from "./abi.js";
import { asm, type Code, encode } from "./assembler.js";
import { faultRaiser } from "./fault.js";
import { FuelGuard, fuelBound } from "./fuel.js";
import { oracleLimits } from "./limits.js";
import { engineLocalsOf, type Locals, localsToEvict, placeLocals } from "./locals.js";
import { MemoryGuard } from "./memory-guard.js";
import { type ModuleBuilder, Scope, type Variable } from "./module-builder.js";
import { canonicalise, computesNan, visibleNans } from "./nan.js";
import { opcodeNamed, type ValueType } from "./opcodes.js";
import type { Page } from "./page.js";
import type { Probe } from "./probe.js";
import { type Instruction, type Program, type ProgramFunction, reachableFunctions } from "./program.js";
import { fuelOf, repeatingLoops } from "./segments.js";

/**
 * `plain` applies every guard everywhere and is the reference. `fast` inlines `run`, and leaves out the
 * guards and resets that provably change no verdict.
 */
export type Mode = "plain" | "fast";

export interface EmbedOptions {
  abi: Abi;
  mode: Mode;
  page: Page;
  /** Puts the input into the page, once that has been reset. */
  placeInput?: Code;
  /** Gives the third argument, if the ABI has one. */
  left?: Code;
  probe?: Probe;
  /** Where a failed guard leaves its cause, for `takeFault`. */
  faultRecord?: number;
}

export interface EmbeddedCall {
  /** Must run before the first call, and again after a trap. */
  setUp: Code;
  /** Calls `run` from the initial state, and leaves the result's bits as an i32 (0 for none). It traps on any fault. */
  call: Code;
}

/** Copies a program into a module with its guards, to be called from one place in the function of `scope`. */
export function embed(
  builder: ModuleBuilder,
  scope: Scope,
  program: Program,
  inputBits: Code,
  options: EmbedOptions,
): EmbeddedCall {
  return new Embedding(builder, scope, program, options).callWith(inputBits);
}

export function fuelLimit({ rules }: Abi, { journal }: Page): number {
  return (journal ? oracleLimits(rules) : rules.limits).fuel;
}

const MAX_OFFSET = 2 ** 32 - 1;

/** Few, since every local adds to the work on every edge. */
const GLOBALS_IN_LOCALS = 4;

class Embedding {
  readonly #fast: boolean;
  readonly #engineLocals: number;
  readonly #idle: ReadonlySet<number>;
  readonly #memory: MemoryGuard;
  readonly #fuel?: FuelGuard;
  /** The globals that the program sets. The others are constants. */
  readonly #globals = new Map<number, Variable>();
  readonly #functionIndices = new Map<number, number>();

  constructor(
    readonly builder: ModuleBuilder,
    readonly scope: Scope,
    readonly program: Program,
    readonly options: EmbedOptions,
  ) {
    const { abi, page } = options;
    assert(program.rules.version === abi.rules.version, "The program was admitted under other rules.");
    this.#fast = options.mode === "fast";
    this.#engineLocals = engineLocalsOf(program);
    const reachable = reachableFunctions(program);
    this.#idle = new Set(
      this.#fast ? reachable.filter((index) => fuelOf(program.functions[index].body) === 0) : [],
    );
    // The engine keeps locals in registers, but only globals are shared with callees.
    const variable = (type: ValueType) =>
      this.#fast && reachable.length === 1 ? scope.local(type) : builder.addGlobal(type);

    const raise = faultRaiser(options.faultRecord);
    const written = this.#fast ? variable("i32") : undefined;
    this.#memory = new MemoryGuard(abi, page, raise, written);
    if (!this.#fast || fuelBound(program) > fuelLimit(abi, page)) {
      this.#fuel = new FuelGuard(variable("i32"), fuelLimit(abi, page), raise);
    }
    const sets = reachable
      .flatMap((fn) => program.functions[fn].body)
      .filter(({ op }) => op.name === "global.set");
    for (const index of new Set(sets.map((each) => each.index))) {
      const { type } = program.globals[index];
      this.#globals.set(
        index,
        this.#globals.size < GLOBALS_IN_LOCALS ? variable(type) : builder.addGlobal(type),
      );
    }
    for (const base of page.journal ? [page.base, page.journal.originalAt] : [page.base]) {
      for (const { address, bytes } of program.data) builder.addData(base + address, bytes);
    }
    for (const index of reachable) {
      if (this.#fast && index === program.entry) continue;
      const fn = program.functions[index];
      const own = new Scope(fn.type);
      this.#functionIndices.set(index, builder.addFunction(own, this.#inline(fn, own, own.params)));
    }
  }

  callWith(inputBits: Code): EmbeddedCall {
    const { program, scope } = this;
    const { abi, left } = this.options;
    const args = [abi.input === "f32" ? asm`${inputBits} f32.reinterpret_i32` : inputBits];
    if (abi.takesOut) args.push(asm`i32.const ${abi.memory.output.start}`);
    if (abi.takesLeft) {
      assert(left, "This ABI has a third argument.");
      args.push(left);
    }

    let run: Code;
    if (this.#fast) {
      const entry = program.functions[program.entry];
      const params = entry.type.params.map((type) => scope.local(type));
      run = [params.map((param, n) => [args[n], param.set]), this.#inline(entry, scope, params)];
    } else run = asm`${args} call ${this.#functionIndices.get(program.entry) as number}`;

    const call = [
      [...this.#globals].map(([index, global]) => [program.globals[index].initial.bytes, global.set]),
      this.#memory.beforeCall(scope),
      this.options.placeInput ?? [],
      this.#fuel?.fill() ?? [],
      run,
      abi.returns === "f32" ? asm`i32.reinterpret_f32` : abi.returns ? [] : asm`i32.const 0`,
      this.#fuel?.check() ?? [],
      this.#memory.afterCall(scope),
      this.options.probe?.afterCall?.(scope) ?? [],
    ];
    return { setUp: this.#memory.setUp(), call };
  }

  /** A function's body as one block, which takes the place of the function's own label. */
  #inline(fn: ProgramFunction, scope: Scope, params: readonly Variable[]): Code {
    const isCalled = fn !== this.program.functions[this.program.entry];
    // An oracle is the task's own, and its fuel bounds no screen anyway.
    const evicted = this.options.page.journal
      ? new Set<number>()
      : localsToEvict(fn, this.#engineLocals, isCalled);
    const { variables: locals, enter } = placeLocals(this.builder, scope, fn, params, { evicted, isCalled });
    const code: Code[] = [
      enter,
      this.builder.openBlock(opcodeNamed("block"), { params: [], results: fn.type.results }),
    ];
    const charges = this.#fuel?.charges(fn, !this.#fast);
    const visible = this.#fast ? visibleNans(this.program, fn) : undefined;

    // An engine checks for interrupts at the head of each loop, so one that cannot repeat becomes a block.
    const repeating = repeatingLoops(fn);
    let depth = 0;
    for (const instruction of fn.body) {
      const { op } = instruction;
      code.push(
        charges?.get(instruction) ?? [],
        this.options.probe?.before(instruction, scope) ?? [],
        op.access ? this.#memory.check(instruction, scope) : [],
        op.name === "return"
          ? asm`br ${depth}`
          : this.#relocate(
              op.name === "loop" && !repeating.has(instruction)
                ? { ...instruction, op: opcodeNamed("block") }
                : instruction,
              locals,
            ),
      );
      if (visible ? visible.has(instruction) : computesNan(op)) code.push(canonicalise(op, scope));
      if (op.immediate === "block") depth++;
      if (op.name === "end") depth--;
    }
    return code;
  }

  #relocate({ op, index, offset, type, bytes }: Instruction, locals: Locals["variables"]): Code {
    const use = op.name.slice(-3) as keyof Variable;
    switch (op.immediate) {
      case "local":
        return (locals.get(index) as Variable)[use];
      case "global":
        return this.#globals.get(index)?.[use] ?? [this.program.globals[index].initial.bytes];
      case "function": {
        // A function that uses no fuel does nothing and returns nothing, so only its arguments are left to drop.
        const callee = this.program.functions[index];
        if (this.#idle.has(index)) return callee.type.params.map(() => asm`drop`);
        return encode(op, this.#functionIndices.get(index));
      }
      case "block":
        return this.builder.openBlock(op, type);
      // An offset too large to move is out of bounds both before and after.
      case "memory":
      case "memory-lane":
        return encode(op, Math.min(this.options.page.base + offset, MAX_OFFSET), index);
      default:
        return [bytes];
    }
  }
}
