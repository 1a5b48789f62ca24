import { times } from "../../machinery/families/drawing.js";
import { braced, type Code, linesOf, paragraphs, rowsOf } from "../../machinery/families/emit.js";
import { layoutOf, type Mechanism, setsOf } from "../format.js";

/** The spec's steps, byte by byte. It is the oracle, and the plain start. */
export function literalSource(mechanisms: readonly Mechanism[]): string {
  const { fields, lookBack, stateBytes, marks } = layoutOf(mechanisms);
  const sets = setsOf(mechanisms);
  const tabled = sets.filter(([, bytes]) => bytes.length > 1);
  const entries = times(256, (c) =>
    tabled.reduce((bits, [, bytes], n) => bits | (+bytes.includes(c) << n), 0),
  );
  const translate = (step: Code) =>
    linesOf(step).map((line) =>
      line
        .replace(/\bis\((\w+)\)/g, (_, set) =>
          tabled.some(([name]) => name === set) ? `(sets & ${set})` : `(c == ${set})`,
        )
        .replace(/if \(!region\) mark\((\w+)\)/g, "$1 |= bitOutside")
        .replace(/\bmark\((\w+)\)/g, "$1 |= bit"),
    );
  const marksOutside = mechanisms.some(({ step }) => translate(step).join().includes("bitOutside"));
  const earlier = times(lookBack, (n) => n + 1);
  return paragraphs(
    sets.filter(([, bytes]) => bytes.length === 1).map(([name, [byte]]) => `const ${name} = ${byte};`),
    tabled.length > 0 && [
      "// For each byte, a bit for each set that holds it.",
      tabled.map(([name], n) => `const ${name} = 1 << ${n};`),
      "const SETS = memory.data<i32>([",
      rowsOf(entries, 16).map((row) => `  ${row.join(", ")},`),
      "]);",
    ],
    braced(
      "export function run(block: usize, out: usize): void",
      fields.map(({ name, bits, at }) => `let ${name}: i32 = load<u8>(block, ${at}) & ${2 ** bits - 1};`),
      `let ${marks.map((mark) => `${mark}: u64 = 0`).join(", ")};`,
      earlier.map((n) => `let c${n}: i32 = load<u8>(block, ${stateBytes - n});`),
      braced(
        "for (let at = block, bit: u64 = 1; bit; at++, bit <<= 1)",
        `const c: i32 = load<u8>(at, ${stateBytes});`,
        tabled.length > 0 && "const sets = load<i32>(4 * c, SETS);",
        mechanisms.map(({ title, step, state }) => [
          `// ${title}`,
          translate(step),
          "region" in state && marksOutside && "const bitOutside: u64 = region ? 0 : bit;",
        ]),
        earlier.toReversed().map((n) => `c${n} = c${n - 1 || ""};`),
      ),
      fields.map(({ name, at }) => `store<u8>(out, ${name}, ${at});`),
      earlier.map((n) => `store<u8>(out, c${n}, ${stateBytes - n});`),
      marks.map((mark, index) => `store<u64>(out, ${mark}, ${stateBytes + 8 * index});`),
    ),
  );
}
