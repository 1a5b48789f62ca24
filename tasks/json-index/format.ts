import { times } from "../machinery/families/drawing.js";
import { bytesOf, DIGITS, type Format, LETTERS, type Mechanism, PHRASE, range } from "../scanner/format.js";
import { escapes, quoted, regions } from "../scanner/mechanisms/regions.js";

export const GOAL =
  "Find where the tokens of JSON start, in 64 bytes of text, with a state that carries over.";

const structurals: Mechanism = {
  title: "Structurals",
  prose:
    "An operator is marked, and so is the first byte of a string, number or literal. A control byte in a string is an error. " +
    "As in simdjson on x86, 0c and 1a count as operators: outside a string they are invalid anyway, and the parser refuses them.",
  sets: { OPERATOR: [...bytesOf("{}[]:,"), 0x0c, 0x1a], BLANK: bytesOf(" \t\n\r"), CONTROL: range(0, 31) },
  state: { inScalar: 1 },
  marks: ["starts", "errors"],
  step: [
    "const isQuote = is(QUOTE) && !escaped;",
    "const isScalar = !is(OPERATOR) && !is(BLANK);",
    "const wasOutside = isQuote ? region != 0 : region == 0;",
    "if (wasOutside && (isScalar ? !inScalar : !is(BLANK))) mark(starts);",
    "inScalar = isScalar && !isQuote ? 1 : 0;",
    "if (region && is(CONTROL)) mark(errors);",
  ],
  masks: [
    "const quotes = QUOTE & ~escaped;",
    "const unquoted = ~(OPERATOR | BLANK | quotes);",
    "starts |= (OPERATOR | ~(BLANK | after(unquoted, inScalar))) & ~(inside ^ quotes);",
    "inScalar = unquoted >> 63;",
    "errors |= CONTROL & inside;",
  ],
  samples: [],
};

const KEY = `"${LETTERS}":`;
const VALUES = [
  `"${PHRASE}"`,
  `"${LETTERS}"`,
  DIGITS,
  `${DIGITS}.${DIGITS}`,
  "true",
  "null",
  `[${DIGITS},${DIGITS}]`,
];
const COMPACT = [...VALUES.map((value) => `${KEY}${value},`), `${KEY}{${KEY}${DIGITS}},`];
const ESCAPED = ['\\"', "\\n", "\\\\", "\\/", "\\u00e9"].map((one) => `${KEY}"${PHRASE}${one}${LETTERS}",`);

export const JSON_SYNTAX: Format = {
  introduction: `This is the heart of simdjson's first stage. It turns 64 bytes of JSON at a time into bit masks, so that the parser
visits only the bytes where a token starts. A small state carries over from one block to the next. UTF-8 is not validated.`,
  mechanisms: [escapes("\\", '"'), regions([quoted("QUOTE", '"', true)]), structurals],
  classes: [
    { name: "compact", share: 5, samples: COMPACT },
    { name: "indented", share: 3, samples: VALUES.map((value) => `\n    ${KEY} ${value},`) },
    { name: "with escapes", share: 1, samples: [...COMPACT, ...ESCAPED] },
    {
      name: "numbers",
      share: 1,
      samples: times(2, (n) => `[${"-".repeat(n)}${DIGITS}.${DIGITS},${DIGITS}],`),
    },
  ],
  example: '{"a\\"b": [12.5, true], "c\\\\": "x, {y}", "bad": "\t", "n": null}',
};
