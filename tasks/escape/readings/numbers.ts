import { times } from "../../machinery/families/drawing.js";
import { braced, type Code, loop } from "../../machinery/families/emit.js";
import { hex, quoted, shown, utf8 } from "../bytes.js";
import type { Escape } from "../format.js";
import { alphabetsOf, byteDigits, digitsInWords, digitsOf, type Numerals, RADIX_NAMES } from "../numerals.js";

/** The first and last code point of what a workload's text is mostly written in. */
export type Script = readonly [first: number, last: number];

function literalDigit({ radix, letters = "lower" }: Numerals, address: string): string {
  return `digit(load<u8>(${address}), ${radix}, ${letters !== "lower"}, ${letters !== "upper"})`;
}

function literalNumber(numerals: Numerals, count: number): Code {
  return [
    "let value = 0;",
    loop(
      "n",
      count,
      `const next = ${literalDigit(numerals, "at + n")};`,
      "if (next < 0) return 0;",
      `value = value * ${numerals.radix} + next;`,
    ),
  ];
}

/** A digit's value, or -1. */
function digitTable(table: string, numerals: Numerals) {
  const firstLetters = numerals.radix === 16 ? alphabetsOf(numerals).map((alphabet) => alphabet[10]) : [];
  return {
    declare: `const ${table} = memory.data(256);`,
    fill: [
      `for (let n = 0; n < 256; n++) store<i8>(${table} + n, -1);`,
      `for (let n = 0; n < ${Math.min(numerals.radix, 10)}; n++) store<i8>(${table} + 0x30 + n, n);`,
      firstLetters.map(
        (first) => `for (let n = 0; n < 6; n++) store<i8>(${table} + ${hex(first)} + n, 10 + n);`,
      ),
    ],
  };
}

const lookUp = (table: string, at: number | string) => `<i32>load<i8>(byteAt(${at}), ${table})`;

/** Negative if any digit is. */
function joined(digits: string[], bits: number): string {
  const shifts = digits.map((_, n) => bits * (digits.length - 1 - n));
  return digits.map((digit, n) => (shifts[n] ? `(${digit} << ${shifts[n]})` : digit)).join(" | ");
}

function sampleDigits(numerals: Numerals, value: string, least: number): string {
  const [usual, other] = alphabetsOf(numerals).map(quoted);
  return `emitNumber(${value}, ${least}, ${other ? `below(8) ? ${usual} : ${other}` : usual});`;
}

function samplePoint([first, last]: Script, limit: number): string {
  return `below(16) ? ${hex(first)} + below(${last - first + 1}) : below(1 + below(${limit}))`;
}

export function numberedByte(prefix: string, numerals: Numerals): Escape {
  const { radix } = numerals;
  const count = byteDigits(numerals);
  const table = `${RADIX_NAMES[radix].toUpperCase()}_DIGITS`;
  const digits = times(count, (n) => lookUp(table, n ? `at + ${n}` : "at"));
  return {
    title: `${RADIX_NAMES[radix]} bytes`,
    prefix,
    follows: alphabetsOf(numerals).join(""),
    prose:
      `${shown(prefix)} and exactly ${count} ${digitsInWords(numerals)} stand for the byte with that value` +
      (radix === 16 ? "." : `, which is at most ${digitsOf(numerals, 255, 3)}.`),
    example: { token: prefix + digitsOf(numerals, 0x2f, count), bytes: "/" },
    literal: [
      literalNumber(numerals, count),
      radix !== 16 && "if (value > 255) return 0;",
      `put(value);\nreturn at + ${count};`,
    ],
    sample: sampleDigits(numerals, "below(4) ? 0x80 + below(0x80) : below(0x80)", count),
    given: {
      tables: digitTable(table, numerals),
      length: prefix.length + count,
      byte:
        radix === 10
          ? [
              ["hundreds", "tens", "ones"].map((name, n) => `const ${name} = ${digits[n]};`),
              "return (hundreds * 100 + tens * 10 + ones) | ((hundreds | tens | ones) >> 31);",
            ]
          : `return ${joined(digits, radix === 16 ? 4 : 3)};`,
    },
  };
}

export function codePoint(prefix: string, letters: Numerals["letters"], script: Script): Escape {
  const numerals: Numerals = { radix: 16, letters };
  const digits = times(4, (n) => lookUp("POINT_DIGITS", prefix.length + n));
  return {
    title: "code points",
    prefix,
    follows: alphabetsOf(numerals).join(""),
    prose:
      `As in Java, ${shown(prefix)} and exactly 4 ${digitsInWords(numerals)} stand for the UTF-8 of that code point, in 1 to 3 ` +
      "bytes. The surrogates, 0xd800 to 0xdfff, are invalid.",
    example: { token: prefix + digitsOf(numerals, 0x20ac, 4), bytes: utf8(0x20ac) },
    literal: [
      literalNumber(numerals, 4),
      "if (value >= 0xd800 && value <= 0xdfff) return 0;\nputUtf8(value);\nreturn at + 4;",
    ],
    sample: sampleDigits(numerals, samplePoint(script, 0x3000), 4),
    given: {
      tables: digitTable("POINT_DIGITS", numerals),
      body: [
        `const point = ${joined(digits, 4)};`,
        "if (point < 0 || point >> 11 === 0xd800 >> 11) return -1;",
        `from = ${prefix.length + 4};\nto = putPoint(point);`,
      ],
    },
  };
}

/** Its digits are too few to reach the surrogates. */
export function reference(prefix: string, numerals: Numerals, end: string, script: Script): Escape {
  const { radix } = numerals;
  const most = radix === 16 ? 3 : 4;
  const next = (n: number): Code => {
    const at = prefix.length + n;
    if (n === most) return `from = ${at};`;
    const digit = `digit${n}`;
    return [
      `const ${digit} = ${lookUp("REFERENCE_DIGITS", at)};`,
      `if (${digit} < 0) from = ${at};`,
      braced("else", `point = point * ${radix} + ${digit};`, next(n + 1)),
    ];
  };
  return {
    title: "numeric references",
    prefix,
    follows: alphabetsOf(numerals).join(""),
    prose:
      `As in XML, ${shown(prefix)}, 1 to ${most} ${digitsInWords(numerals)} and ${shown(end)} stand for the UTF-8 of that code point, ` +
      "in 1 to 3 bytes. Leading zeros are allowed, and count as digits.",
    example: { token: prefix + digitsOf(numerals, 0xe9, 1) + end, bytes: utf8(0xe9) },
    literal: [
      "let value = 0;",
      loop(
        "n",
        most,
        `const next = ${literalDigit(numerals, "at + n")};`,
        "if (next < 0) return 0;",
        `value = value * ${radix} + next;`,
        braced(`if (load<u8>(at + n + 1) === ${hex(end)})`, "putUtf8(value);\nreturn at + n + 2;"),
      ),
      "return 0;",
    ],
    sample: [
      sampleDigits(numerals, samplePoint(script, radix === 16 ? 4096 : 10000), 1),
      `emit(${hex(end)});`,
    ],
    given: {
      tables: digitTable("REFERENCE_DIGITS", numerals),
      body: [
        `let point = ${lookUp("REFERENCE_DIGITS", prefix.length)};`,
        "if (point < 0) return -1;",
        next(1),
        `if (byteAt(from++) !== ${hex(end)}) return -1;`,
        "to = putPoint(point);",
      ],
    },
  };
}
