import { times } from "../../machinery/families/drawing.js";
import { type Code, fenced, linesOf, markdownTable, paragraphs } from "../../machinery/families/emit.js";
import { bytesOf, type Format, layoutOf, type Mechanism, runsOf, setsOf, TEXT_BYTES } from "../format.js";

const hex = (byte: number) => byte.toString(16).padStart(2, "0");
const glyph = (byte: number) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "·");

/** The masks of a text, from the state of zeros, as rows of `1` and `.`. The steps are JavaScript too. */
function rowsOfMasks(mechanisms: readonly Mechanism[], text: readonly number[]): string[] {
  const { fields, marks } = layoutOf(mechanisms);
  const sets = setsOf(mechanisms);
  const rows = marks.map(() => text.map(() => "."));
  const program = [
    fields.map(({ name }) => `let ${name} = 0;`),
    "text.forEach((c, i) => {",
    "const c1 = text[i - 1] ?? 0, c2 = text[i - 2] ?? 0;",
    'const is = (set) => set.includes(c), mark = (row) => { row[i] = "1"; };',
    mechanisms.map(({ step }) => step),
    "});",
  ];
  const run = new Function("text", ...marks, ...sets.map(([name]) => name), linesOf(program).join("\n"));
  run(text, ...rows, ...sets.map(([, bytes]) => bytes));
  return rows.map((row) => row.join(""));
}

function example({ mechanisms, example }: Format): Code[] {
  const { stateBytes, marks } = layoutOf(mechanisms);
  const text = bytesOf(example.padEnd(TEXT_BYTES).slice(0, TEXT_BYTES));
  const rows = rowsOfMasks(mechanisms, text);
  return [
    "### Example",
    `\`hex:${"00".repeat(stateBytes)}${text.map(hex).join("")}\` has a state of zeros. Its text, with \`·\` for a byte that does not print, and its masks from bit 0 up, are:`,
    fenced([
      `${"text".padEnd(11)}${text.map(glyph).join("")}`.trimEnd(),
      marks.map((mark, index) => `${mark.padEnd(11)}${rows[index]}`),
    ]),
  ];
}

export function specOf(format: Format): string {
  const { mechanisms } = format;
  const { fields, lookBack, stateBytes, marks } = layoutOf(mechanisms);
  const setLine = ([name, bytes]: [string, number[]]) => {
    const runs = runsOf(bytes).map(([first, last]) =>
      first === last ? hex(first) : `${hex(first)}-${hex(last)}`,
    );
    const glyphs =
      bytes.length <= 20 && bytes.some((byte) => glyph(byte) !== "·") ? bytes.map(glyph).join("") : "";
    return `${name.padEnd(11)}${runs.join(" ")}   ${glyphs}`.trimEnd();
  };
  return paragraphs(
    format.introduction,
    "### Layout",
    `The input is ${stateBytes} bytes of state, and then ${TEXT_BYTES} bytes of text. The output is the state after that text, and then a little-endian 64-bit mask for each of these: ${marks.map((mark, index) => `\`${mark}\` at byte ${stateBytes + 8 * index}`).join(", ")}. Bit i of a mask belongs to byte i of the text.`,
    markdownTable(
      ["State byte", "Variable", "Low bits that count"],
      [
        ...fields.map(({ name, bits, at }) => [at, `\`${name}\``, bits]),
        ...times(lookBack, (n) => [stateBytes - lookBack + n, `\`c${lookBack - n}\``, 8]),
      ],
    ),
    "All other bits of the state are ignored in the input, and are 0 in the output. Every state is valid, also one that no text leads to.",
    "### Sets of bytes, in hex",
    fenced(setsOf(mechanisms).map(setLine)),
    "### Steps",
    `For each byte \`c\` of the text, in order, all the steps below run in order. \`is(SET)\` tests \`c\`, and \`mark(mask)\` sets its bit in a mask, which starts as 0.${lookBack > 0 ? ` \`c1\` is the byte before \`c\`${lookBack > 1 ? ", and `c2` the one before that" : ""}. The state carries the end of the text over for that.` : ""} The code is the definition.`,
    ...mechanisms.flatMap(({ title, prose, step }) => [`**${title}.** ${prose}`, fenced(step)]),
    ...example(format),
  );
}
