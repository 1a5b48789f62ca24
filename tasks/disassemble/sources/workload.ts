import { braced, type Code, constantArray, paragraphs } from "../../machinery/families/emit.js";
import { type Field, type Format, hex, type Isa, runsOf } from "../isa.js";

function placed(field: Field, value: string): string[] {
  return runsOf(field).map(
    ({ low, width, to }) => `(((${value} >> ${to}) & ${hex((1 << width) - 1)}) << ${low})`,
  );
}

export function workloadSource(isa: Isa): string {
  const lists: Code[] = [];
  const caseOf = ({ opcode, fields, habits }: Format, index: number): Code => {
    // Fields may overlap, so each habit reads and writes the word itself.
    const steps = habits.map((habit) => {
      const field = fields.find(({ name }) => name === habit.field) as Field;
      let value: string;
      if ("equals" in habit) value = habit.equals.replace(/\b[a-z]\b/g, (name) => `(${read(fields, name)})`);
      else if ("fitsBits" in habit)
        value = `${field.signed ? "i32(random())" : "random()"} >> ${32 - habit.fitsBits}`;
      else {
        const name = `USUAL_${lists.length}`;
        lists.push(constantArray(name, habit.among, 16));
        value = `${name}[random() % ${habit.among.length}]`;
      }
      return braced(
        `if (random() % 100 < ${habit.percent})`,
        `const value: u32 = ${value};`,
        write(field, "value"),
      );
    });
    return braced(`case ${index}:`, write(isa.opcode, `${opcode}`), steps, "break;");
  };
  const cases = isa.formats.map(caseOf);
  return paragraphs("declare function random(): u32;", lists, [
    "// A class is a format, and the last is random words.",
    braced(
      "export function draw(classIndex: i32): u32",
      `let word = random() >> ${32 - isa.bits};`,
      braced("switch (classIndex)", cases),
      "return word;",
    ),
  ]);
}

function read(fields: Field[], name: string): string {
  return runsOf(fields.find((field) => field.name === name) as Field)
    .map(({ low, width, to }) => `(((word >> ${low}) & ${hex((1 << width) - 1)}) << ${to})`)
    .join(" | ");
}

function write(field: Field, value: string): string {
  const mask = field.places.reduce((bits, place) => bits | (1 << place), 0);
  return `word = (word & ~${hex(mask)}) | ${placed(field, value).join(" | ")};`;
}
