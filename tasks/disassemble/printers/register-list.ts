import { times } from "../../machinery/families/drawing.js";
import { braced } from "../../machinery/families/emit.js";
import { hex, type Printer } from "../isa.js";

/** A set of up to ten registers, named by a letter and a digit. A run of `shortestRange` or more is a range. */
export function listPrinter(letter: string, count: number, shortestRange: 2 | 3, separator: string): Printer {
  const text = (mask: number): string => {
    const bits = times(count, (bit) => (mask >> bit) & 1).join("");
    const runs = [...bits.matchAll(/1+/g)].map(({ 0: run, index }) =>
      times(run.length, (n) => letter + (index + n)),
    );
    return runs
      .flatMap((run) => (run.length < shortestRange ? run : `${run[0]}-${run.at(-1)}`))
      .join(separator);
  };
  const longest = Math.max(...times(1 << count, (mask) => text(mask).length));
  const item = hex(letter.charCodeAt(0) | (48 << 8));
  const quick = braced(
    "@inline function putList(at: usize, mask: u32): usize",
    "const inner = mask & (mask << 1) & (mask >> 1);",
    `const opensRange = ${shortestRange === 2 ? "mask >> 1" : "inner >> 1"};`,
    "let left = mask ^ inner;",
    "do {",
    "  const register = ctz<u32>(left);",
    `  const mark = select<u32>(${hex(45 << 16)}, ${hex(separator.charCodeAt(0) << 16)}, (opensRange >> register) & 1);`,
    `  store<u32>(at, ${item} + (register << 8) + mark);`,
    "  at += 3;",
    "  left &= left - 1;",
    "} while (left);",
    "return at - 1;",
  );
  return {
    name: "list",
    spec:
      `Bit n stands for \`${letter}\` and the digit n. The set ones are listed from the lowest, with \`${separator}\` between them. ` +
      `A run of ${shortestRange} or more is its first, \`-\` and its last. So 0b1110110 is \`${text(0b1110110)}\`.`,
    text,
    literal: braced(
      "function putList(mask: i32): void",
      "let isFirst = true;",
      braced(
        `for (let first = 0; first < ${count}; first++)`,
        "if (((mask >> first) & 1) == 0) continue;",
        "let last = first;",
        "while ((mask >> (last + 1)) & 1) last++;",
        `if (!isFirst) put("${separator}");`,
        "isFirst = false;",
        `put("${letter}");`,
        "putDigits(first, 10);",
        `if (last - first + 1 < ${shortestRange}) continue;`,
        `put("-${letter}");`,
        "putDigits(last, 10);",
        "first = last;",
      ),
    ),
    quick: () => ({
      call: (at, value) => `putList(${at}, ${value})`,
      reach: longest + 2,
      declarations: [
        `// One turn for each register that is named. The mask is never 0.\n${quick.join("\n")}`,
      ],
      tables: [],
    }),
  };
}
