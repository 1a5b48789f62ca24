import { sum, times } from "../../machinery/families/drawing.js";
import {
  braced,
  type Code,
  helpersUsedBy,
  indented,
  linesOf,
  loop,
  paragraphs,
} from "../../machinery/families/emit.js";
import {
  type BuiltTable,
  COLUMNS,
  type Format,
  hasReserved,
  type Mode,
  nameOfFormula,
  piecesOf,
  ROWS,
  readingsOf,
  topOf,
} from "../format.js";
import { gather } from "./gather.js";
import { CONSTANT, forEachLane, LANE_HELPERS, lanesOf, shl } from "./lanes.js";
import { declarationsFor, declared, evaluate } from "./notation.js";

type Frame = Pick<Format, "inputBytes" | "target">;

const textOf = (code: Code) => linesOf(code).join("\n");
const uses = (code: Code, name: string) => new RegExp(`(?<![\\w.])${name}\\b`).test(textOf(code));
const constantsOf = (code: Code) => [...new Set(textOf(code).match(CONSTANT))];
const pixelTableOf = ({ name }: Mode) => `${name.toUpperCase()}_PIXELS`;

function builtTablesOf(mode: Mode, target: string[]): BuiltTable[] {
  const { given, formulas, builtTables = [] } = mode.conversion;
  if (Array.isArray(given)) return builtTables;
  const [name, { name: index, width }] = [pixelTableOf(mode), given.pixelsBy];
  const stores = target.map((channel, n) => `store<u8>(${name} + 4 * ${index}, ${channel}, ${n});`);
  return [{ name, bytes: 4 << width, fill: loop(index, 1 << width, declared(formulas), stores) }];
}

function rowBody(mode: Mode, target: string[]): Code {
  const { given } = mode.conversion;
  if (Array.isArray(given)) return [declared(given), `storePixels(out, ${target.join(", ")});`];
  return [
    `const offsets = ${shl(given.pixelsBy.name, 2)};`,
    forEachLane(
      "offsets",
      (offset, lane) => `store<u32>(out, load<u32>(${offset}, ${pixelTableOf(mode)}), ${4 * lane});`,
    ),
  ];
}

/** What a row's function takes from the block and from its position, and the code that makes that for each row. */
function rowsOf({ conversion, planes }: Mode, body: Code, inputBytes: number) {
  const { ofPosition = [], tables } = conversion;
  const readings = readingsOf(conversion).filter(({ name }) => uses(body, name));
  const positional = ofPosition.map(nameOfFormula).filter((name) => uses(body, name));
  const names = new Map<string, string>();
  const rows = times(ROWS, (y) => {
    const lines: string[] = [];
    const named = (stem: string, expression: string): string => {
      if (/^\w+$/.test(expression)) return expression;
      const name = names.get(expression) ?? `${stem}_${names.size}`;
      if (!names.has(expression)) lines.push(`const ${name} = ${expression};`);
      names.set(expression, name);
      return name;
    };
    const values = readings.map((reading) => {
      const pixels = times(COLUMNS, (x) =>
        [reading.x, reading.y].map((formula) => evaluate(formula, { x, y })),
      );
      return named(reading.name, gather(piecesOf(planes, reading.sample), pixels, { inputBytes, named }));
    });
    const patterns = positional.map((name) =>
      lanesOf(times(COLUMNS, (x) => evaluate(name, { x, y }, ofPosition, tables))),
    );
    return { lines, values: [...values, ...patterns] };
  });
  return { parameters: [...readings.map(({ name }) => name), ...positional], rows };
}

function nameOfConstant(marked: string, index: number): string {
  const [, sign, digits] = /<i16>\(\[(-?)(\d+)\]/.exec(marked) ?? [];
  return digits ? `${sign ? "minus" : "all"}${digits}` : `k${index}`;
}

/** The function for a row, and the one for the tile, which makes the constants and gathers the samples. */
function functionsOf(mode: Mode, { inputBytes, target }: Frame): Code[] {
  const body = rowBody(mode, target);
  const { parameters, rows } = rowsOf(mode, body, inputBytes);
  const passed = constantsOf(body);
  const calls = rows.map(({ lines, values }, y) => [
    lines,
    `${mode.name}Row(${[y ? `out + ${4 * COLUMNS * y}` : "out", ...values, ...passed].join(", ")});`,
  ]);
  const constants = constantsOf(calls);
  const hoisted = (code: Code) =>
    textOf(code).replace(CONSTANT, (marked) => nameOfConstant(marked, constants.indexOf(marked)));
  const head = ["out: usize", ...[...parameters, ...passed].map((name) => `${name}: v128`)].join(", ");
  return [
    [
      `// ${mode.conversion.title}.`,
      hoisted(braced(`@inline function ${mode.name}Row(${head}): void`, body)),
    ],
    braced(
      `@inline function ${mode.name}(block: usize, out: usize): void`,
      constants.map((marked) => `const ${hoisted(marked)} = ${marked.slice(1, -1)};`),
      hoisted(calls),
    ),
  ];
}

/** Division and roots are slow on every processor. */
const SLOW_OPERATION = 6;

function operationsIn(code: Code): number {
  const calls = [...textOf(code).matchAll(/([\w.]+)(?:<\w+>)?\(/g)].map(([, name]) => {
    if (name in LANE_HELPERS) return operationsIn(linesOf(LANE_HELPERS[name]).slice(1));
    if (name === "memory.data") return 0;
    return /div|sqrt/.test(name) ? SLOW_OPERATION : Number(/\.|^load$|^store$/.test(name));
  });
  return sum(calls);
}

/** About how many instructions the given runs for a tile. It keeps draws alike, and owes nothing to a cost table. */
export function operationsOf(mode: Mode, frame: Frame): number {
  const [row, tile] = functionsOf(mode, frame);
  return ROWS * operationsIn(row) + operationsIn(tile);
}

function dispatch(format: Format): Code {
  const { modes, modeBits } = format;
  const calls = modes.map(({ name }) => `${name}(block, out);`);
  if (modeBits === 0) return calls;
  const arms: Code[] = hasReserved(format) ? [...calls, "// The output starts as zeros."] : calls;
  return braced(
    `switch (load<u8>(block) & ${topOf(modeBits)})`,
    arms.map((arm, n) => [n === arms.length - 1 ? "default:" : `case ${n}:`, indented([arm, "break;"])]),
  );
}

export function givenSource(format: Format): string {
  const built = format.modes.flatMap((mode) => builtTablesOf(mode, format.target));
  const fills = built.map(({ fill }) => fill);
  const tables = format.modes
    .flatMap(({ conversion }) => conversion.tables ?? [])
    .filter(({ name }) => uses(fills, name));
  const functions = format.modes.flatMap((mode) => functionsOf(mode, format));
  return paragraphs(
    "// A row is one vector of 16-bit lanes for each sample. Rows are unrolled, and share their constants.",
    ...declarationsFor(fills, tables),
    built.map(({ name, bytes }) => `const ${name} = memory.data(${bytes}, 16);`),
    built.length > 0 && braced("export function buildTables(): void", fills),
    ...helpersUsedBy(functions, LANE_HELPERS),
    ...functions,
    braced("export function run(block: usize, out: usize): void", dispatch(format)),
  );
}
