import { UsageError } from "../../base/errors.js";
import type { Counterexample } from "../verdict.js";
import { floatText, parseFloatBits } from "./float-bits.js";
import type { NumberSignature } from "./signature.js";

export function hexBits(bits: number): string {
  return `0x${bits.toString(16).padStart(8, "0")}`;
}

/** A float is given by its bits, which alone tell one NaN from another. */
export function formatInput({ input }: NumberSignature, bits: number): string {
  return input === "f32" ? hexBits(bits) : String(bits);
}

/** The bits of an input of the domain, from a decimal number or "0x…". Undefined for anything else. */
export function readInput({ input, domainBits }: NumberSignature, text: string): number | undefined {
  const trimmed = text.trim();
  let bits: number | undefined;
  if (/^0x[\da-f]+$/i.test(trimmed)) bits = Number(trimmed);
  else if (input === "f32") bits = parseFloatBits(trimmed);
  else if (/^\+?\d+$/.test(trimmed)) bits = Number(trimmed);
  return bits !== undefined && bits < 2 ** domainBits ? bits : undefined;
}

export function parseInput(signature: NumberSignature, text: string): number {
  const bits = readInput(signature, text);
  if (bits !== undefined) return bits;
  const last = 2 ** signature.domainBits - 1;
  const decimal =
    signature.input === "f32" ? "a decimal number such as -1.5e3" : `a whole number from 0 to ${last}`;
  throw new UsageError(
    `${JSON.stringify(text)} is not an input of this task. Give ${decimal}, or bits from 0x0 to ${hexBits(last)}.`,
  );
}

/** Printable ASCII as it is, and any other byte as \xNN. */
export function formatText(bytes: Uint8Array): string {
  return Buffer.from(bytes)
    .toString("latin1")
    .replace(/[^ -~]/g, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

/** For a reader: numbers both as decimals and as bits, and text in quotes. */
export function inOwnTerms(
  signature: NumberSignature,
  { input, expected, actual, fault }: Counterexample,
): Counterexample {
  const number = (type: "u32" | "f32", bits: number) =>
    `${type === "f32" ? floatText(bits) : bits} (${hexBits(bits)})`;
  const result = (text: string) =>
    signature.output === "text" ? `"${text}"` : number(signature.output, Number(text));
  return {
    input: number(signature.input, Number(input)),
    expected: result(expected),
    actual: fault ? actual : result(actual),
  };
}
