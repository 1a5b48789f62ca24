// Printers of few values, whose texts the given keeps in tables.

import { times } from "../../machinery/families/drawing.js";
import { braced, type Code, indented, rowsOf } from "../../machinery/families/emit.js";
import { capitalised, type Printer } from "../isa.js";

export const SPELL_WORD = `// Copies one of the words that "|" separates.
function spellWord(at: usize, words: string, index: i32): usize {
  for (let n = 0; n < words.length; n++) {
    const letter = words.charCodeAt(n);
    if (letter == 124) index--;
    else if (index == 0) store<u8>(at++, letter);
  }
  return at;
}`;

const PUT_ENTRY = {
  8: `// An entry is a text, with its length in the last byte.
@inline function putEntry(at: usize, entry: u64): usize {
  store<u64>(at, entry);
  return at + usize(entry >> 56);
}`,
  16: `@inline function putLongEntry(at: usize, entry: v128): usize {
  v128.store(at, entry);
  return at + i8x16.extract_lane_u(entry, 15);
}`,
};

const MARKS: Record<string, string> = {
  " ": "SPACE",
  ",": "COMMA",
  "#": "HASH",
  $: "DOLLAR",
  ".": "DOT",
  "!": "BANG",
  "-": "DASH",
  "+": "PLUS",
  "(": "PAREN",
  ")": "UNPAREN",
  "[": "BRACKET",
  "]": "UNBRACKET",
  "{": "BRACE",
  "}": "UNBRACE",
};

/** `spell` is the body of a function that writes the text of `value` at `at`, and returns its end. */
function tabulated(printer: Omit<Printer, "quick">, count: number, spell: Code): Printer {
  const longest = Math.max(...times(count, (value) => printer.text(value).length));
  const speller = `spell${capitalised(printer.name)}`;
  const bytes = longest < 8 ? 8 : 16;
  return {
    ...printer,
    quick(_, following) {
      const takesSuffix = longest + following.length < bytes && [...following].every((mark) => mark in MARKS);
      const suffix = takesSuffix ? following : "";
      const table = [printer.name.toUpperCase(), ...[...suffix].map((mark) => MARKS[mark]), "TEXTS"].join(
        "_",
      );
      const spelled = `${speller}(entry, n)`;
      return {
        call: (at, offset) =>
          bytes === 8
            ? `putEntry(${at}, load<u64>(${offset}, ${table}))`
            : `putLongEntry(${at}, v128.load(${offset}, ${table}))`,
        shift: bytes === 8 ? 3 : 4,
        reach: bytes,
        takesSuffix,
        declarations: [
          SPELL_WORD,
          PUT_ENTRY[bytes],
          braced(`function ${speller}(at: usize, value: i32): usize`, spell).join("\n"),
          `const ${table} = memory.data(${count * bytes}, ${bytes});`,
        ],
        tables: [
          braced(
            `for (let n = 0, entry = ${table}; n < ${count}; n++, entry += ${bytes})`,
            `store<u8>(entry + ${bytes - 1}, ${suffix ? `spellWord(${spelled}, "${suffix}", 0)` : spelled} - entry);`,
          ).join("\n"),
        ],
      };
    },
  };
}

export function namePrinter(name: string, names: readonly string[]): Printer {
  const list = `${name.toUpperCase()}_NAMES`;
  const quoted = rowsOf(names, 16).map((row) => `${row.map((one) => `"${one}"`).join(", ")},`);
  return tabulated(
    {
      name,
      spec: `From 0: ${names.map((one) => (one ? `\`${one}\`` : "nothing")).join(", ")}.`,
      text: (value) => names[value],
      literal: [
        [`const ${list}: StaticArray<string> = [`, indented(quoted), "];"],
        braced(`function put${capitalised(name)}(value: i32): void`, `put(${list}[value]);`),
      ],
    },
    names.length,
    `return spellWord(at, "${names.join("|")}", value);`,
  );
}

/** `letters` name the bits, the highest first. */
export function flagPrinter(name: string, letters: string, none: string): Printer {
  const top = letters.length - 1;
  return tabulated(
    {
      name,
      spec: `The letters \`${letters}\` stand for bits ${top} down to 0. Those of the set bits, in that order, or \`${none}\` for none.`,
      text: (value) => [...letters].filter((_, index) => (value >> (top - index)) & 1).join("") || none,
      literal: braced(
        `function put${capitalised(name)}(value: i32): void`,
        `if (value == 0) put("${none}");`,
        [...letters].map((letter, index) => `if (value & ${1 << (top - index)}) put("${letter}");`),
      ),
    },
    1 << letters.length,
    [
      `if (value == 0) return spellWord(at, "${none}", 0);`,
      `for (let n = 0; n <= ${top}; n++) if ((value << n) & ${1 << top}) store<u8>(at++, "${letters}".charCodeAt(n));`,
      "return at;",
    ],
  );
}

/** A float of three bits of exponent, above those of the fraction. It is below 100. */
export function floatPrinter(fractionBits: number, bias: number): Printer {
  const one = 1 << fractionBits;
  const divisor = one << bias;
  return tabulated(
    {
      name: "float",
      spec:
        `With f the low ${fractionBits} bits and e the 3 above them, (1 + f / ${one}) × 2^(e − ${bias}) in decimal, exactly. ` +
        "It has as few digits as will do, but one or more on each side of the point: `0.5`, `2.0`, `1.125`.",
      text(value) {
        const size = ((one + (value % one)) << (value >> fractionBits)) / divisor;
        return Number.isInteger(size) ? `${size}.0` : `${size}`;
      },
      literal: braced(
        "function putFloat(value: i32): void",
        `let rest = (${one} + (value % ${one})) << (value / ${one});`,
        `putDigits(rest / ${divisor}, 10);`,
        'put(".");',
        "do {",
        `  rest = (rest % ${divisor}) * 10;`,
        `  putDigits(rest / ${divisor}, 10);`,
        `} while (rest % ${divisor} != 0);`,
      ),
    },
    8 * one,
    [
      `const size = f64(reinterpret<f32>((value << ${23 - fractionBits}) + (${127 - bias} << 23)));`,
      "if (size >= 10) store<u8>(at++, 48 + i32(size) / 10);",
      "store<u8>(at++, 48 + (i32(size) % 10));",
      "store<u8>(at++, 46);",
      "let rest = size - floor(size);",
      "do {",
      "  store<u8>(at++, 48 + i32(10 * rest));",
      "  rest = 10 * rest - floor(10 * rest);",
      "} while (rest > 0);",
      "return at;",
    ],
  );
}
