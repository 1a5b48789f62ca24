import { isFloatArithmetic, type ValueType } from "../../../wasm/opcodes.js";
import type { Instruction } from "../../../wasm/program.js";
import { choose } from "./cases.js";
import { not } from "./diagrams.js";
import { ARITHMETIC, COMPARISONS, SHIFTS } from "./integer-operations.js";
import type { Logic } from "./logic.js";
import type { Word } from "./words.js";
import * as w from "./words.js";

export const WIDTHS: Record<ValueType, number> = { i32: 32, i64: 64, f32: 32, f64: 64, v128: 128 };

/** An instruction's result from its operands, deepest first. */
export type Operation = (d: Logic, a: Word, b: Word, c: Word) => Word;

/** What a constant or a computing instruction does, traps apart. Null if it is not modelled. */
export function operationOf(instruction: Instruction): Operation | null {
  const { op } = instruction;
  if (isFloatArithmetic(op)) return null;
  const [type, verb] = op.name.split(".");
  if (verb === "const") {
    const value = w.constant(instruction.value, WIDTHS[op.results[0]]);
    return () => value;
  }
  if (!type.includes("x")) return wholeValueOperation(verb, WIDTHS[op.results[0]]);
  const width = Number.parseInt(type.slice(1), 10);
  return lanewiseOperation(verb, width) ?? crossLaneOperation(verb, width, instruction);
}

function wholeValueOperation(verb: string, width: number): Operation | null {
  const compare = COMPARISONS[verb];
  if (compare) return (d, a, b) => w.resize([compare(d, a, b)], 32);
  if (verb === "eqz") return (d, a) => w.resize([not(w.any(d, a))], 32);
  if (verb === "any_true") return (d, a) => w.resize([w.any(d, a)], 32);
  if (verb === "bitselect") return (d, a, b, mask) => mask.map((bit, i) => d.ite(bit, a[i], b[i]));
  if (/^(wrap|extend|reinterpret)_/.test(verb)) return (_, a) => w.resize(a, width, verb.endsWith("_s"));
  return ARITHMETIC[verb] ?? SHIFTS[verb] ?? null;
}

function lanewiseOperation(verb: string, width: number): Operation | null {
  const shift = SHIFTS[verb];
  if (shift) return (d, a, count) => w.concat(w.split(a, width).map((lane) => shift(d, lane, count)));
  const compare = COMPARISONS[verb];
  const onLane = compare
    ? (d: Logic, a: Word, b: Word) => w.resize([compare(d, a, b)], width, true)
    : ARITHMETIC[verb];
  if (!onLane) return null;
  return (d, a, b = a) => {
    const others = w.split(b, width);
    return w.concat(w.split(a, width).map((lane, i) => onLane(d, lane, others[i])));
  };
}

function crossLaneOperation(verb: string, width: number, { index, value }: Instruction): Operation | null {
  const signed = verb.endsWith("_s");
  const widened = (a: Word) => w.split(a, width / 2).map((lane) => w.resize(lane, width, signed));
  const half = (a: Word) => (verb.includes("_low_") ? a.slice(0, 64) : a.slice(64));
  const products = (d: Logic, a: Word, b: Word) => {
    const others = widened(b);
    return widened(a).map((lane, i) => w.multiply(d, lane, others[i]));
  };
  const pairSums = (d: Logic, lanes: Word[]) =>
    w.concat(w.times(lanes.length / 2, (i) => w.add(d, lanes[2 * i], lanes[2 * i + 1])));

  switch (verb.split("_")[0]) {
    case "splat":
      return (_, a) => splat(a.slice(0, width));
    case "extract":
      return (_, a) => w.resize(w.split(a, width)[index], Math.max(width, 32), signed);
    case "replace":
      return (_, a, lane) => replaceLane(a, index, lane.slice(0, width));
    case "shuffle": {
      const picks = w.times(16, (i) => Number((value >> BigInt(8 * i)) & 0xffn));
      return (_, a, b) => {
        const bytes = w.split([...a, ...b], 8);
        return w.concat(picks.map((pick) => bytes[pick]));
      };
    }
    case "swizzle":
      return swizzle;
    case "all":
      return (d, a) => {
        const nonZero = w.split(a, width).map((lane) => w.any(d, lane));
        return w.resize([w.all(d, nonZero)], 32);
      };
    case "bitmask":
      return (_, a) => w.resize(w.split(a, width).map(w.signOf), 32);
    case "narrow":
      return (d, a, b) =>
        w.concat(w.split([...a, ...b], 2 * width).map((lane) => w.saturate(d, lane, width, signed)));
    case "extend":
      return (_, a) => w.concat(widened(half(a)));
    case "extadd":
      return (d, a) => pairSums(d, widened(a));
    case "extmul":
      return (d, a, b) => w.concat(products(d, half(a), half(b)));
    case "dot":
      return (d, a, b) => pairSums(d, products(d, a, b));
    default:
      return null;
  }
}

function swizzle(d: Logic, a: Word, picks: Word): Word {
  const bytes = w.split(a, 8);
  const zero = w.constant(0, 8);
  const lanes = w.split(picks, 8).map((pick) => {
    const outside = w.any(d, pick.slice(4));
    const selector = [...pick.slice(0, 4).map((bit) => d.and(bit, not(outside))), outside];
    return choose(d, selector, ({ value }) => (value < 16 ? bytes[value] : zero));
  });
  return w.concat(lanes);
}

const splat = (lane: Word): Word => w.times(128, (i) => lane[i % lane.length]);
const replaceLane = (a: Word, index: number, lane: Word): Word =>
  a.toSpliced(index * lane.length, lane.length, ...lane);

/** The result of a load, from the bits that it read. `vector` is the operand of a lane load. */
export function loadedValue({ op, index }: Instruction, bits: Word, vector: Word): Word {
  const signed = op.name.endsWith("_s");
  if (op.immediate === "memory-lane") return replaceLane(vector, index, bits);
  if (op.name.endsWith("_splat")) return splat(bits);
  const lanes = /x(\d)_/.exec(op.name);
  if (!lanes) return w.resize(bits, WIDTHS[op.results[0]], signed);
  return w.concat(
    w.split(bits, 64 / Number(lanes[1])).map((lane) => w.resize(lane, 2 * lane.length, signed)),
  );
}

/** The bits that a store writes. */
export function storedBits({ op, index }: Instruction, value: Word): Word {
  return w.split(value, 8 * op.width)[op.immediate === "memory-lane" ? index : 0];
}
