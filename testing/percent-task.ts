import { assembleWat } from "../compilers/wat/compile.js";
import type { TokenSpec } from "../verifiers/prover/problems.js";
import { STEP_ABI } from "./rules-1.js";

/** A step or a spec from the body of `run`, which has the locals `$at`, `$out` and `$n`. */
export function stepOf(body: string, fields = "", moreParams = ""): Promise<Uint8Array> {
  return assembleWat(`(module (memory 1) ${fields}
    (func (export "run") (param $at i32) (param $out i32) ${moreParams} (result i32) (local $n i32) ${body}))`);
}

export const byteAt = (offset: number): string => `(i32.load8_u offset=${offset} (local.get $at))`;
export const isByte = (offset: number, char: string): string =>
  `(i32.eq ${byteAt(offset)} (i32.const ${char.charCodeAt(0)}))`;
export const put = (offset: number, value: string): string =>
  `(i32.store8 offset=${offset} (local.get $out) ${value})`;
export const answer = (consumed: number, written: number): string =>
  `(return (i32.const ${consumed | (written << 8)}))`;
export const when = (condition: string, then: string): string => `(if ${condition} (then ${then}))`;
export const INVALID = "(return (i32.const -1))";

/** 1 on this window alone. */
export const isWindow = (text: string): string =>
  Array.from(
    { length: 8 },
    (_, n) =>
      `(i64.eq (i64.load offset=${8 * n} (local.get $at)) (i64.const ${Buffer.from(text).readBigInt64LE(8 * n)}))`,
  ).reduce((a, b) => `(i32.and ${a} ${b})`);

const digit = (offset: number) => `(i32.sub ${byteAt(offset)} (i32.const 48))`;
const noDigit = (offset: number) => `(i32.gt_u ${digit(offset)} (i32.const 9))`;

/** A tiny task. `%` and two digits stand for the byte of that number, `!` is invalid, and other bytes for themselves. */
export const PERCENT_TOKEN = `
  ${when(isByte(0, "!"), INVALID)}
  ${when(`(i32.eqz ${isByte(0, "%")})`, put(0, byteAt(0)) + answer(1, 1))}
  ${when("(i32.gt_u (local.get $at) (i32.const 797))", "(return (i32.const -2))")}
  ${when(`(i32.or ${noDigit(1)} ${noDigit(2)})`, INVALID)}
  ${put(0, `(i32.add (i32.mul ${digit(1)} (i32.const 10)) ${digit(2)})`)} ${answer(3, 1)}`;

/** The tiny task's spec, with `before` ahead of its code. */
export async function percentSpec(before = "", padding = " "): Promise<TokenSpec> {
  return { abi: STEP_ABI, spec: await stepOf(before + PERCENT_TOKEN), padding: Buffer.from(padding) };
}
