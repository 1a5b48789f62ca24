import type { Instruction } from "../../wasm/program.js";

/** A set of input bits, as its number among all the sets made so far. */
export type Dependence = number;
export const NO_INPUTS: Dependence = 0;

const MOST_SETS = 2 ** 24;

/** Keeps each set once, as a string whose character codes are its members, rising. */
export class Dependences {
  /** The instruction at work, to which each new set is credited. */
  maker?: Instruction;
  readonly #members = [""];
  readonly #makers: (Instruction | undefined)[] = [undefined];
  readonly #numbers = new Map([["", NO_INPUTS]]);
  readonly #singles: Dependence[] = [];
  readonly #unions = new Map<number, Dependence>();

  /** `onNewUnion` counts the work, and must stop it before there are MOST_SETS. */
  constructor(readonly onNewUnion: (size: number) => void) {}

  of(inputBit: number): Dependence {
    this.#singles[inputBit] ??= this.#numberOf([inputBit]);
    return this.#singles[inputBit];
  }

  size(set: Dependence): number {
    return this.#members[set].length;
  }

  members(set: Dependence): number[] {
    return Array.from(this.#members[set], (member) => member.charCodeAt(0));
  }

  union(a: Dependence, b: Dependence): Dependence {
    if (a === b || b === NO_INPUTS) return a;
    if (a === NO_INPUTS) return b;
    const key = Math.min(a, b) * MOST_SETS + Math.max(a, b);
    let union = this.#unions.get(key);
    if (union === undefined) {
      union = this.#numberOf([...new Set([...this.members(a), ...this.members(b)])].sort((x, y) => x - y));
      this.#unions.set(key, union);
      this.onNewUnion(this.size(union));
    }
    return union;
  }

  /** The instruction that first joined more than `width` of these bits. It serves messages only. */
  widener(bits: readonly number[], width: number): Instruction | undefined {
    const within = new Set(bits);
    const isWidePart = (set: Dependence) =>
      this.size(set) > width && this.members(set).every((bit) => within.has(bit));
    return this.#makers.find((maker, set) => maker && isWidePart(set));
  }

  #numberOf(members: readonly number[]): Dependence {
    const text = String.fromCharCode(...members);
    if (!this.#numbers.has(text)) {
      this.#numbers.set(text, this.#members.push(text) - 1);
      this.#makers.push(this.maker);
    }
    return this.#numbers.get(text) as Dependence;
  }
}
