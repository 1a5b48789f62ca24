import {
  braced,
  type Code,
  helpersUsedBy,
  indented,
  loop,
  paragraphs,
} from "../../machinery/families/emit.js";
import { type BuiltTable, type Field, type Format, type Mode, valueOfPrefix } from "../format.js";
import type { Stretch } from "../layout.js";
import { declareField, functionName, tablesUsedBy } from "./common.js";
import { SCALAR_HELPERS } from "./notation.js";
import { VECTOR_HELPERS } from "./vector-helpers.js";

function shifted({ at, width }: Stretch): string {
  if (at >= 64) return at === 64 ? "high" : `high >> ${at - 64}`;
  return at + width <= 64 ? `low >> ${at}` : `(low >> ${at}) | (high << ${64 - at})`;
}

function extract(mode: Mode, field: Field): string {
  return declareField(mode, field, (stretch) => {
    const mask = (1n << BigInt(stretch.width)) - 1n;
    return field.role === "list"
      ? `(${shifted(stretch)}) & 0x${mask.toString(16)}`
      : `i32(${shifted(stretch)}) & ${mask}`;
  });
}

function modeTable({ modes, reserved = "" }: Format): BuiltTable {
  const bytes = 1 << Math.max(reserved.length, ...modes.map(({ prefix }) => prefix.length));
  const prefixes = [...modes.map(({ prefix }) => prefix), ...(reserved ? [reserved] : [])];
  return {
    name: "MODE_OF",
    about: "The mode, by the block's lowest bits.",
    bytes,
    fill: loop(
      "first",
      bytes,
      prefixes.map(
        (prefix, mode) =>
          `if ((first & ${(1 << prefix.length) - 1}) == ${valueOfPrefix(prefix)}) store<u8>(MODE_OF + first, ${mode});`,
      ),
    ),
  };
}

export function givenSource(format: Format): string {
  const { modes } = format;
  const dispatch = modeTable(format);
  const built = [dispatch, ...modes.flatMap(({ parts }) => parts.flatMap((part) => part.builtTables ?? []))];
  const decoders = modes.flatMap((mode, m) =>
    mode.parts.map((part, p) => [
      `// Mode ${m}: ${part.title}.`,
      braced(
        `function ${functionName(mode, m, p)}(low: u64, high: u64, out: usize): void`,
        part.fields.flat().map((field) => extract(mode, field)),
        part.given,
      ),
    ]),
  );
  const arm = (label: string, body: Code) => [`${label}:`, indented([body, "break;"])];
  const run = braced(
    "export function run(block: usize, out: usize): void",
    "const low = load<u64>(block);",
    "const high = load<u64>(block, 8);",
    braced(
      `switch (load<u8>(MODE_OF + (i32(low) & ${dispatch.bytes - 1})))`,
      modes.map((mode, m) =>
        arm(
          m === modes.length - 1 && !format.reserved ? "default" : `case ${m}`,
          mode.parts.map((_, p) => `${functionName(mode, m, p)}(low, high, out);`),
        ),
      ),
      format.reserved !== undefined &&
        arm("default", loop("row", 4, "v128.store(out + 16 * row, i32x4.splat(0));")),
    ),
  );
  const buildTables = braced(
    "export function buildTables(): void",
    built.map(({ fill }) => fill),
  );
  const code = [decoders, run, buildTables];
  return paragraphs(
    [
      "// Fields come out by constant shifts. A mode with a palette makes it once for the block, in scratch memory,",
      "// and mixes colours in 16-bit lanes.",
    ],
    "const SCRATCH: usize = 0;",
    tablesUsedBy(code, format),
    built.map(({ name, about, bytes }) => [`// ${about}`, `const ${name} = memory.data(${bytes}, 16);`]),
    buildTables,
    ...helpersUsedBy(code, { ...SCALAR_HELPERS, ...VECTOR_HELPERS }),
    ...decoders,
    run,
  );
}
