import type { Drawing } from "../machinery/families/drawing.js";
import { CONTROLS, codeOf, HIGH_BYTES, span, without } from "./bytes.js";
import type { Escape, Replacement, Spelling } from "./format.js";
import type { Numerals } from "./numerals.js";
import { ENTITIES, names, perfectWeights } from "./readings/names.js";
import { codePoint, numberedByte, reference, type Script } from "./readings/numbers.js";
import { caret, doubling, letters, offset, softBreak } from "./readings/pairs.js";
import { doubled, flipped, listed, numbered } from "./spellings.js";

/** No format takes the full stop, the comma, or the semicolon that ends its names. */
const PUNCTUATION = "!\"#$%&'()*+-/:<=>?@[\\]^_`{|}~";
const LETTERS = { n: "\n", t: "\t", r: "\r", b: "\b", f: "\f", v: "\v", a: "\x07", e: "\x1b", z: "\0" };
const CASES = ["upper", "lower", "either"] as const;
/** Latin-1, Greek, Cyrillic, Arabic, Devanagari and Thai. Three hex digits reach them all. */
const ALPHABETS: Script[] = [
  [0xc0, 0xff],
  [0x391, 0x3c9],
  [0x410, 0x44f],
  [0x621, 0x64a],
  [0x905, 0x94d],
  [0xe01, 0xe3a],
];
const IDEOGRAPHS: Script = [0x4e00, 0x9fff];

/** A format as it is being drawn, with the bytes that its mechanisms have not yet taken. */
export class Draft {
  readonly escapes: Escape[] = [];
  readonly replacements: Replacement[] = [];
  readonly spellings: Spelling[] = [];
  #free = PUNCTUATION;

  constructor(readonly drawing: Drawing) {}

  some(bytes: string, least: number, most = least): string {
    return this.drawing
      .shuffled([...bytes])
      .slice(0, this.drawing.between(least, most))
      .join("");
  }

  /** One of the usual bytes if any is free, and else any punctuation that is not `barred`. */
  take(usual: string, barred = ""): string {
    const free = without(this.#free, barred);
    const liked = [...usual].filter((byte) => free.includes(byte));
    const byte = this.drawing.oneOf(liked.length > 0 ? liked : [...free]);
    this.#free = without(this.#free, byte);
    return byte;
  }

  /** An earlier escape's lead that leaves this second byte free. */
  sharedLead(second: string): string | undefined {
    const isTaken = (lead: string) =>
      this.escapes.some(
        ({ prefix, follows }) => prefix === lead + second || (prefix === lead && follows.includes(second)),
      );
    const leads = this.escapes.map(({ prefix }) => prefix[0]).filter((lead) => !isTaken(lead));
    return leads.length > 0 ? this.drawing.oneOf(leads) : undefined;
  }

  prefix(usual: string, markers: string): string {
    const marker = this.some(markers, 1);
    const shared = this.drawing.coin() && this.sharedLead(marker);
    return shared ? shared + marker : this.take(usual) + (this.drawing.between(0, 2) === 0 ? marker : "");
  }

  unspelled(bytes: string): string {
    return without(bytes, this.spellings.map((spelling) => spelling.bytes).join(""));
  }

  /** A set for numbers to spell: high bytes, controls or punctuation, whichever is still whole. */
  territory(): string {
    const whole = [HIGH_BYTES, HIGH_BYTES, CONTROLS].filter((bytes) => this.unspelled(bytes).length > 20);
    const bytes = this.drawing.oneOf([...whole, ""]);
    return bytes ? this.unspelled(bytes) : [..."12345"].map(() => this.take("")).join("");
  }
}

function letterPairs(draft: Draft, least: number, most: number): [letter: string, byte: string][] {
  return draft.drawing.shuffled(Object.entries(LETTERS)).slice(0, draft.drawing.between(least, most));
}

function readNumber(radix: Numerals["radix"], usual: string, markers: string) {
  return (draft: Draft) =>
    numberedByte(draft.prefix(usual, markers), {
      radix,
      letters: radix === 16 ? draft.drawing.oneOf(CASES) : undefined,
    });
}

/** In the order in which a format draws them: those that can share a lead come last. */
export const READINGS = {
  letters(draft) {
    const lead = draft.take("\\~$");
    const quotes = [...without(draft.some("\"'/?", 1, 2), lead), lead].map((byte): [string, string] => [
      byte,
      byte,
    ]);
    return letters(lead, draft.drawing.shuffled([...letterPairs(draft, 4, 8), ...quotes]));
  },
  doubling: (draft) => doubling(draft.take("\"'{$")),
  caret(draft) {
    const first = draft.drawing.oneOf([0x40, 0x60]);
    return caret(draft.take("^#!", span(first, first + 31)), first);
  },
  offset: (draft) =>
    offset(draft.take("=}|"), draft.drawing.oneOf(["-", "^"]), draft.drawing.oneOf([0x20, 0x40, 0x60])),
  names(draft) {
    const { drawing } = draft;
    const end = draft.some(";;:", 1);
    const entities = drawing.until(
      () => drawing.shuffled(ENTITIES).slice(0, drawing.oneOf([12, 16, 20])),
      (drawn) => perfectWeights(drawn.map(([name]) => name + end)) !== undefined,
    );
    return names(draft.take("&&@:"), entities, end);
  },
  hex: readNumber(16, "%=$_", "xX"),
  octal: readNumber(8, "\\#@", "oO"),
  decimal: readNumber(10, "\\#!", "dD"),
  codePoint: (draft) =>
    codePoint(
      draft.prefix("\\%@", "uU"),
      draft.drawing.oneOf(CASES),
      draft.drawing.coin() ? IDEOGRAPHS : draft.drawing.oneOf(ALPHABETS),
    ),
  reference: (draft) =>
    reference(
      draft.prefix("&$*", "#"),
      draft.drawing.coin() ? { radix: 10 } : { radix: 16, letters: draft.drawing.oneOf(CASES) },
      ";",
      draft.drawing.oneOf(ALPHABETS),
    ),
  softBreak(draft) {
    const ending = draft.drawing.oneOf(["\n", "\r\n"] as const);
    return softBreak(draft.sharedLead(ending[0]) ?? draft.take("=\\"), ending);
  },
  dropped: (draft) => ({ title: "dropped bytes", bytes: draft.some("\r\0\x11\x13\x7f", 1, 3), by: "" }),
  swapped: (draft) => ({ title: "visible spaces", bytes: draft.take("+_"), by: " " }),
} satisfies Record<string, (draft: Draft) => Escape | Replacement>;

function spellNumber(radix: Numerals["radix"], usual: string, markers: string[], end = "") {
  return (draft: Draft) => {
    const lead = draft.take(usual);
    const letters = radix === 16 && draft.drawing.coin() ? "upper" : "lower";
    const bytes = draft.territory();
    // Three spelled high bytes must fit in a slot of the given's names.
    const closed = bytes === HIGH_BYTES ? "" : end;
    return numbered(
      bytes + lead,
      lead + (end && !closed ? "" : draft.drawing.oneOf(markers)),
      { radix, letters },
      closed,
    );
  };
}

/** Likewise: those with sets of their own come first. */
export const SPELLINGS = {
  letters(draft) {
    const [lead, quote] = [draft.take("\\~`"), draft.take("\"'")];
    const pairs = [...letterPairs(draft, 3, 5), [quote, quote], [lead, lead]];
    return listed(
      "letter spellings",
      draft.drawing.shuffled(pairs).map(([letter, byte]) => [byte, lead + letter]),
    );
  },
  names(draft) {
    const named = ENTITIES.filter(([, point]) => point < 0x80);
    const usual = String.fromCharCode(...named.map(([, point]) => point));
    const lead = draft.take("&");
    const bytes = [...draft.some("1234", 3, 4)].map(() => draft.take(usual));
    const nameOf = (byte: string, n: number) =>
      named.find(([, point]) => point === codeOf(byte))?.[0] ?? ["esc", "mark", "sep", "op", "sym"][n];
    return listed(
      "named spellings",
      [lead, ...bytes].map((byte, n): [string, string] => [byte, `${lead}${nameOf(byte, n)};`]).reverse(),
    );
  },
  doubling: (draft) => doubled(draft.take("'\"") + (draft.drawing.coin() ? draft.take("\\%{") : "")),
  stuffing(draft) {
    const lead = draft.take("}=|");
    const bytes = draft.unspelled(draft.some("\x01\x02\x03\x10\x18\x1a", 2, 4));
    return flipped("byte stuffing", bytes + lead, lead, draft.drawing.oneOf([0x20, 0x80]));
  },
  caret(draft) {
    const lead = draft.take("^#");
    return flipped("caret notation", draft.unspelled(CONTROLS) + lead, lead, 0x40);
  },
  hex: spellNumber(16, "%=\\", ["", "", "x"]),
  octal: spellNumber(8, "\\#", [""]),
  decimal: spellNumber(10, "&$", ["", "#"], ";"),
} satisfies Record<string, (draft: Draft) => Spelling>;
