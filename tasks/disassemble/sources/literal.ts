import { braced, type Code, mentions, paragraphs } from "../../machinery/families/emit.js";
import { FUNCTIONS } from "../formulas.js";
import { capitalised, type Field, type Format, type Isa, piecesOf, runsOf, wholeWord } from "../isa.js";

const BASICS = `let cursor: usize = 0;

function put(text: string): void {
  const length = text.length;
  for (let n = 0; n < length; n++) store<u8>(cursor + n, load<u16>(changetype<usize>(text) + 2 * n));
  cursor += length;
}

@inline function putDigits(value: u32, radix: u32): void {
  let count = 1;
  for (let rest = value; rest >= radix; rest /= radix) count++;
  for (let n = count - 1; n >= 0; n--, value /= radix) {
    const digit = value % radix;
    store<u8>(cursor + n, digit < 10 ? 48 + digit : 87 + digit);
  }
  cursor += count;
}

// Appends some bits of the word to those of a field.
function joined(field: i32, word: i32, high: i32, low: i32): i32 {
  const size = 1 << (high - low + 1);
  return field * size + ((word >> low) & (size - 1));
}

function signed(field: i32, width: i32): i32 {
  return field < 1 << (width - 1) ? field : field - (1 << width);
}`;

function reading(field: Field): string {
  const bits = runsOf(field).reduce(
    (high, { low, width }) => `joined(${high}, word, ${low + width - 1}, ${low})`,
    "0",
  );
  return `const ${field.name} = ${field.signed ? `signed(${bits}, ${field.places.length})` : bits};`;
}

/** The spec's tables, row by row and letter by letter. It serves as the oracle, and as the plain start. */
export function literalSource(isa: Isa): string {
  const write = (text: string): Code =>
    piecesOf(text, isa.printers)
      .map((piece) =>
        typeof piece === "string"
          ? `put("${piece}");`
          : `put${capitalised(piece.printer.name)}(${piece.formula});`,
      )
      .join(" ");
  const functionOf = ({ opcode, title, fields, rows }: Format): Code => [
    `// ${capitalised(title)}.`,
    braced(
      `function putFormat${opcode}(word: i32): void`,
      fields.map(reading),
      rows.map(({ when, text }, index) => {
        const head = [index > 0 && "else", when && `if (${when})`].filter(Boolean).join(" ");
        const body = text ? write(text) : "putOther(word);";
        return head ? braced(head, body) : body;
      }),
    ),
  ];
  const formats = [
    braced("function putOther(word: i32): void", reading(wholeWord(isa)), write(isa.otherwise)),
    ...isa.formats.map(functionOf),
  ];
  return paragraphs(
    "// The spec's tables, row by row and letter by letter.",
    BASICS,
    ...Object.entries(FUNCTIONS).map(([name, { literal }]) => mentions(formats, name) && literal),
    ...isa.printers.map(({ name, literal }) => mentions(formats, `put${capitalised(name)}`) && literal),
    ...formats,
    braced(
      "export function run(word: i32, out: usize): i32",
      "cursor = out;",
      reading(isa.opcode),
      braced(
        "switch (opcode)",
        isa.formats.map(({ opcode }) => `case ${opcode}: putFormat${opcode}(word); break;`),
        "default: putOther(word);",
      ),
      "return i32(cursor - out);",
    ),
  );
}
