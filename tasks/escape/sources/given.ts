import { times } from "../../machinery/families/drawing.js";
import {
  braced,
  type Code,
  helpersUsedBy,
  linesOf,
  loop,
  paragraphs,
} from "../../machinery/families/emit.js";
import { codeOf, hex, identifier, packed, rangesOf, without } from "../bytes.js";
import { type Escape, type Format, leadsOf, type Mechanism, spelledOf, stopsOf } from "../format.js";
import { finderOf, splat } from "./byte-sets.js";
import { givenHelpers } from "./given-helpers.js";

const UNROLLED_ESCAPES = 4;
const UNROLLED_SINGLES = 8;

const HEAD = `// A step takes the token at the window's start, chosen by its first byte, and then copies the plain text that follows,
// up to the next byte that needs work. So the next step starts on that byte. Where tokens come in runs, it takes several.

// The arguments never change, and as constants they fold into the offsets of loads and stores.
const WINDOW: usize = 1344;
const OUT: usize = 1888;`;

function comesInRuns({ classes }: Format, mechanism: Mechanism): boolean {
  return classes.some(({ burst, mix }) => burst[1] > 2 && mix[0][0] === mechanism);
}

/** Whether a byte alone is written otherwise than the same byte from an escape. */
const hasReplacements = (format: Format) => format.replacements.length > 0;

const hasPrefixAt = (at: number, prefix: string) =>
  `load<u${8 * prefix.length}>(WINDOW + ${at}) === ${packed(prefix)}`;

function escapeCode(format: Format, one: Escape): Code {
  const { title, prefix, given } = one;
  const inRuns = comesInRuns(format, one);
  if ("body" in given) {
    return [
      `// ${title}`,
      given.body,
      "if (from > left) return -1;",
      inRuns && `if (byteAt(from) === ${hex(prefix[0])}) return from | (to << 8);`,
    ];
  }
  const tokenAt = (n: number): Code => {
    const [start, end] = [n * given.length, (n + 1) * given.length];
    return [
      `${n ? "" : "let "}byte = ${identifier("read", title)}(${start + prefix.length});`,
      `if (byte > 255 || left < ${end}) return ${n ? `${start} | (to << 8)` : -1};`,
      `to = put(${n ? "to" : 0}, byte);`,
      n === UNROLLED_ESCAPES - 1
        ? `return ${end} | (to << 8);`
        : [`from = ${end};`, inRuns && braced(`if (${hasPrefixAt(end, prefix)})`, tokenAt(n + 1))],
    ];
  };
  return [`// ${title}`, tokenAt(0)];
}

const leaving = (code: Code): Code => [code, !linesOf(code).at(-1)?.startsWith("return") && "break;"];

function leadCode(format: Format, lead: string): Code {
  const escapes = format.escapes.filter(({ prefix }) => prefix[0] === lead);
  const unmarked = escapes.find(({ prefix }) => prefix === lead);
  return [
    escapes.map(
      (one) =>
        one !== unmarked &&
        braced(`if (byteAt(1) === ${hex(one.prefix[1])})`, leaving(escapeCode(format, one))),
    ),
    unmarked ? leaving(escapeCode(format, unmarked)) : "return -1;",
  ];
}

/** Tokens of one byte go through a table with no branch, a whole run at once. */
function singleCode(format: Format): Code {
  const put = hasReplacements(format) ? "putSingle" : "put";
  const others = leadsOf(format) + format.forbidden;
  const inRuns = format.spellings.filter((spelling) => comesInRuns(format, spelling));
  const finder = others === "" ? undefined : finderOf("other", others);
  const run = [
    times(UNROLLED_SINGLES - 1, (n) => `to = ${put}(to, byteAt(${n + 1}));`),
    `return ${UNROLLED_SINGLES} | (to << 8);`,
  ];
  return [
    `to = ${put}(0, byteAt(0));`,
    "from = 1;",
    inRuns.length > 0 &&
      braced(
        `if (load<u8>(byteAt(1), IN_RUNS) && left >= ${UNROLLED_SINGLES})`,
        finder
          ? [
              finder.constants,
              "const bytes = v128.load(WINDOW);",
              braced(`if ((${finder.mask("bytes")} & ${hex((1 << UNROLLED_SINGLES) - 1)}) === 0)`, run),
            ]
          : run,
      ),
  ];
}

function tokenCode(format: Format): Code {
  const leads = [...leadsOf(format)];
  if (leads.length === 0 && format.forbidden === "") return singleCode(format);
  const isLone = leads.length === 1 && format.forbidden === "";
  return braced(
    `switch (${isLone ? "byteAt(0)" : "load<u8>(byteAt(0), KINDS)"})`,
    leads.map((lead, n) => braced(`case ${isLone ? hex(lead) : n + 1}:`, leadCode(format, lead))),
    format.forbidden !== "" && `case ${leads.length + 1}:\n  return -1;`,
    braced("default:", singleCode(format)),
  );
}

/** simdjson's way: store the text unseen, and count how much of it was plain. The first vector often settles that. */
function copyCode(format: Format): Code {
  const finder = finderOf("stop", stopsOf(format));
  const swaps = format.replacements.filter(({ by }) => by !== "");
  const swapped = (vector: string) =>
    swaps.reduce(
      (text, _, n) => `v128.xor(${text}, v128.and(i8x16.eq(${vector}, swapped${n}), change${n}))`,
      vector,
    );
  const copy = (n: number) => [
    `const text${n} = v128.load(from, WINDOW + ${16 * n});`,
    `v128.store(to, ${swapped(`text${n}`)}, OUT + ${16 * n});`,
    `const stops${n}: u32 = ${finder.mask(`text${n}`)};`,
  ];
  const after = (plain: string) => `return from + (to << 8) + 0x101 * ${plain};`;
  return [
    finder.constants,
    swaps.map(({ bytes, by }, n) => [
      splat(`swapped${n}`, codeOf(bytes)),
      splat(`change${n}`, codeOf(bytes) ^ codeOf(by)),
    ]),
    copy(0),
    braced("if (stops0)", "const plain = ctz(stops0);", `if (plain <= left - from) ${after("plain")}`),
    times(format.vectors - 1, (n) => copy(n + 1)),
    after(`min(16 + ctz(stops1 | (${format.vectors > 2 ? "stops2" : 1} << 16)), left - from)`),
  ];
}

function filled(table: string, bytes: string, value: number): Code {
  return rangesOf(bytes).map(([first, last]) =>
    first === last
      ? `store<u8>(${table} + ${hex(first)}, ${value});`
      : `for (let n = ${hex(first)}; n <= ${hex(last)}; n++) store<u8>(${table} + n, ${value});`,
  );
}

function tablesOf(format: Format): { declare: Code; fill: Code }[] {
  const { spellings, replacements, escapes, forbidden } = format;
  const leads = leadsOf(format);
  const inRuns = spelledOf({ spellings: spellings.filter((spelling) => comesInRuns(format, spelling)) });
  const itself = "<u64>n | (<u64>1 << 56)";
  return [
    spellings.length > 0 && {
      declare:
        "// Each byte's spelling, with its length in the top byte.\nconst SPELLINGS = memory.data(2048, 8);",
      fill: ["for (let n = 0; n < 256; n++) define(n, n, 1);", spellings.map(({ fill }) => fill)],
    },
    hasReplacements(format) && {
      declare:
        "// The output of each one-byte token, with its length in the top byte.\nconst SINGLES = memory.data(2048, 8);",
      fill: [
        loop(
          "n",
          256,
          `store<u64>(SINGLES + 8 * n, ${spellings.length > 0 ? "load<u64>(SPELLINGS + 8 * n)" : itself});`,
        ),
        replacements.map(({ bytes, by }) =>
          [...bytes].map(
            (byte) => `store<u64>(SINGLES + 8 * ${hex(byte)}, ${by ? `${hex(by)} | (<u64>1 << 56)` : 0});`,
          ),
        ),
      ],
    },
    (leads.length > 1 || forbidden !== "") && {
      declare: "const KINDS = memory.data(256);",
      fill: [...leads, forbidden].map((bytes, n) => filled("KINDS", bytes, n + 1)),
    },
    inRuns !== "" && {
      declare: "const IN_RUNS = memory.data(256);",
      fill: filled("IN_RUNS", without(inRuns, leads + forbidden), 1),
    },
    ...escapes.map(({ given }) => given.tables ?? false),
  ].filter((table) => table !== false);
}

export function givenSource(format: Format): string {
  const tables = tablesOf(format);
  const declarations = tables.map(({ declare }) => declare);
  const functions = [
    braced(
      "export function buildTables(): void",
      tables.map(({ fill }) => fill),
    ),
    ...format.escapes.map(
      ({ title, given }): Code =>
        "byte" in given && [
          "@inline",
          braced(`function ${identifier("read", title)}(at: u32): u32`, given.byte),
        ],
    ),
    braced(
      "export function run(_window: usize, _out: usize, left: u32): i32",
      "let from: u32 = 0; // The bytes read,\nlet to: u32 = 0; // and written.",
      tokenCode(format),
      "",
      copyCode(format),
    ),
  ];
  const helpers = helpersUsedBy([declarations, functions], givenHelpers(format));
  return paragraphs(HEAD, ...declarations, ...helpers, ...functions);
}
