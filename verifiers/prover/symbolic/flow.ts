import type { Instruction, ProgramFunction } from "../../../wasm/program.js";
import { fuelOf, segmentsOf } from "../../../wasm/segments.js";

/** What is known of a function before it runs. The arrays are indexed like its body. */
export interface Flow {
  /** The fuel of the segment that starts at an instruction, else 0. */
  fuel: number[];
  /** The `else` or `end` that closes the arm in which the instruction after this one stands. */
  armEnd: number[];
  /** Bit n is set if local n may be read, from this instruction on, before it is written. */
  live: bigint[];
  /** What can run next. An `if` lists its first arm first, a `br_if` its target last, a `br_table` its default first. */
  successors: number[][];
  /** By the index of a loop: a local that it carries from turn to turn, and searches for its lowest set bit. */
  masks: Map<number, number>;
  /** The last instruction that can split a path. */
  lastSplit: number;
}

const OPENS = new Set(["block", "loop", "if"]);
const SPLITS = new Set(["if", "br", "br_if", "br_table", "call"]);

export function flowOf(fn: ProgramFunction): Flow {
  const { body } = fn;
  const fuel = segmentsOf(fn).flatMap((segment) => segment.map((_, i) => (i === 0 ? fuelOf(segment) : 0)));
  const armEnd = armEndsOf(body);
  const lastSplit = body.findLastIndex(({ op }) => SPLITS.has(op.name));
  const successors = successorsOf(body, armEnd);
  const live = liveLocals(body, successors);
  return { fuel, armEnd, live, successors, masks: masksOf(body, armEnd, live), lastSplit };
}

function masksOf(
  body: readonly Instruction[],
  armEnd: readonly number[],
  live: readonly bigint[],
): Flow["masks"] {
  const masks = new Map<number, number>();
  for (const [at, { op }] of body.entries()) {
    if (op.name !== "loop") continue;
    const code = body.slice(at, armEnd[at]);
    const isCarried = (local: number) =>
      (live[at] >> BigInt(local)) & 1n &&
      code.some(({ op, index }) => index === local && /^local\.(set|tee)$/.test(op.name));
    const searched = code.find(
      ({ op, index }, i) =>
        op.name === "local.get" && code[i + 1]?.op.name.endsWith(".ctz") && isCarried(index),
    );
    if (searched) masks.set(at, searched.index);
  }
  return masks;
}

function armEndsOf(body: readonly Instruction[]): number[] {
  const armEnd = Array<number>(body.length);
  const closers: number[] = [];
  for (let at = body.length - 1; at >= 0; at--) {
    armEnd[at] = closers.at(-1) ?? body.length;
    const { name } = body[at].op;
    if (name === "else" || OPENS.has(name)) closers.pop();
    if (name === "else" || name === "end") closers.push(at);
  }
  return armEnd;
}

function successorsOf(body: readonly Instruction[], armEnd: readonly number[]): number[][] {
  const targets = [body.length - 1];
  const targetAt = (depth: number) => targets[targets.length - 1 - depth];
  return body.map(({ op, index, labels }, at) => {
    const hasElse = body[armEnd[at]]?.op.name === "else";
    switch (op.name) {
      case "block":
      case "loop":
        targets.push(op.name === "loop" ? at : armEnd[at]);
        return [at + 1];
      case "if":
        targets.push(hasElse ? armEnd[armEnd[at]] : armEnd[at]);
        return [at + 1, armEnd[at] + (hasElse ? 1 : 0)];
      case "else":
        return [armEnd[at]];
      case "end":
        targets.pop();
        return targets.length > 0 ? [at + 1] : [];
      case "br":
      case "br_table":
        return [...new Set([index, ...labels])].map(targetAt);
      case "br_if":
        return [at + 1, targetAt(index)];
      case "return":
      case "unreachable":
        return [];
      default:
        return [at + 1];
    }
  });
}

function liveLocals(body: readonly Instruction[], successors: readonly number[][]): bigint[] {
  const live = body.map(() => 0n);
  for (let changed = true; changed; ) {
    changed = false;
    for (let at = body.length - 1; at >= 0; at--) {
      const { op, index } = body[at];
      let locals = successors[at].reduce((union, next) => union | live[next], 0n);
      if (op.name === "local.get") locals |= 1n << BigInt(index);
      else if (op.immediate === "local") locals &= ~(1n << BigInt(index));
      changed ||= locals !== live[at];
      live[at] = locals;
    }
  }
  return live;
}
