import { UsageError } from "../../base/errors.js";
import type { Counterexample } from "../verdict.js";
import { followedBy, type InputString } from "./batch.js";

export const INVALID = "invalid";
const HEX = "hex:";
/** In hex, it parts a string from the bytes past its end. */
const END = "+";

/** How a task's strings are typed and shown. */
export interface Notation {
  /** What turns text into a string's bytes. */
  encoding: "utf8" | "utf16le";
  /** Every string's length is a multiple of this. */
  unit: number;
  /** Whether an input may name the bytes past its end. */
  isUnpadded?: boolean;
}

export function formatBytes(bytes: Uint8Array): string {
  return `${HEX}${Buffer.from(bytes).toString("hex")}`;
}

/** The text, if it stands for exactly these bytes and holds nothing that a terminal would hide or act on. */
function visibleText(bytes: Uint8Array, encoding: Notation["encoding"]): string | undefined {
  const text = Buffer.from(bytes).toString(encoding);
  const visible = /^[\p{L}\p{N}\p{P}\p{S} ]*$/u.test(text) && Buffer.from(text, encoding).equals(bytes);
  return visible ? text : undefined;
}

/** Plain ASCII with no space at either end is shown as it is, since it survives any copy and paste. */
export function formatInput({ encoding }: Notation, bytes: InputString): string {
  if (bytes.after) return `${formatBytes(bytes)}${END}${Buffer.from(bytes.after).toString("hex")}`;
  const text = visibleText(bytes, encoding) ?? "";
  return /^[!-~]([ -~]*[!-~])?$/.test(text) && !text.startsWith(HEX) ? text : formatBytes(bytes);
}

/** The bytes of the text itself, or of `hex:` and two digits a byte. Otherwise what is wrong with it. */
export function readInput(notation: Notation, input: string): InputString | { problem: string } {
  const { encoding, unit, isUnpadded } = notation;
  if (isUnpadded && input.startsWith(HEX) && input.split(END).length === 2) {
    const [string, after] = input
      .replace(END, END + HEX)
      .split(END)
      .map((part) => readInput(notation, part));
    if ("problem" in string) return string;
    return "problem" in after ? after : followedBy(string, after);
  }
  const digits = input.startsWith(HEX) ? input.slice(HEX.length).replace(/\s/g, "") : undefined;
  if (digits !== undefined && !/^([\da-f]{2})*$/i.test(digits)) {
    return { problem: `After "${HEX}", give two hex digits for each byte, such as ${HEX}4100.` };
  }
  const bytes = digits === undefined ? Buffer.from(input, encoding) : Buffer.from(digits, "hex");
  if (bytes.length % unit === 0) return bytes;
  return { problem: `Its length in bytes is ${bytes.length}. Give a multiple of ${unit}.` };
}

export function parseInput(notation: Notation, input: string): InputString {
  const bytes = readInput(notation, input);
  if ("problem" in bytes) {
    throw new UsageError(`${JSON.stringify(input)} is not an input of this task. ${bytes.problem}`);
  }
  return bytes;
}

/** For a reader: bytes are followed by their text, where they have one. Outputs are read as UTF-8. */
export function inOwnTerms(
  { encoding }: Notation,
  { input, expected, actual }: Counterexample,
): Counterexample {
  const withText = (value: string, as: Notation["encoding"]) => {
    const text = value.startsWith(HEX)
      ? visibleText(Buffer.from(value.slice(HEX.length), "hex"), as)
      : undefined;
    return text === undefined ? value : `${value} ("${text}")`;
  };
  return {
    input: withText(input, encoding),
    expected: withText(expected, "utf8"),
    actual: withText(actual, "utf8"),
  };
}
