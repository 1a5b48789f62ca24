import { braced, markdownTable, rowsOf } from "../../machinery/families/emit.js";
import { codesOf, hex, packed, quoted, shown, utf8 } from "../bytes.js";
import type { Escape } from "../format.js";

export type Entity = readonly [name: string, point: number];

/** Names from HTML. No two agree in their first three letters, so those are enough to hash. */
export const ENTITIES: Entity[] = Object.entries({
  ...{ amp: 38, lt: 60, gt: 62, quot: 34, apos: 39, num: 35, excl: 33, sol: 47, ast: 42, lpar: 40, rpar: 41 },
  ...{ nbsp: 160, cent: 162, pound: 163, yen: 165, sect: 167, copy: 169, laquo: 171, shy: 173, reg: 174 },
  ...{ deg: 176, plusmn: 177, micro: 181, para: 182, middot: 183, raquo: 187, times: 215, szlig: 223 },
  ...{ agrave: 224, auml: 228, ccedil: 231, egrave: 232, eacute: 233, ntilde: 241, ouml: 246, uuml: 252 },
  ...{ alpha: 945, beta: 946, mu: 956, pi: 960, omega: 969, ndash: 8211, mdash: 8212, lsquo: 8216 },
  ...{ rsquo: 8217, ldquo: 8220, rdquo: 8221, dagger: 8224, bull: 8226, hellip: 8230, euro: 8364 },
  ...{ trade: 8482, larr: 8592, rarr: 8594, sum: 8721, infin: 8734, ne: 8800, le: 8804, ge: 8805 },
});

const SLOTS = 128;

/** Weights of a key's first two bytes with which, and with its third, the keys fall into different slots. */
export function perfectWeights(keys: string[]): [number, number] | undefined {
  const codes = keys.map(codesOf);
  for (let first = 1; first < SLOTS; first++)
    for (let second = 1; second < SLOTS; second++) {
      const slots = new Set(codes.map(([a, b, c]) => (a * first + b * second + c) % SLOTS));
      if (slots.size === keys.length) return [first, second];
    }
}

/** The workload prefers the earlier entities. */
export function names(lead: string, entities: Entity[], end: string): Escape {
  const keys = entities.map(([name]) => name + end);
  const weights = perfectWeights(keys);
  if (!weights) throw new Error(`There is no perfect hash for ${keys.join(" ")}.`);
  const cells = entities.map(([name, point]) => [`\`${name}\``, hex(point)]);
  return {
    title: "named entities",
    prefix: lead,
    follows: keys.map((key) => key[0]).join(""),
    prose: [
      `As in HTML, ${shown(lead)}, one of these names and ${shown(end)} stand for the UTF-8 of its code point. Case counts.\n`,
      markdownTable(
        ["Name", "Point", "Name", "Point", "Name", "Point", "Name", "Point"],
        rowsOf(cells, 4).map((row) => row.flat()),
      ),
    ],
    example: { token: lead + keys[0], bytes: utf8(entities[0][1]) },
    literal: [
      "let point = 0;\nlet length = 0;",
      keys.map((key, n) =>
        braced(
          `${n ? "else " : ""}if (startsWith(at, ${packed(key)}, ${key.length}))`,
          `point = ${hex(entities[n][1])}; // ${key}\nlength = ${key.length};`,
        ),
      ),
      "else return 0;\nputUtf8(point);\nreturn at + length;",
    ],
    sample: [
      `const names = ${quoted(keys.map((key) => key.padEnd(8)).join(""))};`,
      `for (let n = 8 * skewed(${keys.length}); names.charCodeAt(n) !== 0x20; n++) emit(names.charCodeAt(n));`,
    ],
    given: {
      tables: {
        declare: [
          "// By a perfect hash of its first three bytes: a name, its mask, its output, and the bytes read and written.",
          `const NAMES = memory.data(${SLOTS * 32}, 16);`,
          "@inline",
          braced(
            "function slotOf(a: u32, b: u32, c: u32): u32",
            `return ((a * ${weights[0]} + b * ${weights[1]} + c) & ${SLOTS - 1}) << 5;`,
          ),
          braced(
            "function defineName(name: u64, length: i32, utf8: u32): void",
            "const slot = NAMES + slotOf(<u8>name, <u8>(name >> 8), <u8>(name >> 16));",
            "store<u64>(slot, name);",
            "store<u64>(slot, (<u64>1 << (8 * length)) - 1, 8);",
            "let written = 0;",
            "for (; utf8; utf8 >>= 8) written = append(slot + 16, written, utf8 & 0xff);",
            "store<u8>(slot, 1 + length, 30);",
            "store<u8>(slot, written, 31);",
          ),
        ],
        fill: [
          `for (let n = 0; n < ${SLOTS}; n++) store<u64>(NAMES + 32 * n, 1); // Nothing matches under an empty mask.`,
          keys.map(
            (key, n) =>
              `defineName(${packed(key)}, ${key.length}, ${packed(utf8(entities[n][1]))}); // ${key}`,
          ),
        ],
      },
      body: [
        "const slot = slotOf(byteAt(1), byteAt(2), byteAt(3));",
        "if ((load<u64>(WINDOW + 1) & load<u64>(slot, NAMES + 8)) !== load<u64>(slot, NAMES)) return -1;",
        "v128.store(OUT, v128.load(slot, NAMES + 16));",
        "from = load<u8>(slot, NAMES + 30);\nto = load<u8>(slot, NAMES + 31);",
      ],
    },
  };
}
