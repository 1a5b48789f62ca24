import { braced, type Code } from "../../machinery/families/emit.js";
import { bytesOf, LETTERS, type Mechanism, PHRASE } from "../format.js";
import { type Context, LINE_FEED, shown } from "./palette.js";

/** A test of one byte, as a step and as a mask. */
interface Test {
  step: string;
  mask: string;
}

/** A kind of string or comment. No byte opens two kinds. */
export interface Region extends Pick<Mechanism, "prose" | "sets" | "vectors" | "lookBack"> {
  mark: "strings" | "comments";
  opens: Test;
  closes: Test;
  spelling: [open: string, close: string];
}

function unescaped(set: string, hasEscapes: boolean): Test {
  return hasEscapes
    ? { step: `is(${set}) && !escaped`, mask: `${set} & ~escaped` }
    : { step: `is(${set})`, mask: set };
}

export function quoted(set: string, quote: string, hasEscapes: boolean, endsWithLine = false): Region {
  const opens = unescaped(set, hasEscapes);
  return {
    prose: `a string between two ${shown(quote)}${endsWithLine ? ", which the end of its line closes too" : ""}`,
    sets: { [set]: bytesOf(quote), ...(endsWithLine && LINE_FEED) },
    mark: "strings",
    opens,
    closes: endsWithLine ? { step: `(${opens.step}) || is(LF)`, mask: `(${opens.mask}) | LF` } : opens,
    spelling: [quote, quote],
  };
}

export const OTHER_REGIONS: ((context: Context) => Region)[] = [
  ({ palette, drawing, hasEscapes }) => {
    const takesEscapes = hasEscapes && drawing.coin();
    return quoted("QUOTE2", palette.take("'", '"', "`"), takesEscapes, drawing.coin());
  },
  ({ palette, drawing, hasEscapes }) => {
    const [start, continues] = [palette.take("#", ";", "%", "!"), hasEscapes && drawing.coin()];
    return {
      prose: `a comment from ${shown(start)} to the end of the line${continues ? ", which an escape continues" : ""}`,
      sets: { REMARK: bytesOf(start), ...LINE_FEED },
      mark: "comments",
      opens: unescaped("REMARK", false),
      closes: unescaped("LF", continues),
      spelling: [start, "\n"],
    };
  },
  ({ palette }) => {
    const spelling = palette.take("(*)", "{-}", "<#>", "{#}", "<%>", "[*]");
    const [first, middle, last] = bytesOf(spelling);
    const [open, close] = [spelling.slice(0, 2), spelling.slice(1)];
    return {
      prose: `a comment from ${shown(open)} to ${shown(close)}. Each acts at its second byte, and ${shown(spelling)} is both`,
      sets: {},
      lookBack: 1,
      vectors: {
        COMMENT_OPEN: `v128.and(i8x16.eq(c1, splat(${first})), i8x16.eq(c, splat(${middle})))`,
        COMMENT_CLOSE: `v128.and(i8x16.eq(c1, splat(${middle})), i8x16.eq(c, splat(${last})))`,
      },
      mark: "comments",
      opens: { step: `c == ${middle} && c1 == ${first}`, mask: "COMMENT_OPEN" },
      closes: { step: `c == ${last} && c1 == ${middle}`, mask: "COMMENT_CLOSE" },
      spelling: [open, close],
    };
  },
  ({ palette, drawing, hasEscapes }) => {
    const [open, close] = palette.take("[]", "<>", "{}");
    return {
      prose: `a quoted name from ${shown(open)} to ${shown(close)}`,
      sets: { NAME_OPEN: bytesOf(open), NAME_CLOSE: bytesOf(close) },
      mark: "strings",
      opens: unescaped("NAME_OPEN", false),
      closes: unescaped("NAME_CLOSE", hasEscapes && drawing.coin()),
      spelling: [open, close],
    };
  },
];

/** One kind of region, or three, of which the first is between plain quotes. So every `region` has a meaning. */
export function regions(kinds: Region[]): Mechanism {
  const chain = (make: (kind: Region, number: number) => string): Code =>
    kinds.map((kind, index) => `${index > 0 ? "else " : ""}${make(kind, index + 1)}`);
  const marks = [...new Set(kinds.map(({ mark }) => mark))];
  const spelt = ({ spelling: [open, close] }: Region, text: string) => `${open}${text}${close} `;
  return {
    title: marks.length > 1 || marks[0] === "comments" ? "Regions" : "Strings",
    prose: [
      ...kinds.map(({ prose }, index) => `Region ${index + 1} is ${prose}.`),
      kinds.length > 1 ? "Within a region, only its own end counts." : [],
      "The byte that opens a region is in it, and the one that closes it is not.",
    ]
      .flat()
      .join(" "),
    sets: Object.assign({}, ...kinds.map(({ sets }) => sets)),
    vectors: Object.assign({}, ...kinds.map(({ vectors }) => vectors)),
    lookBack: Math.max(...kinds.map(({ lookBack = 0 }) => lookBack)),
    state: { region: kinds.length > 1 ? 2 : 1 },
    delimiters: kinds.length > 1 ? bytesOf(`${kinds.flatMap(({ spelling }) => spelling).join("")}\n`) : [],
    marks,
    step: [
      braced(
        "if (!region)",
        chain(({ opens }, number) => `if (${opens.step}) region = ${number};`),
      ),
      kinds.map(
        ({ closes }, index) => `else if (region == ${index + 1}) { if (${closes.step}) region = 0; }`,
      ),
      marks.length === 1
        ? `if (region) mark(${marks[0]});`
        : chain(({ mark }, number) => `if (region == ${number}) mark(${mark});`),
    ],
    masks: kinds.length > 1 ? severalKinds(kinds) : oneKind(kinds[0]),
    samples: kinds.flatMap((kind) => [
      spelt(kind, PHRASE),
      spelt(kind, LETTERS),
      ...kinds
        .filter((other) => other !== kind)
        .map(({ spelling }) => spelt(kind, `${PHRASE}${spelling[0]}${LETTERS}`)),
    ]),
  };
}

function oneKind({ opens, closes, mark }: Region): Code {
  const inside =
    opens === closes
      ? `prefixXor((${opens.mask}) ^ region)`
      : closes.mask.includes(opens.mask)
        ? `togglesInLine(${opens.mask}, LF, region)`
        : `latch(${opens.mask}, ${closes.mask}, region)`;
  return [`const inside = ${inside};`, "region = inside >> 63;", `${mark} |= inside;`];
}

function severalKinds(kinds: Region[]): Code {
  const commentKinds = [1, 2, 3].filter((number) => kinds[number - 1].mark === "comments");
  const isComment = commentKinds.length > 1 ? "region > 1" : `region == ${commentKinds[0]}`;
  const hasComments = commentKinds.length > 0;
  const noteComment = hasComments && `comments |= select<u64>(span, 0, ${isComment});`;
  return [
    kinds.map(
      ({ opens, closes }, k) => `const opens${k + 1} = ${opens.mask}, closes${k + 1} = ${closes.mask};`,
    ),
    "let inside: u64;",
    braced("if (!(opens2 | opens3 | (region >> 1)))", [
      "inside = prefixXor(opens1 ^ region);",
      "region = inside >> 63;",
    ]),
    braced("else", [
      "// Finish the region that is open, and then take one region a turn. A borrow runs from its start to its end.",
      "let ends = select<u64>(select<u64>(closes3, closes2, region == 3), closes1, region > 1);",
      "let borrowed = ends - u64(region != 0);",
      "let span = borrowed & ~ends;",
      "inside = span;",
      noteComment,
      "let starts = (opens1 | opens2 | opens3) & ~(borrowed ^ ends);",
      braced("while (starts)", [
        "const start = starts & -starts;",
        "const is1 = (start & opens1) != 0, is2 = (start & opens2) != 0;",
        "region = select<u64>(1, select<u64>(2, 3, is2), is1);",
        "ends = select<u64>(closes1 ^ start, select<u64>(closes2, closes3, is2) & ~start, is1);",
        "borrowed = ends - start;",
        "span = borrowed & ~ends;",
        "inside |= span;",
        noteComment,
        "starts &= ~(borrowed ^ ends);",
      ]),
      "region &= u64(i64(inside) >> 63);",
    ]),
    hasComments ? "strings |= inside ^ comments;" : "strings |= inside;",
  ];
}

export function escapes(escaper: string, quote: string, allowed?: string): Mechanism {
  return {
    title: "Escapes",
    prose: `${shown(escaper)} escapes the next byte, anywhere, unless it is escaped itself.${allowed ? " Only some bytes may be escaped." : ""}`,
    sets: { ESCAPE: bytesOf(escaper), ...(allowed && { ESCAPABLE: bytesOf(allowed) }) },
    state: { escaping: 1 },
    delimiters: bytesOf(escaper),
    marks: allowed ? ["errors"] : [],
    step: [
      "const escaped = escaping;",
      "escaping = is(ESCAPE) && !escaped ? 1 : 0;",
      !!allowed && "if (escaped && !is(ESCAPABLE)) mark(errors);",
    ],
    masks: [
      "let escaped = escaping;",
      braced("if (ESCAPE)", [
        "const escapes = everyOther(ESCAPE & ~escaping);",
        "escaped |= escapes << 1;",
        "escaping = escapes >> 63;",
      ]),
      "else escaping = 0;",
      !!allowed && "errors |= escaped & ~ESCAPABLE;",
    ],
    samples: [quote, "n", "t", escaper].map((one) => `${quote}${PHRASE}${escaper}${one}${LETTERS}${quote} `),
  };
}

/** For a format without escapes, where a quote that leaves no region open has closed a string. */
export function doubledQuotes(quote: string): Mechanism {
  return {
    title: "Doubled quotes",
    prose: "A quote that opens a string just after one has closed stands for itself, and is marked.",
    sets: {},
    state: { justClosed: 1 },
    marks: ["doubled"],
    step: ["if (justClosed && is(QUOTE)) mark(doubled);", "justClosed = is(QUOTE) && !region ? 1 : 0;"],
    masks: [
      "const closing = QUOTE & ~inside;",
      "doubled |= QUOTE & after(closing, justClosed);",
      "justClosed = closing >> 63;",
    ],
    samples: [`${quote}${PHRASE}${quote}${quote}${LETTERS}${quote} `],
  };
}
