import { type Drawing, sum, times } from "../machinery/families/drawing.js";
import type { Size } from "../machinery/families/family.js";
import { bitsFrom, type Field, type Format, type Isa, type Printer } from "./isa.js";
import { ARITHMETIC } from "./mechanisms/arithmetic.js";
import { CONSTANTS } from "./mechanisms/constants.js";
import { CONTROL } from "./mechanisms/control.js";
import { type Dialect, OPERAND_BITS, type Sketch } from "./mechanisms/mechanism.js";
import { MEMORY } from "./mechanisms/memory.js";
import { NUMBER_PRINTERS } from "./printers/numbers.js";
import { namePrinter } from "./printers/tabulated.js";
import { staysInBuffer, tableBytes } from "./sources/given.js";

const MECHANISMS = [...ARITHMETIC, ...CONSTANTS, ...MEMORY, ...CONTROL];

const PLANS: Record<Size, { opcodeBits: number; formats: number }> = {
  small: { opcodeBits: 1, formats: 2 },
  medium: { opcodeBits: 3, formats: 7 },
  large: { opcodeBits: 4, formats: 14 },
};

const MEAN_EFFORT = { least: 108, most: 128 };

/** The rest of 32 KiB holds the given's code, and the strings from which it builds its tables. */
const MOST_TABLE_BYTES = 19_000;

const INTRODUCTION =
  "Debuggers, profilers and tracers turn billions of machine instructions into text. This is a small processor's " +
  "instruction set, with the habits of real ones: its fields lie where the hardware wants them, its constants are " +
  "packed, and its assembler has shorter names for common cases.";

function drawRegisters(draw: Drawing, { registerBits, zero, stack }: Dialect): string[] {
  const count = 1 << registerBits;
  const groups = draw.shuffled(["a", "t", "s", "g"]);
  const [first, second] = [draw.between(3, count / 4 + 2), draw.between(count / 2, count - 5)];
  const byRole = (n: number) =>
    n < first ? groups[0] + n : n < second ? groups[1] + (n - first) : groups[2] + (n - second);
  const names = times(count, draw.coin() ? byRole : (n) => `r${n}`);
  return names
    .with(count - 1, draw.oneOf(["lr", "ra", "pc"]))
    .with(zero, draw.oneOf(["zero", "zr", "rz"]))
    .with(stack, "sp");
}

/** As in real sets, the register `d` is in the same place in every format. */
function layOut(draw: Drawing, { widths, signed, scattered }: Sketch, free: number[]): Field[] {
  const spare = OPERAND_BITS - sum(Object.values(widths));
  if (spare < 0) throw new Error(`The fields ${JSON.stringify(widths)} do not fit a word.`);
  const all = Object.entries({ ...widths, ...(spare > 0 && { z: spare }) });
  const chunks = all.flatMap(([name, width]) => {
    const count = name === scattered ? draw.between(1, Math.ceil(width / 4)) : 0;
    const cuts = draw.shuffled(bitsFrom(width - 1, 1)).slice(0, count);
    const edges = [0, ...cuts.sort((a, b) => a - b), width];
    return edges.slice(1).map((end, index) => ({ name, width: end - edges[index], places: [] as number[] }));
  });
  const left = [...free];
  const isLast = ({ name }: { name: string }) => Number(name === "d");
  for (const chunk of draw.shuffled(chunks).sort((a, b) => isLast(a) - isLast(b)))
    chunk.places = left.splice(0, chunk.width);
  return all.map(([name]) => ({
    name,
    places: chunks.filter((chunk) => chunk.name === name).flatMap(({ places }) => places),
    signed: name === signed,
  }));
}

function formatOf(
  sketch: Sketch,
  fields: Field[],
  { comma, mark }: Dialect,
): Omit<Format, "opcode" | "share"> {
  const inDialect = (text: string) =>
    text.replace(/\{\w+ [^{}]+\}|, |#/g, (part) => (part === ", " ? comma : part === "#" ? mark : part));
  const rows = sketch.rows.flatMap((row) => (row ? { ...row, text: row.text && inDialect(row.text) } : []));
  const hasSpare = fields.some(({ name }) => name === "z");
  return {
    title: sketch.title,
    fields,
    rows: hasSpare ? [{ when: "z != 0" }, ...rows] : rows,
    habits: hasSpare ? [...sketch.habits, { percent: 100, field: "z", equals: "0" }] : sketch.habits,
  };
}

/** The mechanisms and their shares. Both are kept when a detail is drawn again, so that none is favoured. */
function drawMixture(draw: Drawing, count: number) {
  return draw.until(
    () =>
      draw
        .shuffled(MECHANISMS)
        .slice(0, count)
        .map((mechanism) => ({ mechanism, share: 5 * draw.between(4, 16) })),
    (mixture) => {
      const effort = sum(mixture.map(({ mechanism, share }) => mechanism.effort * share));
      const shares = sum(mixture.map(({ share }) => share));
      return effort >= MEAN_EFFORT.least * shares && effort <= MEAN_EFFORT.most * shares;
    },
  );
}

export function drawIsa(draw: Drawing, size: Size): Isa {
  const { opcodeBits, formats: count } = PLANS[size];
  const bits = OPERAND_BITS + opcodeBits;
  const atBottom = draw.between(0, opcodeBits);
  const free = bitsFrom(atBottom + OPERAND_BITS - 1, atBottom);
  const opcodes = draw
    .shuffled(times(1 << opcodeBits, (opcode) => opcode))
    .slice(0, count)
    .sort((a, b) => a - b);
  const mixture = drawMixture(draw, count);

  const attempt = (): Isa => {
    const [zero, stack] = draw.shuffled([0, 1, 2, 13, 14]);
    const dialect: Dialect = {
      registerBits: draw.between(4, 5),
      zero,
      stack,
      comma: draw.oneOf([",", ", "]),
      mark: draw.oneOf(["", "#", "$"]),
      bracketed: draw.coin(),
    };
    const printers: Printer[] = [...NUMBER_PRINTERS, namePrinter("reg", drawRegisters(draw, dialect))];
    const formats = mixture.map(({ mechanism, share }, index) => {
      const sketch = mechanism.sketch(draw, dialect);
      printers.push(...sketch.printers);
      return { opcode: opcodes[index], share, ...formatOf(sketch, layOut(draw, sketch, free), dialect) };
    });
    return {
      introduction: INTRODUCTION,
      bits,
      opcode: { name: "opcode", places: bitsFrom(bits - 1, 0).filter((bit) => !free.includes(bit)) },
      formats,
      printers,
      otherwise: `${draw.oneOf([".word", ".inst", ".insn"])} {hex w}`,
      randomShare: Math.ceil(count / 2),
    };
  };
  return draw.until(attempt, (isa) => staysInBuffer(isa) && tableBytes(isa) <= MOST_TABLE_BYTES);
}
