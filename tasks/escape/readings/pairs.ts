import { markdownTable } from "../../machinery/families/emit.js";
import { codeOf, EVERY_BYTE, hex, quoted, shown, span } from "../bytes.js";
import type { Escape } from "../format.js";

/** The workload prefers the earlier pairs. */
export function letters(lead: string, pairs: [letter: string, byte: string][]): Escape {
  const follows = pairs.map(([letter]) => letter).join("");
  return {
    title: "letter escapes",
    prefix: lead,
    follows,
    prose: [
      "As in C, these pairs each stand for one byte.\n",
      markdownTable(
        ["Token", "Byte"],
        pairs.map(([letter, byte]) => [shown(lead + letter), hex(byte)]),
      ),
    ],
    example: { token: lead + pairs[0][0], bytes: pairs[0][1] },
    literal: [
      "const letter = load<u8>(at);",
      pairs.map(
        ([letter, byte], n) => `${n ? "else " : ""}if (letter === ${hex(letter)}) put(${hex(byte)});`,
      ),
      "else return 0;\nreturn at + 1;",
    ],
    sample: `emit(early(${quoted(follows)}));`,
    given: {
      tables: {
        declare: "const LETTERS = memory.data(512, 2);",
        fill: [
          "for (let n = 0; n < 256; n++) store<u16>(LETTERS + 2 * n, 256);",
          pairs.map(([letter, byte]) => `store<u16>(LETTERS + 2 * ${hex(letter)}, ${hex(byte)});`),
        ],
      },
      length: 2,
      byte: "return load<u16>(byteAt(at) << 1, LETTERS);",
    },
  };
}

export function doubling(quote: string): Escape {
  return {
    title: "doubled quotes",
    prefix: quote,
    follows: quote,
    prose: `As in SQL and CSV, ${shown(quote + quote)} stands for one ${shown(quote)}.`,
    example: { token: quote + quote, bytes: quote },
    literal: `if (load<u8>(at) !== ${hex(quote)}) return 0;\nput(${hex(quote)});\nreturn at + 1;`,
    sample: `emit(${hex(quote)});`,
    given: { length: 2, byte: `return byteAt(at) === ${hex(quote)} ? ${hex(quote)} : 256;` },
  };
}

/** `first` is the byte that names 0. The lead, which is none of the 32 from there, names itself. */
export function caret(lead: string, first: number): Escape {
  const controls = span(first, first + 31);
  return {
    title: "control pairs",
    prefix: lead,
    follows: controls + lead,
    prose:
      `As in a terminal's caret notation, ${shown(lead)} and a byte from ${hex(first)} to ${hex(first + 31)} stand for that byte ` +
      `less ${hex(first)}. ${shown(lead + lead)} stands for ${shown(lead)}.`,
    example: { token: lead + controls[7], bytes: "\x07" },
    literal: [
      "const byte = <i32>load<u8>(at);",
      `if (byte === ${hex(lead)}) put(byte);`,
      `else if (byte >= ${hex(first)} && byte <= ${hex(first + 31)}) put(byte - ${hex(first)});`,
      "else return 0;\nreturn at + 1;",
    ],
    sample: `emit(below(24) === 0 ? ${hex(lead)} : ${hex(first)} + below(32));`,
    given: {
      tables: {
        declare: "const CONTROLS = memory.data(512, 2);",
        fill: [
          "for (let n = 0; n < 256; n++) store<u16>(CONTROLS + 2 * n, 256);",
          `for (let n = 0; n < 32; n++) store<u16>(CONTROLS + 2 * (${hex(first)} + n), n);`,
          `store<u16>(CONTROLS + 2 * ${hex(lead)}, ${hex(lead)});`,
        ],
      },
      length: 2,
      byte: "return load<u16>(byteAt(at) << 1, CONTROLS);",
    },
  };
}

export function offset(lead: string, operator: "-" | "^", amount: number): Escape {
  const second = operator === "-" ? (codeOf("k") + amount) & 0xff : codeOf("k") ^ amount;
  const rule = operator === "-" ? `less ${amount}, modulo 256, as in yEnc` : `xor ${hex(amount)}, as in PPP`;
  return {
    title: "offset escapes",
    prefix: lead,
    follows: EVERY_BYTE,
    prose: `${shown(lead)} and any byte at all, even a lead, stand for that byte ${rule}.`,
    example: { token: lead + String.fromCharCode(second), bytes: "k" },
    literal: `put((<i32>load<u8>(at) ${operator} ${amount}) & 0xff);\nreturn at + 1;`,
    sample: "emit(below(256));",
    given: {
      length: 2,
      byte:
        operator === "-" ? `return <u8>(byteAt(at) + ${256 - amount});` : `return byteAt(at) ^ ${amount};`,
    },
  };
}

export function softBreak(lead: string, ending: "\n" | "\r\n"): Escape {
  const hasFeed = ending.length === 2;
  return {
    title: "soft line breaks",
    prefix: lead + ending[0],
    follows: hasFeed ? "\n" : "",
    prose: `As in quoted-printable mail, ${shown(lead + ending)} only folds a long line, and stands for nothing.`,
    example: { token: lead + ending, bytes: "" },
    literal: hasFeed ? "return load<u8>(at) === 0x0a ? at + 1 : 0;" : "return at;",
    sample: hasFeed && "emit(0x0a);",
    given: { body: [hasFeed && "if (byteAt(2) !== 0x0a) return -1;", `from = ${1 + ending.length};`] },
  };
}
