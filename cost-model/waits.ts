import type { ByteRange } from "../wasm/abi.js";
import { asm, type Code } from "../wasm/assembler.js";
import { type ModuleBuilder, Scope, type Variable } from "../wasm/module-builder.js";
import { type Operand, traceStack } from "../wasm/operands.js";
import { type Instruction, type Program, type ProgramFunction, reachableFunctions } from "../wasm/program.js";
import { ifWritable } from "./stalls.js";

/** An instruction that can be on a chain: what it adds to the length, and where its count is in a row of counters. */
export interface Link {
  weight: number;
  counterOffset: number;
}

/** One run of an instruction, as offsets of 32-bit words: the length of its chain, the node before it, and its counter. */
const NODE = { length: 0, before: 4, counter: 8 };
const NODE_BYTES = 12;
const SLOT_BYTES = 4;

/** These hand values on unchanged, to a label, a callee or a caller. */
function handsOn({ op }: Instruction): boolean {
  return op.immediate === "block" || /^(else|end|br|br_if|br_table|return|call)$/.test(op.name);
}

export function canBeLink(instruction: Instruction): boolean {
  return !handsOn(instruction) && instruction.op.immediate !== "global";
}

const read = (slot: number): Code => asm`i32.const 0 i32.load ${slot}`;
const write = (slot: number, node: Code): Code => asm`i32.const 0 ${node} i32.store ${slot}`;
const NO_NODE = asm`i32.const 0`;

/**
 * Finds the longest chain of instructions, each feeding the next, that ends in a step's result. A branch is guessed, and
 * feeds nothing unless it flips. Then its condition feeds all that follows.
 *
 * Every value of the program has a slot that holds its node. No function recurses, so each slot has a fixed address. Node 0
 * is the empty chain. Values cross an edge in the `carried` slots: all that leave by one write them, and the instruction
 * at which they arrive reads them.
 */
export class ChainFinder {
  readonly #before = new Map<Instruction, (scope: Scope) => Code>();
  readonly #slots = new Map<Operand | string, number>();
  readonly #conditions = new Map<Instruction, number>();
  readonly #slotsAt: number;
  readonly #nodesAt: number;
  readonly #newest: Variable;
  /** The longest chain among the conditions that have flipped. */
  readonly #flipped: Variable;
  readonly #longer: number;
  readonly #extend: number;

  constructor(
    builder: ModuleBuilder,
    readonly program: Program,
    readonly window: ByteRange,
    readonly links: ReadonlyMap<Instruction, Link>,
  ) {
    const lastNode = NODE_BYTES * program.rules.limits.fuel;
    this.#nodesAt = builder.reserve(lastNode + NODE_BYTES);
    this.#newest = builder.addGlobal("i32");
    this.#flipped = builder.addGlobal("i32");
    this.#longer = this.#addLonger(builder);
    this.#extend = this.#addExtend(builder, lastNode);
    this.#slotsAt = builder.reserve(0);
    const shared = ["stores", "fed", "carried 0", ...program.globals.map((_, index) => `global ${index}`)];
    for (const name of shared) this.#slot(name);
    for (const index of reachableFunctions(program)) this.#follow(index);
    builder.reserve(SLOT_BYTES * this.#slots.size);
  }

  /** Goes at the start of a step. */
  forget(): Code {
    const { globals, functions, entry } = this.program;
    const names = [
      "stores",
      ...globals.map((_, index) => `global ${index}`),
      ...functions[entry].type.params.map((_, index) => `carried ${index}`),
    ];
    return [
      NO_NODE,
      this.#newest.tee,
      this.#flipped.set,
      names.map((name) => write(this.#slot(name), NO_NODE)),
    ];
  }

  before(instruction: Instruction, scope: Scope): Code {
    return this.#before.get(instruction)?.(scope) ?? [];
  }

  /** Goes after `before`, where the branch flips. */
  noteFlip(branch: Instruction): Code {
    const condition = read(this.#conditions.get(branch) as number);
    return asm`${condition} ${this.#flipped.get} call ${this.#longer} ${this.#flipped.set}`;
  }

  /** Goes after a step. `count` is given code that leaves the offset of a counter, for each link of the chain. */
  walk(scope: Scope, count: (counterOffset: Code) => Code): Code {
    const node = scope.temporary("node", "i32");
    return asm`
      ${read(this.#slot("carried 0"))} ${this.#flipped.get} call ${this.#longer} ${node.tee} if loop
        ${count(asm`${node.get} i32.load ${this.#nodesAt + NODE.counter}`)}
        ${node.get} i32.load ${this.#nodesAt + NODE.before} ${node.tee} br_if 0
      end end`;
  }

  #slot(key: Operand | string): number {
    if (!this.#slots.has(key)) this.#slots.set(key, this.#slotsAt + SLOT_BYTES * this.#slots.size);
    return this.#slots.get(key) as number;
  }

  #addLonger(builder: ModuleBuilder): number {
    const scope = new Scope({ params: ["i32", "i32"], results: ["i32"] });
    const nodes = scope.params.map(({ get }) => get);
    const lengths = nodes.map((node) => asm`${node} i32.load ${this.#nodesAt + NODE.length}`);
    return builder.addFunction(scope, asm`${nodes} ${lengths} i32.ge_u select`);
  }

  /** Only a step that is out of fuel asks for more nodes than there are, and its chain is never walked. */
  #addExtend(builder: ModuleBuilder, lastNode: number): number {
    const scope = new Scope({ params: ["i32", "i32", "i32"], results: ["i32"] });
    const [before, weight, counter] = scope.params.map(({ get }) => get);
    const [{ get: node, set }, at] = [this.#newest, this.#nodesAt];
    return builder.addFunction(
      scope,
      asm`
      ${before} ${this.#flipped.get} call ${this.#longer} ${scope.params[0].set}
      ${node} i32.const ${NODE_BYTES} i32.add ${node} ${node} i32.const ${lastNode} i32.lt_u select ${set}
      ${node} ${before} i32.load ${at + NODE.length} ${weight} i32.add i32.store ${at + NODE.length}
      ${node} ${before} i32.store ${at + NODE.before}
      ${node} ${counter} i32.store ${at + NODE.counter}
      ${node}`,
    );
  }

  #follow(functionIndex: number): void {
    const fn: ProgramFunction = this.program.functions[functionIndex];
    const { operands, results } = traceStack(this.program, fn);
    const local = (index: number) => this.#slot(`local ${functionIndex} ${index}`);
    const carried = (index: number) => this.#slot(`carried ${index}`);
    const used = new Set(fn.body.flatMap(({ op, index }) => (op.name === "local.get" ? [index] : [])));
    let arriving: Code = [...used].map((index) =>
      write(local(index), index < fn.type.params.length ? read(carried(index)) : NO_NODE),
    );
    for (const instruction of fn.body) {
      const { op, index } = instruction;
      const [taken, made] = [operands, results].map((values) =>
        (values.get(instruction) ?? []).map((value) => this.#slot(value)),
      );
      this.#conditions.set(instruction, taken[taken.length - 1]);
      const first = arriving;
      let own: (scope: Scope) => Code;
      arriving = [];
      if (handsOn(instruction)) {
        // A branch's condition goes along as a last value, which nothing reads.
        const leaving = taken.map((slot, n) => write(carried(n), read(slot)));
        arriving = made.map((slot, n) => write(slot, read(carried(n))));
        own = () => leaving;
      } else if (op.immediate === "local" || op.immediate === "global") {
        const variable = op.immediate === "local" ? local(index) : this.#slot(`global ${index}`);
        const [node] = taken.length > 0 ? taken : [variable];
        const copies = [...made, ...(taken.length > 0 ? [variable] : [])];
        own = () => copies.map((slot) => write(slot, read(node)));
      } else own = (scope) => this.#compute(instruction, taken, made, scope);
      this.#before.set(instruction, (scope) => [first, own(scope)]);
    }
  }

  #compute(instruction: Instruction, taken: number[], made: number[], scope: Scope): Code {
    const { op, offset } = instruction;
    const [stores, fed] = [this.#slot("stores"), this.#slot("fed")];
    const { dataStart } = this.program.rules.layout;
    const mayReadStores = op.access === "load" && offset < dataStart;
    const [first = NO_NODE, ...others] = [...taken, ...(mayReadStores ? [fed] : [])].map(read);
    const link = this.links.get(instruction);
    const node = [
      first,
      others.map((other) => asm`${other} call ${this.#longer}`),
      link ? asm`i32.const ${link.weight} i32.const ${link.counterOffset} call ${this.#extend}` : [],
    ];
    if (op.access === "store") return write(stores, asm`${read(stores)} ${node} call ${this.#longer}`);
    // A constant's slot is never written, and so holds node 0.
    if (made.length === 0 || (!link && taken.length === 0)) return [];
    const { start, end } = this.window;
    const isNotWindow = (address: Variable) =>
      asm`${address.get} i32.const ${offset - start} i32.add i32.const ${end - start} i32.ge_u`;
    return [
      mayReadStores
        ? [
            write(fed, NO_NODE),
            ifWritable(dataStart, instruction, scope, (address) =>
              write(fed, asm`${read(stores)} ${NO_NODE} ${isNotWindow(address)} select`),
            ),
          ]
        : [],
      write(made[0], node),
    ];
  }
}
