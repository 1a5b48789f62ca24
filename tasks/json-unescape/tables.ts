import { type Regions, tableCode } from "../machinery/generated.js";
import { hasBit, swizzleTable } from "../machinery/tables/swizzle-table.js";

const BACKSLASH = 0x5c;
/** \b is left out: it would share its slot with \". */
const ESCAPES = { '"': '"', "\\": "\\", "/": "/", f: "\f", n: "\n", r: "\r", t: "\t" };

/** What `i8x16.avgr_u` with a backslash, and then the low four bits, make of a byte. */
function slotOf(byte: number): number {
  return ((byte + BACKSLASH + 1) >> 1) & 15;
}

function escapeTables(): { letters: number[]; changes: number[] } {
  // An empty slot holds a byte that belongs in another slot, so nothing that lands there can match it.
  const letters = Array<number>(16).fill(BACKSLASH);
  const changes = Array<number>(16).fill(0);
  // The byte 0 stands for "no backslash here", so its slot must stay empty.
  const taken = new Set([slotOf(0)]);
  for (const [letter, meaning] of Object.entries(ESCAPES)) {
    const slot = slotOf(letter.charCodeAt(0));
    if (taken.has(slot)) throw new Error(`The slot of \\${letter} is taken.`);
    taken.add(slot);
    letters[slot] = letter.charCodeAt(0);
    changes[slot] = meaning.charCodeAt(0) ^ BACKSLASH;
  }
  return { letters, changes };
}

function keptFrom(first: number): (key: number) => number[] {
  return (key) => [0, 1, 2, 3, 4, 5, 6, 7].filter((bit) => hasBit(key, bit)).map((bit) => first + bit);
}

export function generate(): Regions {
  const { letters, changes } = escapeTables();
  const hexValues = Array.from({ length: 256 }, (_, byte) => Number.parseInt(String.fromCharCode(byte), 16));
  return {
    "v1/given.ts": [
      "// By slot: the letter of a short escape, and the exclusive or of its meaning with a backslash.",
      tableCode("LETTERS", "u8", letters),
      tableCode("CHANGES", "u8", changes),
      "// By byte: its value as a hex digit, or -1.",
      tableCode(
        "HEX_VALUES",
        "i8",
        hexValues.map((value) => (Number.isNaN(value) ? -1 : value)),
      ),
      "// By the mask of the bytes to keep: the swizzle that packs them, from the low or the high half of a vector.",
      swizzleTable("PACK_LOW", 8, keptFrom(0)),
      swizzleTable("PACK_HIGH", 8, keptFrom(8)),
    ].join("\n"),
  };
}
