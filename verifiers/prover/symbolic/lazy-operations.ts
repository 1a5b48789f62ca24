import type { Instruction } from "../../../wasm/program.js";
import { type Bit, type Numeric, not } from "./diagrams.js";
import { ARITHMETIC, COMPARISONS, SHIFTS } from "./integer-operations.js";
import type { LazyDiagrams } from "./lazy-diagrams.js";
import type { AnyOf } from "./loosening.js";
import { numericOf } from "./numerics.js";
import { operationOf } from "./operations.js";
import {
  byOption,
  isMovedScalar,
  isMovedTogether,
  mapOptions,
  type Options,
  onceForAllPlaces,
  optionsOf,
} from "./options.js";
import type { Word } from "./words.js";
import * as w from "./words.js";

export type LazyOperation = (d: LazyDiagrams, ...operands: Word[]) => Word;

const ZERO = w.constant(0, 8);

const BITWISE: Partial<Record<string, LazyOperation>> = {
  not: (_, a) => w.invert(a),
  and: w.and,
  andnot: ARITHMETIC.andnot,
  or: w.or,
  xor: w.xor,
  bitselect: (d, a, b, mask) => mask.map((bit, i) => d.ite(bit, a[i], b[i])),
};

/** The same function as `operationOf`, but it makes deferred words, and leaves them so for as long as it can. */
export function lazyOperationOf(instruction: Instruction, anyOf: AnyOf): LazyOperation | null {
  const eager = operationOf(instruction);
  const [type, verb] = instruction.op.name.split(".");
  if (!eager) return null;
  if (type === "v128") {
    if (verb === "any_true") {
      const flags = (d: LazyDiagrams, a: Word) =>
        (d.unionOf(a)?.members ?? [a]).flatMap((each) => nonZeroLanes(d, each));
      return (d, a) => w.resize([anyOf(flags(d, a))], 32);
    }
    const bitwise = BITWISE[verb];
    return bitwise ? lanewise(8, optionByOption(bitwise)) : eager;
  }
  if (!type.includes("x"))
    return verb === "const" ? eager : scalarOperation(instruction.op.name, equalityOf(verb, anyOf) ?? eager);
  if (!type.startsWith("i")) return eager;
  const width = Number.parseInt(type.slice(1), 10);
  const signed = verb.endsWith("_s");
  if (verb === "swizzle") {
    const onOptions = optionByOption(swizzleOfOption, swizzle);
    return (d, a, picks) => (meetsMoved(d, a, picks) ? onOptions : swizzle)(d, a, picks);
  }
  if (verb === "all_true") return (d, a) => w.resize([not(anyOf(w.invert(nonZeroLanes(d, a, width))))], 32);
  if (/^m(in|ax)_/.test(verb))
    return lanewise(width, (d, a, b) =>
      d.extreme({ greater: verb.startsWith("max"), signed, operands: [a, b] }),
    );
  if (COMPARISONS[verb])
    return lanewise(
      width,
      optionByOption((d, a, b) => w.resize([compare(d, verb, a, b)], width, true)),
    );
  // These work on each lane of their operands alone, so their first lane shows what they do to any.
  const onFirstLane = optionByOption((d, a, b = a) =>
    eager(d, w.resize(a, 128), w.resize(b, 128), a).slice(0, width),
  );
  if (/^(dot|extadd)_/.test(verb)) return lanewise(width, onFirstLane);
  if (verb.startsWith("narrow_")) {
    const saturate = optionByOption((d, lane) => w.saturate(d, lane, width, signed));
    const narrow = lanewise(2 * width, keepingOrder(saturate, true, signed));
    return (d, a, b) => narrow(d, [...a, ...b]);
  }
  const shift = SHIFTS[verb];
  if (shift)
    return (d, a, count) =>
      lanewise(
        width,
        optionByOption((_, lane) => shift(d, lane, count)),
      )(d, a);
  const arithmetic = ARITHMETIC[verb];
  if (!arithmetic) return eager;
  const onLane = optionByOption((d, a, b = a) => arithmetic(d, a, b));
  if (!/^(add|sub)_sat_/.test(verb)) return lanewise(width, onLane);
  const onFirst = keepingOrder(onLane, signed, signed);
  const onSecond = keepingOrder((d, b, a) => onLane(d, a, b), signed, signed, verb.startsWith("sub"));
  return lanewise(width, (d, a, b) => (w.isConstant(a) ? onSecond(d, b, a) : onFirst(d, a, b)));
}

function equalityOf(verb: string, anyOf: AnyOf): LazyOperation | undefined {
  if (verb === "eqz") return (_, a) => w.resize([not(anyOf(a))], 32);
  if (verb === "eq") return (d, a, b) => w.resize([not(anyOf(w.xor(d, a, b)))], 32);
  if (verb === "ne") return (d, a, b) => w.resize([anyOf(w.xor(d, a, b))], 32);
  return undefined;
}

function scalarOperation(name: string, eager: LazyOperation): LazyOperation {
  const [, verb] = name.split(".");
  const onBits: LazyOperation = (d, a, b) => {
    const countBits = SHIFTS[verb] && b.slice(0, Math.log2(a.length));
    if (!countBits || w.isConstant(countBits) || w.isConstant(a)) return eager(d, a, b);
    const count = d.countOf(b);
    const selector = count
      ? d.mapLeaves(d.workedOut(count), (value) => d.leaf(value & (a.length - 1)))
      : numericOf(d, countBits);
    const results = new Map(
      d.valuesOf(selector).map((value) => [value, w.split(eager(d, a, w.constant(value, a.length)), 8)]),
    );
    d.charge(results.size * a.length);
    return w.concat(
      w.times(a.length / 8, (i) => d.picked(selector, (value) => (results.get(value) as Word[])[i])),
    );
  };
  const onOption: LazyOperation = (d, a, b = []) =>
    onceForAllPlaces(d, name, [...a, ...b], (both) =>
      eager(d, both.slice(0, a.length), both.slice(a.length)),
    );
  const onOptions = optionByOption(onOption, onBits);
  return (d, a, b) => (isMovedScalar(d, b ? [...a, ...b] : a) ? onOptions : onBits)(d, a, b);
}

function lanewise(width: number, onLane: LazyOperation): LazyOperation {
  return (d, ...operands) => {
    const lanes = operands.filter(Boolean).map((operand) => w.split(operand, width));
    return w.concat(lanes[0].map((_, i) => onLane(d, lanes[0][i], lanes[1]?.[i], lanes[2]?.[i])));
  };
}

/** Whether each lane of a swizzle would mix what moved its operands with data, or the two operands' moves with each other. */
function meetsMoved(d: LazyDiagrams, a: Word, picks: Word): boolean {
  const [bytes, lanes] = [a, picks].map((vector) => w.split(vector, 8));
  if (w.isConstant(a)) return lanes.some((pick) => d.isMovedData(pick));
  if (!bytes.some((byte) => d.isMoved(byte)) || w.isConstant(picks)) return false;
  const isTable = bytes.every((byte) => d.moveOf(byte)?.isData === false || w.isConstant(byte));
  return isTable || lanes.some((pick) => d.isMoved(pick));
}

function swizzle(d: LazyDiagrams, a: Word, picks: Word): Word {
  const bytes = w.split(a, 8);
  const isTable = w.isConstant(a);
  const lanes = w.split(picks, 8).map((pick) => {
    const byte = d.picked(indexOf(d, pick), (index) => bytes[index] ?? ZERO);
    // A look-up of a plain byte in a constant moves nothing.
    return isTable && !d.isMoved(pick) ? byte.map((bit) => d.plain(bit)) : byte;
  });
  return w.concat(lanes);
}

/** Plain bytes, since what picks them would otherwise multiply with what chose the option. */
function swizzleOfOption(d: LazyDiagrams, a: Word, picks: Word): Word {
  return swizzle(d, a, picks).map((bit) => d.plain(bit));
}

/** A pick's value, or any from 16 up where it is 16 or more. */
function indexOf(d: LazyDiagrams, pick: Word): Numeric {
  if (d.isMoved(pick)) {
    let isConstant = true;
    const index = d.mapLeaves(d.choiceOf(pick), (number) => {
      const value = w.numberOf(d.byteNumbered(number));
      if (value === null) isConstant = false;
      return d.leaf(value ?? 0);
    });
    if (isConstant) return index;
  }
  return d.ite(w.any(d, pick.slice(4)), d.leaf(16), numericOf(d, pick.slice(0, 4)));
}

/** Computes on each combination of the bytes that were moved into a lane, so that they never meet what chose them. */
function optionByOption(onLane: LazyOperation, otherwise = onLane): LazyOperation {
  return (d, a, b, c) => {
    const given = [a, b, c].filter(Boolean);
    const meetsData = given.some((lane) => isMovedScalar(d, lane));
    const options = optionsOf(d, w.concat(meetsData ? given.map((lane) => asMoved(d, lane)) : given));
    if (!options) return otherwise(d, a, b, c);
    const onOption = (operands: Word) => {
      const [first, second, third] = w.split(operands, a.length);
      return onLane(d, first, second, third);
    };
    return mapOptions(d, options, onOption);
  };
}

/** The same lane. An extreme of bytes that were moved together becomes moved bytes itself. */
function asMoved(d: LazyDiagrams, lane: Word): Word {
  const extreme = d.extremeOf(lane);
  const both = extreme && w.concat(extreme.operands.map((operand) => asMoved(d, operand)));
  if (!both || !isMovedTogether(d, both)) return lane;
  return mapOptions(d, optionsOf(d, both) as Options, (option) => {
    const [a, b] = w.split(option, lane.length);
    const isLess = w.less(d, a, b, extreme.signed);
    return w.select(d, extreme.greater ? not(isLess) : isLess, a, b);
  });
}

/** For an operation that never falls as its first operand rises: it takes the least to the least. One that `reverses` never rises. */
function keepingOrder(
  onLane: LazyOperation,
  fromSigned: boolean,
  toSigned: boolean,
  reverses = false,
): LazyOperation {
  const apply: LazyOperation = (d, a, b, c) => {
    const extreme = d.extremeOf(a);
    if (extreme?.signed !== fromSigned || (b && !w.isConstant(b))) return onLane(d, a, b, c);
    const [first, second] = extreme.operands.map((operand) => apply(d, operand, b, c));
    return d.extreme({ greater: extreme.greater !== reverses, signed: toSigned, operands: [first, second] });
  };
  return apply;
}

/** An extreme is compared operand by operand, so that distant lanes meet only as flags. */
function compare(d: LazyDiagrams, verb: string, a: Word, b: Word): Bit {
  const extreme = d.extremeOf(a) ?? d.extremeOf(b);
  if (!extreme) return (COMPARISONS[verb] as (d: LazyDiagrams, a: Word, b: Word) => Bit)(d, a, b);
  const signed = verb.includes("_") ? verb.endsWith("_s") : extreme.signed;
  const below = () => isLess(d, a, b, signed);
  const above = () => isLess(d, b, a, signed);
  const tests: Record<string, () => Bit> = {
    lt: below,
    gt: above,
    le: () => not(above()),
    ge: () => not(below()),
    ne: () => d.or(below(), above()),
    eq: () => not(d.or(below(), above())),
  };
  return tests[verb.slice(0, 2)]();
}

function isLess(d: LazyDiagrams, a: Word, b: Word, signed: boolean): Bit {
  d.charge(a.length >> 1);
  const [left, right] = [d.extremeOf(a), d.extremeOf(b)];
  if (left?.signed === signed) {
    const each = left.operands.map((operand) => isLess(d, operand, b, signed));
    return left.greater ? w.all(d, each) : w.any(d, each);
  }
  if (right?.signed === signed) {
    const each = right.operands.map((operand) => isLess(d, a, operand, signed));
    return right.greater ? w.any(d, each) : w.all(d, each);
  }
  return byOption(d, [...a, ...b], (both) =>
    w.less(d, both.slice(0, a.length), both.slice(a.length), signed),
  );
}

function isNonZero(d: LazyDiagrams, lane: Word): Bit {
  if (d.extremeOf(lane)) return compare(d, "ne", lane, w.constant(0, lane.length));
  return w.any(d, d.flagsOf(lane));
}

/** By default in lanes of the width that the word was deferred in. */
function nonZeroLanes(
  d: LazyDiagrams,
  a: Word,
  width = [32, 16].find((wide) => d.extremeOf(a.slice(0, wide))) ?? 8,
): Bit[] {
  return w.split(a, width).map((lane) => isNonZero(d, lane));
}
