import { times } from "../machinery/families/drawing.js";

export const codeOf = (byte: string): number => byte.charCodeAt(0);
export const codesOf = (bytes: string): number[] => [...bytes].map(codeOf);
export const utf8 = (point: number): string => Buffer.from(String.fromCodePoint(point)).toString("latin1");

export function span(first: number, last: number): string {
  return String.fromCharCode(...times(last - first + 1, (n) => first + n));
}

export function without(bytes: string, others: string): string {
  return [...bytes].filter((byte) => !others.includes(byte)).join("");
}

export const EVERY_BYTE = span(0, 0xff);
export const CONTROLS = span(0, 0x1f);
export const HIGH_BYTES = span(0x80, 0xff);

export function rangesOf(bytes: string): [first: number, last: number][] {
  const ranges: [number, number][] = [];
  for (const code of [...new Set(codesOf(bytes))].sort((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last?.[1] === code - 1) last[1] = code;
    else ranges.push([code, code]);
  }
  return ranges;
}

export function hex(byte: number | string): string {
  return `0x${(typeof byte === "string" ? codeOf(byte) : byte).toString(16).padStart(2, "0")}`;
}

/** The number that a little-endian load of these bytes gives. */
export function packed(bytes: string): string {
  return `0x${Buffer.from(bytes, "latin1").reverse().toString("hex") || "0"}`;
}

/** A condition in AssemblyScript. */
export function isAmong(variable: string, bytes: string): string {
  const test = ([first, last]: [number, number]) =>
    first === last
      ? `${variable} === ${hex(first)}`
      : `(${variable} >= ${hex(first)} && ${variable} <= ${hex(last)})`;
  return rangesOf(bytes).map(test).join(" || ");
}

/** For Markdown. Bytes that are invisible, or that would break a table or a code span, are in hex. */
export function shown(bytes: string): string {
  const pieces = bytes.match(/[!-_a-{}~]+|[\s\S]/g) ?? [];
  return pieces.map((piece) => (/^[!-_a-{}~]/.test(piece) ? `\`${piece}\`` : hex(piece))).join(" ");
}

export function shownSet(bytes: string): string {
  const show = ([first, last]: [number, number]) =>
    last - first > 3 ? [`${hex(first)} to ${hex(last)}`] : [...span(first, last)].map(shown);
  return rangesOf(bytes).flatMap(show).join(", ");
}

/** An AssemblyScript string. */
export function quoted(bytes: string): string {
  return `"${bytes.replace(/[^ !#-[\]-~]/g, (byte) => `\\x${hex(byte).slice(2)}`)}"`;
}

export function identifier(...words: string[]): string {
  return words.join(" ").replace(/ (\w)/g, (_, letter) => letter.toUpperCase());
}
