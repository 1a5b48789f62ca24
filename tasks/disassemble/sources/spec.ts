import { type Code, fenced, markdownTable, mentions, paragraphs } from "../../machinery/families/emit.js";
import { compiled, FUNCTIONS, valueIn } from "../formulas.js";
import { type Field, type Format, type Habit, hex, type Isa, piecesOf, runsOf, wholeWord } from "../isa.js";

const GOLDEN_STEP = 0x9e3779b9;

function disassembled(isa: Isa, word: number): { text: string; isInstruction: boolean } {
  const format = isa.formats.find(({ opcode }) => opcode === valueIn(word, isa.opcode));
  const fields = [...(format?.fields ?? []), wholeWord(isa)];
  const evaluate = (formula: string) =>
    compiled(formula, fields)(...fields.map((field) => valueIn(word, field)));
  const row = format?.rows.find(({ when }) => !when || evaluate(when));
  const text = piecesOf(row?.text ?? isa.otherwise, isa.printers)
    .map((piece) => (typeof piece === "string" ? piece : piece.printer.text(evaluate(piece.formula))))
    .join("");
  return { text, isInstruction: !!row?.text };
}

function bitsOf(field: Field): string {
  const runs = runsOf(field).map(({ low, width }) => (width > 1 ? `${low + width - 1}:${low}` : low));
  return `[${runs.join(" ")}]${field.signed ? ", signed" : ""}`;
}

function exampleOf(isa: Isa, { opcode, fields }: Format): string {
  for (let step = 1; ; step++) {
    const word = Math.imul(step + 1000 * opcode, GOLDEN_STEP) >>> (32 - isa.bits);
    if (valueIn(word, isa.opcode) !== opcode) continue;
    const { text, isInstruction } = disassembled(isa, word);
    const values = fields.map((field) => `${field.name} = ${valueIn(word, field)}`).join(", ");
    if (isInstruction) return `Example: \`${hex(word)}\` has ${values}, and is \`${text}\`.`;
  }
}

function habitOf(habit: Habit): string {
  const what =
    "equals" in habit
      ? `to ${habit.equals}`
      : "among" in habit
        ? "to a named value"
        : `to ${habit.fitsBits} random bits`;
  return `${habit.field} ${what} in ${habit.percent} %`;
}

function sectionOf(isa: Isa, format: Format): Code[] {
  const { opcode, title, fields, rows, habits } = format;
  const conditions = rows.map(({ when }) => when ?? (rows.length > 1 ? "otherwise" : "always"));
  const width = Math.max(...conditions.map(({ length }) => length));
  return [
    `### Opcode ${opcode}: ${title}`,
    `${fields.map((field) => `${field.name} = ${bitsOf(field)}`).join("; ")}.`,
    fenced(
      rows.map(({ text }, index) => `${conditions[index].padEnd(width)}  =>  ${text ?? "no instruction"}`),
    ),
    exampleOf(isa, format) +
      (habits.length > 0 ? ` The workload sets ${habits.map(habitOf).join(", then ")}.` : ""),
  ];
}

export function specOf(isa: Isa): string {
  const texts = [isa.otherwise, ...isa.formats.flatMap(({ rows }) => rows.map(({ text }) => text ?? ""))];
  const printers = isa.printers.filter(({ name }) => texts.some((text) => text.includes(`{${name} `)));
  return paragraphs(
    isa.introduction,
    [
      `An instruction is one word of ${isa.bits} bits, and bit 0 is the lowest. Write its text, in ASCII, with no terminator.`,
      "A field lists its bits from the most significant: `[9:7 2]` is four bits, of which bit 2 of the word is the lowest.",
      "A signed field is in two's complement.",
    ],
    [
      `The **opcode** is ${bitsOf(isa.opcode)}. It chooses a format below, and the first row of that whose condition holds gives the text.`,
      "There, `{style formula}` is the formula's value in that style. All else stands for itself, spaces and outer braces too.",
      "Operators are those of C, on signed integers.",
      `A word that is no instruction, or whose opcode has no format, is \`${isa.otherwise}\`, where w is the whole word.`,
    ],
    ...Object.entries(FUNCTIONS).map(([name, { spec }]) => mentions(texts, name) && spec),
    "### Styles",
    markdownTable(
      ["Style", "Text"],
      printers.map(({ name, spec }) => [`\`${name}\``, spec]),
    ),
    "In the workload a format's fields are random, and are then changed as its section says. A signed field that is set to some random bits keeps their top one as its sign.",
    ...isa.formats.flatMap((format) => sectionOf(isa, format)),
  );
}
