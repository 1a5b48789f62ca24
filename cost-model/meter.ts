import { strict as assert } from "node:assert";
import type { Rules } from "../rules/rules.js";
import type { ByteRange } from "../wasm/abi.js";
import { asm, type Code } from "../wasm/assembler.js";
import { type ModuleBuilder, Scope, type Variable } from "../wasm/module-builder.js";
import { traceStack } from "../wasm/operands.js";
import type { AttachProbe } from "../wasm/probe.js";
import { type Instruction, type Program, type ProgramFunction, reachableFunctions } from "../wasm/program.js";
import { fuelOf, segmentsOf } from "../wasm/segments.js";
import { canStall, StallDetector } from "./stalls.js";
import { noteSubnormals, slowsOnSubnormals } from "./subnormals.js";
import { weightOf } from "./table.js";
import { ChainFinder, canBeLink, type Link } from "./waits.js";

type Event = "flip" | "stall" | "subnormal";

/** One reason for which one instruction costs something. A program's cost is the sum of price × counts. */
export interface Charge {
  functionIndex: number;
  instruction: Instruction;
  term: "execution" | "wait" | Event;
  price: number;
  /** How often it arose, in each class of the workload. */
  counts: readonly number[];
}

export function totalCost(charges: readonly Charge[]): number {
  return charges.reduce((sum, { price, counts }) => sum + price * counts.reduce((a, b) => a + b, 0), 0);
}

const COUNTER_BYTES = 8;

/** What a branch remembers, as offsets of 32-bit words: its way, its streak, and its last streak in each way. */
const MEMORY = { way: 0, streak: 4, lastStreaks: 4 };
/** Two ways' streaks need the room of one more counter. */
const STREAK_COUNTERS = 1;

/**
 * Fuel bounds the counting only if few segments in a row use none. Past this many, they share a counter. They
 * cost nothing, so only a profile's count of such a `block`, `loop` or `end` can be too low, as it is in a
 * function of nothing else, which is never called.
 */
const FREE_SEGMENTS_COUNTED = 2;

/**
 * Counts exactly what a program executes. Barring a trap, a segment runs whole or not at all, so one counter
 * a segment counts every instruction; after a trap the counts mean nothing, and no score is given.
 * A meter serves one module: pass `attach` as its probe, and its memory to `read` and `reset`.
 */
export class Meter {
  readonly #sites: (Omit<Charge, "counts"> & { counter: number })[] = [];
  readonly #segmentCounters = new Map<Instruction, number>();
  readonly #flipCounters = new Map<Instruction, number>();
  readonly #stallCounters = new Map<Instruction, number>();
  readonly #subnormalCounters = new Map<Instruction, number>();
  readonly #links = new Map<Instruction, Link>();
  readonly #start: Instruction;
  readonly #entries = new Set<Instruction>();
  readonly #classCount: number;
  readonly #writableEnd: number;
  readonly #rules: Rules;
  #counterCount = 0;
  /** A row of counters for each class, and then a row that holds the way that each branch last went. */
  #rowsAt = 0;

  /** Only a string task's step has a `window`, and a wait. */
  constructor(
    readonly program: Program,
    classCount = 1,
    readonly window?: ByteRange,
  ) {
    const { rules } = program;
    this.#rules = rules;
    this.#classCount = classCount;
    this.#writableEnd = rules.layout.dataStart;
    this.#start = program.functions[program.entry].body[0];
    for (const functionIndex of reachableFunctions(program)) {
      const fn = program.functions[functionIndex];
      const branches = branchesOf(program, fn);
      this.#entries.add(fn.body[0]);
      let previous: Instruction | undefined;
      let freeInARow = 0;
      for (const segment of segmentsOf(fn)) {
        freeInARow = fuelOf(segment) === 0 ? freeInARow + 1 : 0;
        const isShared = freeInARow > FREE_SEGMENTS_COUNTED;
        if (!isShared) this.#segmentCounters.set(segment[0], this.#counterCount++);
        const counter = this.#counterCount - 1;
        for (const instruction of segment) {
          const site = { functionIndex, instruction };
          const price = weightOf(rules, instruction, previous);
          assert(!isShared || price === 0, "What uses no fuel must cost nothing.");
          this.#sites.push({ ...site, term: "execution", price, counter });
          previous = instruction;
          const watch = (term: Event, counters: Map<Instruction, number>) => {
            counters.set(instruction, this.#counterCount);
            this.#sites.push({ ...site, term, price: rules.cost[term] ?? 0, counter: this.#counterCount++ });
          };
          if (branches.has(instruction)) {
            watch("flip", this.#flipCounters);
            if (learnsStreaks(rules, instruction)) this.#counterCount += STREAK_COUNTERS;
          }
          if (canStall(instruction, this.#writableEnd)) watch("stall", this.#stallCounters);
          if (rules.cost.subnormal && slowsOnSubnormals(instruction))
            watch("subnormal", this.#subnormalCounters);
          if (window && rules.cost.wait && price > 0 && canBeLink(instruction)) {
            this.#links.set(instruction, {
              weight: price,
              counterOffset: this.#counterCount * COUNTER_BYTES,
            });
            this.#sites.push({
              ...site,
              term: "wait",
              price: rules.cost.wait * price,
              counter: this.#counterCount++,
            });
          }
        }
      }
    }
  }

  readonly attach: AttachProbe = (builder) => {
    const rowBytes = this.#counterCount * COUNTER_BYTES;
    this.#rowsAt = builder.reserve((this.#classCount + 1) * rowBytes);
    const currentRow = builder.addGlobal("i32");
    // Each function copies the row's address to a local, which the engine can keep in a register.
    const rowIn = (scope: Scope) => scope.temporary("row of counters", "i32");
    const count = (counter: number, scope: Scope, by = asm`i64.const 1`) => {
      const [row, offset] = [rowIn(scope), this.#rowsAt + counter * COUNTER_BYTES];
      return asm`${row.get} ${row.get} i64.load ${offset} ${by} i64.add i64.store ${offset}`;
    };

    const chains =
      this.window && this.#links.size > 0
        ? new ChainFinder(builder, this.program, this.window, this.#links)
        : undefined;

    const targets = new Map<Instruction, number>();
    for (const branch of this.#flipCounters.keys()) {
      if (branch.op.name === "br_table") targets.set(branch, addTargetTable(builder, branch));
    }
    const countFlip = (branch: Instruction, counter: number, scope: Scope): Code => {
      const [operand, way, last] = ["operand", "way", "last"].map((name) => scope.temporary(name, "i32"));
      const lastAt = this.#rowsAt + this.#classCount * rowBytes + counter * COUNTER_BYTES;
      const hasRun = asm`${last.get} i32.const 0 i32.ne`;
      const onFlip = (code: Code) => asm`
        ${operand.tee} ${wayOf(branch, operand, targets.get(branch))} ${way.tee}
        i32.const 0 i32.load ${lastAt + MEMORY.way} ${last.tee} i32.ne if
          i32.const 0 ${way.get} i32.store ${lastAt + MEMORY.way} ${code}
        end`;
      const chargeIf = (holds: Code): Code => [
        count(counter, scope, asm`${holds} i64.extend_i32_u`),
        chains ? asm`${holds} if ${chains.noteFlip(branch)} end` : [],
      ];
      if (!learnsStreaks(this.#rules, branch)) return onFlip(chargeIf(hasRun));
      const streak = asm`i32.const 0 i32.load ${lastAt + MEMORY.streak}`;
      const [lastWay, lastStreaksAt] = [asm`${last.get} i32.const 2 i32.shl`, lastAt + MEMORY.lastStreaks];
      // Before the first run the way is 0, which names the streak itself, so that run is no flip.
      const isNews = asm`${streak} ${lastWay} i32.load ${lastStreaksAt} i32.ne`;
      return asm`
        ${onFlip(asm`
          ${chargeIf(isNews)}
          ${lastWay} ${streak} i32.store ${lastStreaksAt}
          i32.const 0 i32.const 0 i32.store ${lastAt + MEMORY.streak}`)}
        i32.const 0 ${streak} i32.const 1 i32.add i32.store ${lastAt + MEMORY.streak}`;
    };

    const detector = this.#stallCounters.size > 0 ? new StallDetector(builder, this.#writableEnd) : undefined;
    // A function, since a loop at each load would slow the engine's compiler.
    const settling = new Scope({ params: [], results: [] });
    const settle =
      detector && this.#rules.cost.stallSettlesStores
        ? builder.addFunction(settling, detector.forgetStores(settling))
        : undefined;
    const countStall = (instruction: Instruction, scope: Scope): Code => {
      if (!detector) return [];
      const counter = this.#stallCounters.get(instruction);
      return [
        instruction === this.#start ? detector.forgetStores(scope) : [],
        instruction.op.access === "store" ? detector.noteStore(instruction, scope) : [],
        counter === undefined
          ? []
          : detector.noteLoad(instruction, scope, (stalls) =>
              settle !== undefined
                ? asm`${stalls} if ${count(counter, scope)} call ${settle} end`
                : count(counter, scope, asm`${stalls} i64.extend_i32_u`),
            ),
      ];
    };

    const countWaits = (scope: Scope): Code => {
      const at = scope.temporary("counter", "i32");
      const countLink = (offset: Code) => asm`
        ${offset} ${currentRow.get} i32.add ${at.tee}
        ${at.get} i64.load ${this.#rowsAt} i64.const 1 i64.add i64.store ${this.#rowsAt}`;
      return chains?.walk(scope, countLink) ?? [];
    };

    return {
      afterCall: countWaits,
      beforeCall: (group) => asm`${group} i32.const ${rowBytes} i32.mul ${currentRow.set}`,
      before: (instruction, scope) => {
        const segment = this.#segmentCounters.get(instruction);
        const flips = this.#flipCounters.get(instruction);
        const subnormals = this.#subnormalCounters.get(instruction);
        return [
          this.#entries.has(instruction) ? [currentRow.get, rowIn(scope).set] : [],
          segment === undefined ? [] : count(segment, scope),
          chains && instruction === this.#start ? chains.forget() : [],
          chains?.before(instruction, scope) ?? [],
          flips === undefined ? [] : countFlip(instruction, flips, scope),
          countStall(instruction, scope),
          subnormals === undefined
            ? []
            : noteSubnormals(instruction, scope, (isSlow) =>
                count(subnormals, scope, asm`${isSlow} i64.extend_i32_u`),
              ),
        ];
      },
    };
  };

  /** Forgets all counts, and that any branch has run. */
  reset(memory: ArrayBuffer): void {
    this.#rows(memory).fill(0n);
  }

  /** In the order of the instructions within each function. Functions that `run` cannot reach are left out. */
  read(memory: ArrayBuffer): Charge[] {
    const rows = this.#rows(memory);
    const countsByCounter = Array.from({ length: this.#counterCount }, (_, counter) =>
      Array.from({ length: this.#classCount }, (_, row) => Number(rows[row * this.#counterCount + counter])),
    );
    return this.#sites.map(({ counter, ...site }) => ({ ...site, counts: countsByCounter[counter] }));
  }

  #rows(memory: ArrayBuffer): BigUint64Array {
    return new BigUint64Array(memory, this.#rowsAt, (this.#classCount + 1) * this.#counterCount);
  }
}

function learnsStreaks({ cost }: Rules, { op }: Instruction): boolean {
  return cost.learnsStreaks === true && op.name !== "br_table";
}

/** The instructions that can flip. */
function branchesOf(program: Program, fn: ProgramFunction): Set<Instruction> {
  const { branches, branchingSelects } = program.rules.cost;
  const { operands } = traceStack(program, fn);
  const isBranchingSelect = (instruction: Instruction) =>
    instruction.op.name === "select" &&
    operands.get(instruction)?.some(({ type }) => type && branchingSelects.includes(type));
  return new Set(fn.body.filter((each) => branches.includes(each.op.name) || isBranchingSelect(each)));
}

/** Each index's label depth plus 1, the default last. Nesting is limited, so they fit in 16 bits. */
function addTargetTable(builder: ModuleBuilder, { labels, index }: Instruction): number {
  const table = Buffer.alloc(2 * (labels.length + 1));
  for (const [entry, depth] of [...labels, index].entries()) table.writeUInt16LE(depth + 1, 2 * entry);
  const address = builder.reserve(table.length);
  builder.addData(address, table);
  return address;
}

/** Which way a branch goes on `operand`, numbered from 1, since 0 means that it has never run. */
function wayOf({ labels }: Instruction, operand: Variable, targetTable: number | undefined): Code {
  if (targetTable === undefined) return asm`${operand.get} i32.eqz i32.const 1 i32.add`;
  const last = asm`i32.const ${labels.length}`;
  return asm`${operand.get} ${last} ${operand.get} ${last} i32.lt_u select
             i32.const 1 i32.shl i32.load16_u ${targetTable}`;
}
