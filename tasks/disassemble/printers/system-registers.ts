import { braced, constantArray, linesOf } from "../../machinery/families/emit.js";
import { hex, type Printer } from "../isa.js";
import { FOUR_NIBBLES } from "./numbers.js";
import { SPELL_WORD } from "./tabulated.js";

/** A large space of numbers, of which a few have names of up to 15 letters. */
export function systemRegisterPrinter(bits: number, named: ReadonlyMap<number, string>): Printer {
  const entries = [...named].sort(([a], [b]) => a - b);
  const names = entries.map(([, name]) => name).join("|");
  const quick = [
    "// A byte for each number: which name it has, or 0.",
    `const SYSTEM_INDEX = memory.data(${1 << bits});`,
    `const SYSTEM_TEXTS = memory.data(${16 * (entries.length + 1)}, 16);`,
    constantArray(
      "SYSTEM_NUMBERS",
      entries.map(([number]) => number),
      16,
    ),
    braced(
      "@inline function putSystem(at: usize, number: u32): usize",
      "const entry = u32(load<u8>(number, SYSTEM_INDEX)) << 4;",
      braced("if (entry == 0)", "store<u16>(at, 0x7830);", "return putFourNibbles(at + 2, number);"),
      "v128.store(at, v128.load(entry, SYSTEM_TEXTS));",
      "return at + load<u8>(entry, SYSTEM_TEXTS + 15);",
    ),
  ];
  const table = braced(
    `for (let n = 0, entry = SYSTEM_TEXTS + 16; n < ${entries.length}; n++, entry += 16)`,
    "store<u8>(SYSTEM_INDEX + SYSTEM_NUMBERS[n], n + 1);",
    `store<u8>(entry + 15, spellWord(entry, "${names}", n) - entry);`,
  );
  return {
    name: "system",
    spec: `${entries.map(([number, name]) => `${hex(number)} \`${name}\``).join(", ")}. Any other is \`0x\` and lower-case hex, with no leading zeros.`,
    text: (value) => named.get(value) ?? hex(value),
    literal: braced(
      "function putSystem(number: i32): void",
      braced(
        "switch (number)",
        entries.map(([number, name]) => `case ${hex(number)}: put("${name}"); return;`),
      ),
      'put("0x");',
      "putDigits(number, 16);",
    ),
    quick: () => ({
      call: (at, value) => `putSystem(${at}, ${value})`,
      reach: 16,
      declarations: [SPELL_WORD, ...FOUR_NIBBLES.declarations, linesOf(quick).join("\n")],
      tables: [...FOUR_NIBBLES.tables, table.join("\n")],
    }),
  };
}
