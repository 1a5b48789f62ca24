import { sum, times } from "../../machinery/families/drawing.js";
import { braced, type Code, indented, mentions, paragraphs } from "../../machinery/families/emit.js";
import { FUNCTIONS, rangeOf } from "../formulas.js";
import {
  type Field,
  type Format,
  fieldsIn,
  hex,
  type Isa,
  type Operand,
  piecesOf,
  type QuickCode,
  runsOf,
  wholeWord,
} from "../isa.js";

const BUFFER_BYTES = 32;

/** One shift and one mask for each run of bits. */
function extraction(field: Field, wordBits: number, shift = 0): string {
  const terms = runsOf(field).map(({ low, width, to: inField }, index) => {
    const to = inField + shift;
    if (index === 0 && field.signed) {
      const extended = `((word << ${32 - low - width}) >> ${32 - width})`;
      return to ? `(${extended} << ${to})` : extended;
    }
    const moved = low === to ? "word" : low > to ? `(word >> ${low - to})` : `(word << ${to - low})`;
    return to === 0 && low + width === wordBits ? moved : `(${moved} & ${hex(((1 << width) - 1) << to)})`;
  });
  return terms.length > 1 ? terms.join(" | ") : terms[0].replace(/^\((.*)\)$/, "$1");
}

/** The statements that write one text and return its length. */
interface Writing {
  code: string[];
  operands: QuickCode[];
  fields: Field[];
  /** The end of the furthest store, at worst. */
  reach: number;
}

function longestText({ printer }: Operand, least: number, most: number): number {
  // Only a number has more values than this, and its longest text is at an end.
  const values = most - least < 4096 ? times(most - least + 1, (n) => least + n) : [least, most];
  return Math.max(...values.map((value) => printer.text(value).length));
}

function writingOf(text: string, fields: Field[], { printers, bits }: Isa): Writing {
  const writing: Writing = { code: [], operands: [], fields: [], reach: 0 };
  const pieces = piecesOf(text, printers);
  // The next byte goes to `base + offset`, which is at most `longest` into the buffer.
  let [base, offset, longest] = ["out", 0, 0];
  const position = () => (offset ? `${base} + ${offset}` : base);
  for (let index = 0; index < pieces.length; index++) {
    const piece = pieces[index];
    if (typeof piece === "string") {
      for (const part of piece.match(/.{1,8}/g) ?? []) {
        const bytes = [1, 2, 4].find((width) => part.length <= width) ?? 8;
        const packed = [...part].reduceRight(
          (high, letter) => (high << 8n) | BigInt(letter.charCodeAt(0)),
          0n,
        );
        writing.code.push(
          `store<u${8 * bytes}>(${base}, ${hex(packed)}${offset ? `, ${offset}` : ""}); // "${part}"`,
        );
        writing.reach = Math.max(writing.reach, longest + bytes);
        offset += part.length;
        longest += part.length;
      }
      continue;
    }
    const range = rangeOf(piece.formula, fields);
    const next = pieces[index + 1];
    const suffix = typeof next === "string" ? next : "";
    const quick = piece.printer.quick(range, suffix);
    const { shift } = quick;
    const bare = fields.find(({ name }) => name === piece.formula);
    if (shift && bare) {
      writing.code.push(`at = ${quick.call(position(), extraction(bare, bits, shift))}; // ${bare.name}`);
    } else {
      writing.code.push(
        `at = ${quick.call(position(), shift ? `(${piece.formula}) << ${shift}` : piece.formula)};`,
      );
      writing.fields.push(...fieldsIn(piece.formula, fields));
    }
    writing.operands.push(quick);
    writing.reach = Math.max(writing.reach, longest + quick.reach);
    [base, offset] = ["at", 0];
    longest += longestText(piece, range.least, range.most);
    if (quick.takesSuffix && suffix) {
      longest += suffix.length;
      index++;
    }
  }
  writing.code.push(base === "out" ? `return ${offset};` : `return i32(${position()} - out);`);
  return writing;
}

/** Whether the given's wide stores, and so all texts, stay within the output buffer. */
export function staysInBuffer(isa: Isa): boolean {
  return isa.formats.every(({ rows, fields }) =>
    rows.every(({ text }) => !text || writingOf(text, fields, isa).reach <= BUFFER_BYTES),
  );
}

export function tableBytes(isa: Isa): number {
  return sum([...givenSource(isa).matchAll(/memory\.data\((\d+)/g)].map(([, bytes]) => Number(bytes)));
}

export function givenSource(isa: Isa): string {
  const operands: QuickCode[] = [];
  const declare = (fields: Field[], known: Set<Field>): Code =>
    [...new Set(fields)]
      .filter((field) => !known.has(field) && known.add(field))
      .map((field) => `const ${field.name} = ${extraction(field, isa.bits)};`);
  const write = (text: string, fields: Field[], known: Set<Field>): Code => {
    const writing = writingOf(text, fields, isa);
    operands.push(...writing.operands);
    return [declare(writing.fields, known), writing.code];
  };
  const caseOf = ({ opcode, title, rows, fields }: Format): Code => {
    const known = new Set<Field>();
    const body = rows.map(({ when, text }) => {
      if (!when) return text ? write(text, fields, known) : "break;";
      const needed = declare(fieldsIn(when, fields), known);
      return [
        needed,
        text ? braced(`if (${when})`, write(text, fields, new Set(known))) : `if (${when}) break;`,
      ];
    });
    return [`case ${opcode}: { // ${title}`, indented(body), "}"];
  };
  const run = braced(
    "export function run(word: i32, out: usize): i32",
    "let at: usize;",
    braced(`switch (${extraction(isa.opcode, isa.bits)})`, isa.formats.map(caseOf)),
    write(isa.otherwise, [wholeWord(isa)], new Set()),
  );
  const declarations = [...new Set(operands.flatMap((operand) => operand.declarations))];
  const isTable = (text: string) => !text.includes("\n");
  return paragraphs(
    [
      "// One jump on the opcode, then straight code for each format: fields by constant shifts, names from tables in one",
      "// wide store each, with the punctuation after them, and numbers without branches. Later stores mend any overshoot.",
    ],
    declarations.filter(isTable),
    ...declarations.filter((text) => !isTable(text)),
    ...Object.entries(FUNCTIONS).map(([name, { quick }]) => mentions(run, name) && quick),
    braced("export function buildTables(): void", [...new Set(operands.flatMap(({ tables }) => tables))]),
    run,
  );
}
