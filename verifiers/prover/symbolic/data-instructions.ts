import type { Instruction } from "../../../wasm/program.js";
import { casesOf, settle } from "./cases.js";
import { eitherOf, onCounts } from "./counts.js";
import { type Assignment, type Bit, FALSE } from "./diagrams.js";
import { forbid, NotModelled } from "./failure.js";
import { divisionTraps } from "./integer-operations.js";
import type { LazyDiagrams } from "./lazy-diagrams.js";
import { type LazyOperation, lazyOperationOf } from "./lazy-operations.js";
import type { AnyOf } from "./loosening.js";
import type { Memory } from "./memory.js";
import { where } from "./numerics.js";
import { loadedValue, storedBits } from "./operations.js";
import { isMovedScalar, mapOptions, optionsOf } from "./options.js";
import { DEAD, narrowed, type Path } from "./paths.js";
import { onUnions } from "./unions.js";
import { constant, isConstant, split, valueOn, type Word } from "./words.js";

/** More than a load from the input, the output or a block of scratch can have. */
const MAX_ADDRESSES = 256;

/** Executes the instructions that leave control alone. */
export class DataInstructions {
  private readonly operations = new Map<Instruction, LazyOperation>();

  constructor(
    private readonly d: LazyDiagrams,
    private readonly memory: Memory,
    private readonly anyOf: AnyOf,
  ) {}

  /** Changes the path in place. Its running function's locals start at the slot `locals`. */
  execute(instruction: Instruction, path: Path, locals: number): void {
    const { d } = this;
    const { op, index } = instruction;
    const { slots } = path;
    const slot = op.immediate === "local" ? locals + index : index;
    d.charge(1);
    switch (op.name) {
      case "nop":
        break;
      case "drop":
        slots.pop();
        break;
      case "local.get":
      case "global.get":
        if (slots[slot] === DEAD) throw new Error("The prover discarded a local that is still read.");
        slots.push(slots[slot]);
        break;
      case "local.set":
      case "global.set":
        slots[slot] = slots.pop() as Word;
        break;
      case "local.tee":
        slots[slot] = slots[slots.length - 1];
        break;
      case "select": {
        const [a, b, condition] = slots.splice(-3);
        d.charge(a.length >> 2);
        slots.push(eitherOf(d, this.anyOf(condition), [a, path.when], [b, path.when]));
        break;
      }
      default:
        this.compute(instruction, path);
    }
  }

  /**
   * Before a load from the input or from scratch at an offset that depends on the input: splits the path by
   * address, if that makes some variable constant. All that the path then loads through it is plain bytes.
   */
  splitByAddress({ op, offset }: Instruction, path: Path): Path[] {
    const { d } = this;
    const { slots } = path;
    const operands = slots.length - op.params.length;
    const address = slots[operands];
    if (isConstant(address)) return [path];
    const input = d.example(path.when) as Assignment;
    if (valueOn(d, address, input) + offset >= this.memory.dataStart) return [path];

    const parts: Path[] = [];
    for (const { when } of casesOf(d, address, path.when)) {
      const becomesConstant = (word: Word) =>
        word.length === 32 && !isConstant(word) && isConstant(settle(d, word, when));
      if (parts.length === 0 && !slots.slice(0, operands).some(becomesConstant)) return [path];
      if (parts.length === MAX_ADDRESSES) return [path];
      parts.push(narrowed(d, path, when));
    }
    for (const part of parts) {
      part.slots = slots.map((word) =>
        word.length > 64 || word === DEAD ? word : word.map((bit) => d.restrict(bit, part.when)),
      );
    }
    return parts;
  }

  private compute(instruction: Instruction, path: Path): void {
    const { slots, when } = path;
    const { d, memory } = this;
    const { op } = instruction;
    const operands = slots.splice(slots.length - op.params.length);
    if (op.params.length > 0) d.charge(op.access ? 32 : operands[0].length >> 2);
    const united = onUnions(d, op.name, operands, (...words) =>
      this.operation(instruction, when)(d, ...words),
    );
    if (united) {
      slots.push(united);
      return;
    }
    const [a, b, c] = operands.map((word) => d.whole(word));
    if (op.access === "store") path.filled |= memory.store(instruction, a, storedBits(instruction, b), when);
    else if (op.access === "load") slots.push(this.extended(instruction, this.load(instruction, a, when), b));
    else {
      const operation = this.operation(instruction, when);
      const verb = op.name.slice("i32.".length);
      if (/^(div|rem)_/.test(verb)) forbid(d, "trap", when, divisionTraps(d, verb, a, b));
      const isScalar = /^i(32|64)\./.test(op.name) && op.params.length > 0;
      slots.push((isScalar && onCounts(d, verb, b ? [a, b] : [a], when)) || operation(d, a, b, c));
    }
  }

  /** What is looked up by moved data is looked up for each option, and so is moved data again. */
  private load(instruction: Instruction, base: Word, within: Bit): Word {
    const { d, memory } = this;
    const { width } = instruction.op;
    const options = isMovedScalar(d, base) && optionsOf(d, base);
    if (!options) return memory.load(instruction, base, within);
    return mapOptions(d, options, (address, option) => {
      const entry = memory.lookUp(instruction, address);
      if (entry) return entry.map((bit) => d.plain(bit));
      const when = d.and(
        within,
        where(d, options.selector, (value) => options.at(value) === option),
      );
      if (when === FALSE) return constant(0, 8 * width);
      const bytes = split(memory.load(instruction, address, when), 8);
      return bytes.flatMap((byte) => (d.isMovedData(byte) ? byte : byte.map((bit) => d.plain(bit))));
    });
  }

  /** The bytes that a sign fills are moved with it. */
  private extended(instruction: Instruction, loaded: Word, vector: Word): Word {
    const { d } = this;
    const isSigned = /^i(32|64).*_s$/.test(instruction.op.name);
    const options = isSigned && isMovedScalar(d, loaded) && optionsOf(d, loaded);
    const extend = (bits: Word) => loadedValue(instruction, bits, vector);
    return options ? mapOptions(d, options, extend) : extend(loaded);
  }

  private operation(instruction: Instruction, within: Bit): LazyOperation {
    // A test of a whole vector may use what its path has ruled out, and so serves that path alone.
    if (instruction.op.name.endsWith("_true"))
      return lazyOperationOf(instruction, (bits) => this.anyOf(bits, within)) as LazyOperation;
    const operation = this.operations.get(instruction) ?? lazyOperationOf(instruction, this.anyOf);
    if (!operation) throw new NotModelled(instruction);
    this.operations.set(instruction, operation);
    return operation;
  }
}
