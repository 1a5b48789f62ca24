import { type Drawing, times } from "../../machinery/families/drawing.js";
import { braced } from "../../machinery/families/emit.js";
import { bytesOf, DIGITS, LETTERS, type Mechanism, range } from "../format.js";
import { type Context, DIGIT, LETTER, markOutside, outside, Palette, shown } from "./palette.js";

const HEX = [...DIGIT, ...range(65, 70), ...range(97, 102)];
const KEYWORDS = "and asc def div end for get int key let mod new nil not out ref set sub try use var xor";

export function tokenStarts(context: Context): Mechanism {
  const operators = context.palette.some(context.drawing.between(5, 11));
  return {
    title: "Tokens",
    prose: "A token starts at each operator, and at the first byte of each word.",
    sets: { OPERATOR: bytesOf(operators), WORD: context.word },
    state: { inWord: 1 },
    marks: ["tokens"],
    step: [
      `if (is(WORD)) { if (!inWord) ${markOutside(context, "tokens")} inWord = 1; }`,
      `else { if (is(OPERATOR)) ${markOutside(context, "tokens")} inWord = 0; }`,
    ],
    masks: [
      `tokens |= ${outside(context, "OPERATOR | (WORD & ~after(WORD, inWord))")};`,
      "inWord = WORD >> 63;",
    ],
    samples: [...operators].map((operator) => `${LETTERS}${operator}`),
  };
}

/** Two mechanisms alone have so few settings that seeds would repeat. This has a million. */
export function separators(drawing: Drawing): Mechanism {
  const bytes = new Palette(drawing).some(drawing.between(4, 6));
  return {
    title: "Separators",
    prose: "Each separator is marked, wherever it stands.",
    sets: { SEPARATOR: bytesOf(bytes) },
    state: {},
    marks: ["separators"],
    step: "if (is(SEPARATOR)) mark(separators);",
    masks: "separators |= SEPARATOR;",
    samples: [...bytes].map((separator) => `${LETTERS}${separator}`),
  };
}

export function pairs(context: Context): Mechanism {
  const { drawing, palette } = context;
  const bytes = [...palette.some(5)];
  const all = bytes.flatMap((first) => bytes.map((second) => first + second));
  const chosen = drawing.shuffled(all).slice(0, drawing.between(4, 7)).sort();
  const groups = bytes
    .map((first) => ({ first, seconds: chosen.filter((pair) => pair[0] === first).map((pair) => pair[1]) }))
    .filter(({ seconds }) => seconds.length > 0);
  const either = (parts: string[]) => parts.reduce((a, b) => `v128.or(${a}, ${b})`);
  const equals = (vector: string, one: string) => `i8x16.eq(${vector}, splat(${bytesOf(one)}))`;
  return {
    title: "Two-byte operators",
    prose: `${chosen.map(shown).join(", ")} are matched from the left, and never overlap. The second byte is marked.`,
    sets: Object.fromEntries(
      groups.map(({ first, seconds }) => [`AFTER_${bytesOf(first)}`, bytesOf(seconds.join(""))]),
    ),
    lookBack: 1,
    state: { joined: 1 },
    marks: ["seconds"],
    step: [
      "if (joined) joined = 0;",
      braced(
        `else if (${groups.map(({ first }) => `(c1 == ${bytesOf(first)} && is(AFTER_${bytesOf(first)}))`).join(" || ")})`,
        `joined = 1; ${markOutside(context, "seconds")}`,
      ),
    ],
    vectors: {
      PAIR: either(
        groups.map(
          ({ first, seconds }) =>
            `v128.and(${equals("c1", first)}, ${either(seconds.map((one) => equals("c", one)))})`,
        ),
      ),
    },
    masks: [
      "const joins = everyOther(PAIR & ~joined);",
      `seconds |= ${outside(context, "joins")};`,
      "joined = joins >> 63;",
    ],
    samples: chosen.map((pair) => `${LETTERS} ${pair} `),
  };
}

export function numbers(context: Context): Mechanism {
  const { drawing, palette, word } = context;
  const point = palette.take(".", ".", ",");
  const suffixes = drawing.shuffled([..."abefklmnuxEFKLMUX"]).slice(0, drawing.between(2, 6));
  const onePoint = drawing.coin();
  return {
    title: "Numbers",
    prose: `A number starts at a digit that follows no byte of a word, and runs over words and points. A byte in it that is no numeral is an error${onePoint ? ", as is any point after its first" : ""}.`,
    sets: {
      DIGIT,
      WORD: word,
      POINT: bytesOf(point),
      NUMERAL: [...DIGIT, ...bytesOf(point + suffixes.join(""))],
    },
    state: { inNumber: 1, afterWord: 1, ...(onePoint && { hadPoint: 1 }) },
    marks: ["numbers", "errors"],
    step: [
      "if (is(WORD)) { if (!afterWord && is(DIGIT)) inNumber = 1; afterWord = 1; }",
      "else { if (!is(POINT)) inNumber = 0; afterWord = 0; }",
      braced("if (inNumber)", [
        markOutside(context, "numbers"),
        `if (!is(NUMERAL)) ${markOutside(context, "errors")}`,
        onePoint && `if (is(POINT)) { if (hadPoint) ${markOutside(context, "errors")} hadPoint = 1; }`,
      ]),
      onePoint && "else hadPoint = 0;",
    ],
    masks: [
      "const number = latch(DIGIT & ~after(WORD, afterWord), ~(WORD | POINT), inNumber);",
      onePoint && "const fraction = latch(POINT & number, ~number, hadPoint);",
      `const ownNumber = ${outside(context, "number")};`,
      "numbers |= ownNumber;",
      `errors |= ownNumber & ${onePoint ? "(~NUMERAL | (POINT & after(fraction, hadPoint)))" : "~NUMERAL"};`,
      "inNumber = number >> 63;",
      "afterWord = WORD >> 63;",
      onePoint && "hadPoint = fraction >> 63;",
    ],
    samples: [
      `${DIGITS} `,
      `${DIGITS}${point}${DIGITS} `,
      `${DIGITS}${suffixes[0]} `,
      `${LETTERS}${DIGITS} `,
    ],
  };
}

export function keywords(context: Context): Mechanism {
  const { drawing } = context;
  const words = drawing.shuffled(KEYWORDS.split(" ")).slice(0, drawing.between(3, 5)).sort();
  const anyCase = drawing.coin();
  const names = ["c2", "c1", "c"];
  const folded = (name: string) => (anyCase ? `(${name} | 32)` : name);
  const matches = (word: string) =>
    bytesOf(word)
      .map((byte, i) => `i8x16.eq(${anyCase ? `v128.or(${names[i]}, splat(32))` : names[i]}, splat(${byte}))`)
      .reduce((a, b) => `v128.and(${a}, ${b})`);
  const key = (word: string) => `0x${Buffer.from(word).toString("hex")}`;
  return {
    title: "Keywords",
    prose: `The last byte of ${words.map(shown).join(", ")} is marked${anyCase ? " in either case" : ""}, also within a longer word: the parser checks the ends.`,
    sets: {},
    lookBack: 2,
    state: {},
    marks: ["keywords"],
    step: [
      `const three = (${folded("c2")} << 16) | (${folded("c1")} << 8) | ${folded("c")};`,
      `if (${words.map((word) => `three == ${key(word)}`).join(" || ")}) ${markOutside(context, "keywords")}`,
    ],
    vectors: { KEYWORD: words.map(matches).reduce((a, b) => `v128.or(${a}, ${b})`) },
    masks: `keywords |= ${outside(context, "KEYWORD")};`,
    samples: [...words, ...(anyCase ? [words[0].toUpperCase()] : [])].map((word) => `${word} `),
  };
}

export function references({ drawing, palette }: Context): Mechanism {
  const [start, end] = [palette.take("&", "$", "@"), palette.take(";", ":", "!")];
  const name = drawing.oneOf([LETTER, [...LETTER, ...DIGIT], [...range(97, 122), ...DIGIT]]);
  const needsEnd = drawing.coin();
  return {
    title: "References",
    prose: `A reference is ${shown(start)}, a name that may be empty, and ${shown(end)}, which is marked. It counts anywhere.${needsEnd ? " Any other end is an error." : ""}`,
    sets: { REFERENCE: bytesOf(start), NAME: name, TERMINATOR: bytesOf(end) },
    state: { inReference: 1 },
    marks: ["references", ...(needsEnd ? ["errors"] : [])],
    step: [
      braced("if (inReference && !is(NAME))", [
        `if (is(TERMINATOR)) mark(references);${needsEnd ? " else mark(errors);" : ""}`,
        "inReference = 0;",
      ]),
      "if (is(REFERENCE)) inReference = 1;",
    ],
    masks: [
      "const reference = latch(REFERENCE, ~(NAME | REFERENCE), inReference);",
      "const pastName = after(reference, inReference) & ~NAME;",
      "references |= pastName & TERMINATOR;",
      needsEnd && "errors |= pastName & ~TERMINATOR;",
      "inReference = reference >> 63;",
    ],
    samples: [`${start}${LETTERS}${end}`],
  };
}

export function codes({ drawing, palette }: Context): Mechanism {
  const start = palette.take("%", "=", "^", "~");
  const [digits, count, base] = drawing.oneOf([
    [HEX, 2, "hex"],
    [HEX, 4, "hex"],
    [[...DIGIT, ...range(65, 70)], 2, "capital hex"],
    [range(48, 55), 3, "octal"],
  ] as const);
  return {
    title: "Byte codes",
    prose: `${count} ${base} digits must follow each ${shown(start)}, anywhere. Bit n of \`owed\` asks for one n bytes on.`,
    sets: { CODE: bytesOf(start), CODE_DIGIT: digits },
    state: { owed: count },
    marks: ["errors"],
    step: [
      "if ((owed & 1) && !is(CODE_DIGIT)) mark(errors);",
      `owed = is(CODE) ? ${2 ** count - 1} : owed >> 1;`,
    ],
    masks: braced("if (CODE | owed)", [
      `errors |= (owed | ${times(count, (n) => `(CODE << ${n + 1})`).join(" | ")}) & ~CODE_DIGIT;`,
      `owed = ${times(count, (n) => `(CODE >> ${63 - n})`).join(" | ")};`,
    ]),
    samples: ["2041", "3712", "0533"].map((code) => `${LETTERS}${start}${code.slice(0, count)}`),
  };
}

export function longRuns({ drawing, word }: Context): Mechanism {
  const length = drawing.between(6, 14);
  const [set, bytes, what] = drawing.oneOf([
    ["WORD", word, "word bytes"],
    ["HEX", HEX, "hex digits"],
    ["BASE64", [...LETTER, ...DIGIT, 43, 47], "base64 digits"],
    ["DIGIT", DIGIT, "digits"],
  ] as const);
  const shifts: number[] = [];
  for (let covered = 1; covered < length; covered += shifts[shifts.length - 1])
    shifts.push(Math.min(covered, length - covered));
  return {
    title: "Long runs",
    prose: `A run of ${what} may be a key that has leaked. It is marked from its ${length}th byte on, anywhere.`,
    sets: { [set]: bytes },
    state: { streak: 4 },
    marks: ["secrets"],
    step: [
      `if (is(${set})) { if (streak < 15) streak++; if (streak >= ${length}) mark(secrets); }`,
      "else streak = 0;",
    ],
    masks: [
      `let long = ${set};`,
      shifts.map((shift) => `long &= long << ${shift};`),
      `secrets |= long | (${set} & ~(${set} + 1) & u64(i64(-${2 ** (length - 1)}) >> i64(streak)));`,
      `streak = min<u64>(clz(~${set}), 15);`,
    ],
    samples: [`${DIGITS.repeat(4)} `, `${DIGITS}e${DIGITS}ab${DIGITS}${DIGITS} `],
  };
}

export function utf8({ drawing }: Context): Mechanism {
  const longest = drawing.between(3, 4);
  const leads = times(longest - 1, (n) => ({ set: `LEAD${n + 2}`, first: [0xc0, 0xe0, 0xf0][n], n }));
  const refused = drawing.oneOf([[0xc0, 0xc1], range(longest === 3 ? 0xf0 : 0xf5, 0xff), []]);
  return {
    title: "UTF-8",
    prose: `A character has up to ${longest} bytes. Trailing bytes must stand just where a lead byte asks for them, anywhere.`,
    sets: {
      TRAIL: range(0x80, 0xbf),
      ...Object.fromEntries(leads.map(({ set, first }) => [set, range(first, 0xff)])),
      ...(refused.length > 0 && { REFUSED: refused }),
    },
    state: { trails: longest - 1 },
    marks: ["errors"],
    step: [
      "if (is(TRAIL) ? !(trails & 1) : trails & 1) mark(errors);",
      "trails >>= 1;",
      braced("if (c >= 128)", [
        leads.map(({ set, n }) => `if (is(${set})) trails |= ${2 ** n};`),
        refused.length > 0 && "if (is(REFUSED)) mark(errors);",
      ]),
    ],
    masks: braced("if (anyHighByte() | i32(trails))", [
      `errors |= TRAIL ^ (trails | ${leads.map(({ set, n }) => `(${set} << ${n + 1})`).join(" | ")});`,
      refused.length > 0 && "errors |= REFUSED;",
      `trails = ${leads.map(({ set, n }) => `(${set} >> ${63 - n})`).join(" | ")};`,
    ]),
    samples: [
      `${LETTERS}\xc3\xa9${LETTERS} `,
      "\xe6\x97\xa5\xe6\x9c\xac ",
      longest > 3 ? "\xf0\x9f\x99\x82 " : "\xd0\xb4\xd0\xb0 ",
    ],
  };
}
