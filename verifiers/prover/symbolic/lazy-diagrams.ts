import { type Bit, Diagrams, FALSE, type Numeric, OverBudget, TRUE } from "./diagrams.js";
import { PAST_NODES } from "./nodes.js";
import { where } from "./numerics.js";
import { type Sum, worked } from "./sums.js";
import {
  any,
  concat,
  constant,
  isConstant,
  less,
  numberOf,
  resize,
  select,
  split,
  times,
  type Word,
} from "./words.js";

/** A byte that a swizzle or a load has moved. */
export interface Moved {
  selector: Numeric;
  /** For each of the selector's values, ascending: the number of the byte that it then is. */
  numbers: readonly number[];
  /** False if it can only be a constant, as in a table. */
  isData: boolean;
  /** That number, on each input. It is made when first asked for. */
  choice?: Numeric;
}

/** A lane that is the lesser or the greater of two. */
export interface Extreme {
  greater: boolean;
  signed: boolean;
  operands: readonly [Word, Word];
}

/** The `or` of some words. Most are only ever tested for zero, and then their lanes need not meet. */
export interface Union {
  members: readonly Word[];
  /** The word itself, worked out. */
  whole(): Word;
}

/** `first` where the condition holds, and `second` elsewhere. */
interface Branching {
  condition: Bit;
  first: Word;
  second: Word;
}

type Meaning = Moved | Sum | Extreme | Union | Branching;

/** A word whose bits have the numbers from `first` on. Each gets its diagram when it is first computed with. */
interface Deferred {
  meaning: Meaning;
  first: number;
  width: number;
  bits: Bit[];
}

const FIRST_DEFERRED = PAST_NODES;
const MAX_DEFERRED = (2 ** 31 - FIRST_DEFERRED) / 2;
const BYTES = times(256, (value) => constant(value, 8));
const NODES_A_WORD = 12;
const MAX_MEMBERS = 64;

/**
 * Diagrams in which a Bit may also stand for a bit of a deferred word. Some words have huge diagrams, and yet
 * all that is ever asked of them has small ones. Code that only moves bits about need not know: every operation
 * accepts such a Bit, and none returns one, so what an operation returns is still canonical.
 */
export class LazyDiagrams extends Diagrams {
  /** By the number of each deferred bit. */
  private readonly owners: Deferred[] = [];
  /** The bytes that a choice can name. A constant is its own number. */
  private readonly bytes: Word[] = [...BYTES];
  private readonly byteNumbers = new Map<string, number>();
  private readonly workedCounts = new Map<Sum, Numeric>();
  private readonly movedBytes = new Map<string, Word>();

  /** Which byte this is on each input. A byte that was never moved is always itself. */
  choiceOf(byte: Word): Numeric {
    const move = this.moveOf(byte);
    return move ? this.choiceIn(move) : this.leaf(this.numberOfByte(byte));
  }

  private choiceIn(move: Moved): Numeric {
    move.choice ??= this.bySelector(move, (number) => this.leaf(number));
    return move.choice;
  }

  /** The byte that a value of a choice names. */
  byteNumbered(number: number): Word {
    return this.bytes[number];
  }

  moveOf(byte: Word): Moved | undefined {
    const meaning = this.meaningOf(byte);
    return meaning && "selector" in meaning ? meaning : undefined;
  }

  isMoved(byte: Word): boolean {
    return this.moveOf(byte) !== undefined;
  }

  isMovedData(byte: Word): boolean {
    return this.moveOf(byte)?.isData ?? false;
  }

  /** As `select`, but what was moved stays so. */
  either(condition: Bit, a: Word, b: Word): Word {
    const others = split(b, 8);
    const bytes = split(a, 8).map((byte, i) =>
      this.isMovedData(byte) || this.isMovedData(others[i])
        ? this.picked(this.ite(condition, this.leaf(1), this.leaf(0)), (holds) => (holds ? byte : others[i]))
        : select(this, condition, byte, others[i]),
    );
    return concat(bytes);
  }

  /** The byte that is `option(v)` wherever `selector` is v. */
  picked(selector: Numeric, option: (value: number) => Word): Word {
    const options = this.valuesOf(selector).map(option);
    if (options.length === 1) return options[0];
    const isData = options.some((byte) => this.moveOf(byte)?.isData ?? !isConstant(byte));
    if (!options.some((byte) => this.isMoved(byte)))
      return this.moved({ selector, numbers: options.map((byte) => this.numberOfByte(byte)), isData });
    const choice = this.substituted(selector, (value) => this.choiceOf(option(value)));
    return this.moved({ selector: choice, numbers: this.valuesOf(choice), isData, choice });
  }

  private moved(move: Moved): Word {
    const { selector, numbers } = move;
    this.charge(numbers.length >> 1);
    if (numbers.every((number) => number === numbers[0])) return this.bytes[numbers[0]];
    const key = `${selector} ${numbers}`;
    if (!this.movedBytes.has(key)) {
      this.charge(0, numbers.length);
      this.movedBytes.set(key, this.defer(move, 8));
    }
    return this.movedBytes.get(key) as Word;
  }

  /** The inputs on which a moved byte passes a test. */
  private whereMoved(move: Moved, test: (byte: Word) => Bit): Bit {
    const resultOf = (number: number) => test(this.bytes[number]);
    if (move.isData && move.choice === undefined) return this.bySelector(move, resultOf);
    return this.substituted(this.choiceIn(move), resultOf);
  }

  private bySelector({ selector, numbers }: Moved, replacement: (number: number) => Bit): Bit {
    const numberAt = new Map(this.valuesOf(selector).map((value, n) => [value, numbers[n]]));
    this.charge(numbers.length);
    return this.substituted(selector, (value) => replacement(numberAt.get(value) as number));
  }

  /** The word of a count, in two's complement. Its high bits are FALSE where its bounds allow. */
  counting(sum: Sum, width: number): Word {
    if (sum.terms.size === 0) return constant(sum.constant, width);
    if (sum.least === sum.most) return constant(sum.least, width);
    this.charge(sum.terms.size, 2 * sum.terms.size);
    return resize(this.defer(sum, sum.least < 0 ? width : 32 - Math.clz32(sum.most)), width);
  }

  /** The value of a word that `counting` has made, or of one as wide or narrow as still has that value. */
  countOf(word: Word): Sum | undefined {
    if (!(word[0] >= FIRST_DEFERRED)) return undefined;
    const { meaning, width } = this.owners[(word[0] - FIRST_DEFERRED) >> 1];
    if (!("terms" in meaning) || this.meaningOf(word.slice(0, width)) !== meaning) return undefined;
    const isZeroExtended = word.length > width && word.slice(width).every((bit) => bit === FALSE);
    return (meaning.least < 0 ? word.length === width : isZeroExtended) ? meaning : undefined;
  }

  /** A count's value, where its path is not known. */
  workedOut(count: Sum): Numeric {
    if (!this.workedCounts.has(count)) this.workedCounts.set(count, worked(this, count, TRUE));
    return this.workedCounts.get(count) as Numeric;
  }

  /** For each bit of a word, false only if it is never set. It makes no diagram. */
  possibleBits(word: Word): boolean[] {
    return split(word, 8).flatMap((byte) => {
      const numbers = this.moveOf(byte)?.numbers;
      const options = numbers ? [...new Set(numbers)].map((number) => this.bytes[number]) : [byte];
      this.charge(numbers ? numbers.length >> 2 : 0);
      return byte.map((_, i) => options.some((option) => option[i] !== FALSE));
    });
  }

  /** Some Bits, of which one is set exactly where one of the word's is. */
  flagsOf(word: Word): readonly Bit[] {
    const count = this.countOf(word);
    if (count) return [where(this, this.workedOut(count), (value) => value !== 0)];
    const union = this.unionOf(word);
    if (union) return union.members.flatMap((member) => this.flagsOf(member));
    if (word.length % 8 !== 0) return word;
    return split(word, 8).flatMap((byte) => {
      const move = this.moveOf(byte);
      return move ? [this.whereMoved(move, (option) => any(this, option))] : byte;
    });
  }

  extreme(meaning: Extreme): Word {
    return this.defer(meaning, meaning.operands[0].length);
  }

  extremeOf(lane: Word): Extreme | undefined {
    const meaning = this.meaningOf(lane);
    return meaning && "operands" in meaning ? meaning : undefined;
  }

  /** `join` must give the `or` of two words. It is called at most once, and only if more is asked than a test for zero. */
  union(a: Word, b: Word, join: (a: Word, b: Word) => Word): Word {
    const members = [a, b].flatMap((word) => this.unionOf(word)?.members ?? [word]);
    this.charge(members.length, members.length);
    let joined: Word | undefined;
    const whole = () => (joined ??= join(this.whole(a), this.whole(b)));
    return members.length > MAX_MEMBERS ? whole() : this.defer({ members, whole }, a.length);
  }

  unionOf(word: Word): Union | undefined {
    const meaning = this.meaningOf(word);
    return meaning && "members" in meaning ? meaning : undefined;
  }

  /** As `select`, for words of which few bits are likely to be asked for. */
  branching(condition: Bit, first: Word, second: Word): Word {
    return this.defer({ condition, first, second }, first.length);
  }

  /** Whether `union` or `branching` has made a word. */
  isGathered(word: Word): boolean {
    const meaning = this.meaningOf(word);
    return meaning !== undefined && ("members" in meaning || "condition" in meaning);
  }

  /** The same value, but no union. */
  whole(word: Word): Word {
    return this.unionOf(word)?.whole() ?? word;
  }

  override plain(bit: Bit): Bit {
    if (bit < FIRST_DEFERRED) return bit;
    const { meaning, first, bits } = this.owners[(bit - FIRST_DEFERRED) >> 1];
    const index = (bit - first) >> 1;
    bits[index] ??= this.bitOf(meaning, index);
    return bits[index] ^ (bit & 1);
  }

  private bitOf(meaning: Meaning, index: number): Bit {
    if ("selector" in meaning) return this.whereMoved(meaning, (byte) => byte[index]);
    if ("members" in meaning)
      return any(
        this,
        meaning.members.map((member) => this.plain(member[index])),
      );
    if ("condition" in meaning)
      return this.ite(meaning.condition, meaning.first[index], meaning.second[index]);
    if ("operands" in meaning) return this.bitOfExtreme(meaning, index);
    return where(this, this.workedOut(meaning), (value) => ((value >> Math.min(index, 31)) & 1) === 1);
  }

  /** Where the bits from `index` up are equal, either operand will do. So the lower bits never count. */
  private bitOfExtreme({ greater, signed, operands: [a, b] }: Extreme, index: number): Bit {
    const isLess = less(this, a.slice(index), b.slice(index), signed);
    return greater ? this.ite(isLess, b[index], a[index]) : this.ite(isLess, a[index], b[index]);
  }

  private defer(meaning: Meaning, width: number): Word {
    this.charge(width >> 2, NODES_A_WORD + width);
    if (this.owners.length + width > MAX_DEFERRED) throw new OverBudget("nodes");
    const deferred = { meaning, first: FIRST_DEFERRED + 2 * this.owners.length, width, bits: [] };
    return times(width, () => FIRST_DEFERRED + 2 * (this.owners.push(deferred) - 1));
  }

  /** Only if the word is exactly a deferred one. */
  private meaningOf(word: Word): Meaning | undefined {
    if (word[0] < FIRST_DEFERRED) return undefined;
    const { meaning, first, width } = this.owners[(word[0] - FIRST_DEFERRED) >> 1];
    return word.length === width && word.every((bit, i) => bit === first + 2 * i) ? meaning : undefined;
  }

  private numberOfByte(byte: Word): number {
    const value = numberOf(byte);
    if (value !== null) return value;
    const key = byte.join();
    let number = this.byteNumbers.get(key);
    this.charge(4);
    if (number === undefined) {
      this.charge(0, NODES_A_WORD);
      number = this.bytes.push(byte) - 1;
      this.byteNumbers.set(key, number);
    }
    return number;
  }
}
