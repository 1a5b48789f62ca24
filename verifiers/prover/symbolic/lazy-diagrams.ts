import { type Bit, Diagrams, type Numeric, TRUE } from "./diagrams.js";
import { valuesOf, where } from "./numerics.js";
import { concat, constant, isConstant, less, numberOf, select, split, times, type Word } from "./words.js";

/** A byte that a swizzle or a load has moved: on each input, it is the byte whose number `choice` gives. */
interface Moved {
  choice: Numeric;
  /** False if it can only be a constant, as in a table. */
  isData: boolean;
}

/** A lane that is the lesser or the greater of two. */
export interface Extreme {
  greater: boolean;
  signed: boolean;
  operands: readonly [Word, Word];
}

/** A word whose bits have the numbers from `first` on. Each gets its diagram when it is first computed with. */
interface Deferred {
  meaning: Moved | Extreme;
  first: number;
  width: number;
  bits: Bit[];
}

/** Above the Bit of any node. */
const FIRST_DEFERRED = 2 ** 29;
const BYTES = times(256, (value) => constant(value, 8));
const NODES_A_WORD = 12;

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
  private readonly movedBytes = new Map<Numeric, Word>();

  /** Which byte this is on each input. A byte that was never moved is always itself. */
  choiceOf(byte: Word): Numeric {
    const meaning = this.meaningOf(byte);
    return meaning && "choice" in meaning ? meaning.choice : this.leaf(this.numberOfByte(byte));
  }

  /** The byte that a value of a choice names. */
  byteNumbered(number: number): Word {
    return this.bytes[number];
  }

  isMoved(byte: Word): boolean {
    return "choice" in (this.meaningOf(byte) ?? {});
  }

  isMovedData(byte: Word): boolean {
    const meaning = this.meaningOf(byte);
    return meaning !== undefined && "choice" in meaning && meaning.isData;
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
    const only = this.onlyValueOf(selector);
    if (only !== null) return option(only);
    const nested = new Map<number, Numeric>();
    let isData = false;
    let choice = this.mapLeaves(selector, (value) => {
      const byte = option(value);
      const inner = this.choiceOf(byte);
      isData ||= this.isMoved(byte) ? this.isMovedData(byte) : !isConstant(byte);
      if (this.onlyValueOf(inner) !== null) return inner;
      nested.set(value, inner);
      return this.leaf(0);
    });
    for (const [value, inner] of nested)
      choice = this.ite(
        where(this, selector, (other) => other === value),
        inner,
        choice,
      );

    const number = this.onlyValueOf(choice);
    if (number !== null) return this.bytes[number];
    const byte = this.movedBytes.get(choice) ?? this.defer({ choice, isData }, 8);
    this.movedBytes.set(choice, byte);
    return byte;
  }

  /** The inputs on which the byte that `choice` names passes a test. */
  whereByte(choice: Numeric, test: (byte: Word) => Bit): Bit {
    const results = new Map(
      valuesOf(this, choice).map((number) => [number, this.plain(test(this.bytes[number]))]),
    );
    let passing = where(this, choice, (number) => results.get(number) === TRUE);
    for (const result of new Set(results.values())) {
      if (result <= TRUE) continue;
      const chosen = where(this, choice, (number) => results.get(number) === result);
      passing = this.ite(chosen, result, passing);
    }
    return passing;
  }

  extreme(meaning: Extreme): Word {
    return this.defer(meaning, meaning.operands[0].length);
  }

  extremeOf(lane: Word): Extreme | undefined {
    const meaning = this.meaningOf(lane);
    return meaning && "operands" in meaning ? meaning : undefined;
  }

  override plain(bit: Bit): Bit {
    if (bit < FIRST_DEFERRED) return bit;
    const { meaning, first, bits } = this.owners[(bit - FIRST_DEFERRED) >> 1];
    const index = (bit - first) >> 1;
    bits[index] ??=
      "choice" in meaning
        ? this.whereByte(meaning.choice, (byte) => byte[index])
        : this.bitOfExtreme(meaning, index);
    return bits[index] ^ (bit & 1);
  }

  /** Where the bits from `index` up are equal, either operand will do. So the lower bits never count. */
  private bitOfExtreme({ greater, signed, operands: [a, b] }: Extreme, index: number): Bit {
    const isLess = less(this, a.slice(index), b.slice(index), signed);
    return greater ? this.ite(isLess, b[index], a[index]) : this.ite(isLess, a[index], b[index]);
  }

  private defer(meaning: Moved | Extreme, width: number): Word {
    this.charge(width >> 2, NODES_A_WORD + width);
    const deferred = { meaning, first: FIRST_DEFERRED + 2 * this.owners.length, width, bits: [] };
    return times(width, () => FIRST_DEFERRED + 2 * (this.owners.push(deferred) - 1));
  }

  /** Only if the word is exactly a deferred one. */
  private meaningOf(word: Word): Moved | Extreme | undefined {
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
