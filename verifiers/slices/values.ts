import { strict as assert } from "node:assert";
import { PAGE_BYTES } from "../../wasm/limits.js";
import { isFloatArithmetic } from "../../wasm/opcodes.js";
import type { Instruction } from "../../wasm/program.js";
import { FALSE } from "../prover/symbolic/diagrams.js";
import { divisionTraps } from "../prover/symbolic/integer-operations.js";
import { operationOf, WIDTHS } from "../prover/symbolic/operations.js";
import {
  concat,
  constant,
  numberOf,
  or,
  resize,
  split,
  times,
  type Word,
  xor,
} from "../prover/symbolic/words.js";
import { mayLeavePage } from "./memory.js";
import { Ranges } from "./ranges.js";
import type { Terms } from "./terms.js";

const DEEPEST_SUM = 3;

type Compute = (operands: readonly Word[]) => Word;

/** What the instructions that only compute make of their operands. */
export class Values {
  readonly #ranges: Ranges;
  readonly #computations = new Map<
    Instruction,
    { compute: Compute; mayTrap: (operands: readonly Word[]) => boolean }
  >();

  /** The operands of each `i32.add`, by its result. */
  readonly #sums = new WeakMap<Word, readonly Word[]>();

  constructor(readonly terms: Terms) {
    this.#ranges = new Ranges(terms);
  }

  /** Where it traps, the result means nothing. Whether it does depends on the operands alone. */
  of(instruction: Instruction, operands: readonly Word[]): { result: Word; mayTrap: boolean } {
    let known = this.#computations.get(instruction);
    if (!known) {
      known = { compute: this.#computation(instruction), mayTrap: this.#trapTest(instruction) };
      this.#computations.set(instruction, known);
    }
    const result = known.compute(operands);
    if (instruction.op.name === "i32.add") this.#sums.set(result, operands);
    return { result, mayTrap: known.mayTrap(operands) };
  }

  /**
   * An address as `index + start`, where neither wraps. The bits of `TABLE + i` allow addresses far outside the
   * table, since they do not show how the carries are related. Those of `i` alone do not.
   */
  indexAndStart(address: Word): { index: Word; start: number } {
    const parts = this.#withoutConstants(address, DEEPEST_SUM);
    return parts.start < PAGE_BYTES && !mayLeavePage(parts.index) ? parts : { index: address, start: 0 };
  }

  #withoutConstants(word: Word, depth: number): { index: Word; start: number } {
    const fixed = numberOf(word);
    if (fixed !== null) return { index: constant(0, word.length), start: fixed };
    const [a, b] =
      (depth > 0 && this.#sums.get(word)?.map((one) => this.#withoutConstants(one, depth - 1))) || [];
    if (!a || a.start + b.start === 0) return { index: word, start: 0 };
    return { index: this.#ranges.add(a.index, b.index), start: a.start + b.start };
  }

  #trapTest({ op }: Instruction): (operands: readonly Word[]) => boolean {
    const division = /^i\d+\.((?:div|rem)_.)$/.exec(op.name)?.[1];
    if (division) return ([a, b]) => divisionTraps(this.terms, division, a, b) !== FALSE;
    const converts = /^i\d+\.trunc_f/.test(op.name);
    return () => converts;
  }

  #computation(instruction: Instruction): Compute {
    const ranges = this.#ranges;
    const [, laneBits, verb] = /^[iv](\d+)(?:x\d+)?\.(add|mul|or|xor)$/.exec(instruction.op.name) ?? [];
    if (verb) {
      const onLane = (a: Word, b: Word): Word => {
        if (verb === "mul") return ranges.multiply(a, b);
        const [x, y] = [ranges.trimmed(a, b), ranges.trimmed(b, a)];
        return verb === "add" ? ranges.add(x, y) : (verb === "or" ? or : xor)(this.terms, x, y);
      };
      return (operands) => {
        const [a, b] = operands.map((word) => split(word, Number(laneBits)));
        return concat(a.map((lane, i) => onLane(lane, b[i])));
      };
    }
    const operation = operationOf(instruction);
    return operation ? ([a, b, c]) => operation(this.terms, a, b, c) : this.#floatComputation(instruction);
  }

  /** A lane of the result is some function of that lane of the operands, unless the lanes change their width. */
  #floatComputation({ op }: Instruction): Compute {
    assert(isFloatArithmetic(op), `${op.name} is not modelled.`);
    const { terms } = this;
    const counts = new Set(op.name.match(/(?<=\dx)\d/g));
    const lanes = counts.size === 1 ? Number([...counts][0]) : 1;
    const isComparison = /^f(32|64)\.(eq|ne|lt|gt|le|ge)$/.test(op.name);
    const width = WIDTHS[op.results[0]] / lanes;
    return (operands) => {
      const onLane = (lane: number) => {
        const dependence = terms.dependenceOf(
          operands.flatMap((word) => split(word, word.length / lanes)[lane]),
        );
        return resize(
          times(isComparison ? 1 : width, () => terms.opaque(dependence)),
          width,
        );
      };
      return concat(times(lanes, onLane));
    };
  }
}
