import { markdownTable } from "../machinery/families/emit.js";
import { codeOf, codesOf, hex, packed, rangesOf, shown, shownSet } from "./bytes.js";
import type { Spelling } from "./format.js";
import { alphabetsOf, byteDigits, digitsInWords, digitsOf, type Numerals, RADIX_NAMES } from "./numerals.js";

const emitted = (text: string) => codesOf(text).map((code) => `emit(${hex(code)});`);

function forEach(bytes: string, line: (byte: string) => string): string[] {
  return rangesOf(bytes).map(([first, last]) =>
    first === last ? line(hex(first)) : `for (let n = ${hex(first)}; n <= ${hex(last)}; n++) ${line("n")}`,
  );
}

export function listed(title: string, pairs: [byte: string, text: string][]): Spelling {
  const texts = new Map(pairs.map(([byte, text]) => [codeOf(byte), text]));
  return {
    title,
    bytes: pairs.map(([byte]) => byte).join(""),
    spell: (byte) => texts.get(byte) ?? "",
    prose: markdownTable(
      ["Byte", "Spelling"],
      pairs.map(([byte, text]) => [hex(byte), shown(text)]),
    ),
    literal: pairs.map(([byte, text]) => `if (byte === ${hex(byte)}) { ${emitted(text).join(" ")} }`),
    fill: pairs.map(([byte, text]) => `define(${hex(byte)}, ${packed(text)}, ${text.length});`),
  };
}

export function doubled(bytes: string): Spelling {
  return {
    title: "doubling",
    bytes,
    spell: (byte) => String.fromCharCode(byte, byte),
    prose: `Each of ${shownSet(bytes)} is written twice.`,
    literal: "emit(byte);\nemit(byte);",
    fill: forEach(bytes, (byte) => `define(${byte}, ${byte} * 0x101, 2);`),
  };
}

export function flipped(title: string, bytes: string, lead: string, bits: number): Spelling {
  return {
    title,
    bytes,
    spell: (byte) => lead + String.fromCharCode(byte ^ bits),
    prose: `Each of ${shownSet(bytes)} is written as ${shown(lead)} and then the byte xor ${hex(bits)}.`,
    literal: [emitted(lead), `emit(byte ^ ${hex(bits)});`],
    fill: forEach(
      bytes,
      (byte) => `define(${byte}, (${byte} << 8) ^ ${hex((bits << 8) | codeOf(lead))}, 2);`,
    ),
  };
}

/** With an `end`, a number has no leading zeros. */
export function numbered(bytes: string, prefix: string, numerals: Numerals, end = ""): Spelling {
  const { radix } = numerals;
  const count = byteDigits(numerals);
  const least = end ? 1 : count;
  const ten = radix === 16 ? hex(alphabetsOf(numerals)[0][10]) : "0";
  const places = [radix * radix, radix, 1].slice(-count);
  const digitAt = (place: number) =>
    `${end && place > 1 ? `if (byte >= ${place}) ` : ""}emitDigit((byte / ${place}) % ${radix}, ${ten});`;
  return {
    title: `${RADIX_NAMES[radix]} spellings`,
    bytes,
    spell: (byte) => prefix + digitsOf(numerals, byte, least) + end,
    prose:
      `Each of ${shownSet(bytes)} is written as ${shown(prefix)} and its value in ` +
      (end
        ? `${digitsInWords(numerals)}, with no leading zeros, and then ${shown(end)}.`
        : `${count} ${digitsInWords(numerals)}.`),
    literal: [emitted(prefix), places.map(digitAt), emitted(end)],
    fill: forEach(
      bytes,
      (byte) =>
        `defineNumber(${byte}, ${packed(prefix)}, ${prefix.length}, ${radix}, ${least}, ${ten}, ${packed(end)});`,
    ),
  };
}
