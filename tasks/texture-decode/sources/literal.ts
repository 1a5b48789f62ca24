import { braced, helpersUsedBy, loop, paragraphs } from "../../machinery/families/emit.js";
import { CHANNELS, channelsOf, type Format, valueOfPrefix } from "../format.js";
import { declared } from "../mechanisms/common.js";
import { declareField, functionName, tablesUsedBy } from "./common.js";
import { SCALAR_HELPERS } from "./notation.js";

const READ_BY_WORDS = `@inline function read(block: usize, at: i32, width: i32): u64 {
  const word = load<u64>(block + min(at >> 3, 8)) >> u64(at - 8 * min(at >> 3, 8));
  const rest = at < 64 && (at & 7) + width > 64 ? u64(load<u8>(block + (at >> 3), 8)) << u64(64 - (at & 7)) : 0;
  return (word | rest) & (u64.MAX_VALUE >> u64(64 - width));
}`;

const READ_BY_BYTES = `function read(block: usize, at: i32, width: i32): u64 {
  let value = u64(load<u8>(block + (at >> 3))) >> u64(at & 7);
  for (let have = 8 - (at & 7); have < width; have += 8) {
    value |= u64(load<u8>(block + ((at + have) >> 3))) << u64(have);
  }
  return value & (u64.MAX_VALUE >> u64(64 - width));
}`;

/** The spec's formulas as they stand, run for each pixel, with no palette and no vector. */
function literalSource(format: Format, read: string): string {
  const { modes } = format;
  const decoders = modes.flatMap((mode, m) =>
    mode.parts.map((part, p) => [
      `// Mode ${m}: ${part.title}.`,
      braced(
        `function ${functionName(mode, m, p)}(block: usize, out: usize): void`,
        part.fields.flat().map((field) =>
          declareField(mode, field, ({ at, width }) => {
            const value = `read(block, ${at}, ${width})`;
            return field.role === "list" ? value : `i32(${value})`;
          }),
        ),
        declared(part.perBlock),
        loop(
          "i",
          16,
          /\b[xy]\b/.test(part.perPixel.join()) && declared(["x = i & 3", "y = i >> 2"]),
          declared(part.perPixel),
          channelsOf(part).map((name) => `store<u8>(out + 4 * i, ${name}, ${CHANNELS.indexOf(name)});`),
        ),
      ),
    ]),
  );
  const run = braced(
    "export function run(block: usize, out: usize): void",
    "const first = load<u8>(block);",
    modes.map((mode, m) =>
      braced(
        `if ((first & ${(1 << mode.prefix.length) - 1}) == ${valueOfPrefix(mode.prefix)})`,
        mode.parts.map((_, p) => `${functionName(mode, m, p)}(block, out);`),
        "return;",
      ),
    ),
    format.reserved !== undefined && loop("i", 16, "store<u32>(out + 4 * i, 0);"),
  );
  return paragraphs(
    "// The formulas of the spec, run for each pixel.",
    tablesUsedBy(decoders, format),
    read,
    ...helpersUsedBy(decoders, SCALAR_HELPERS),
    ...decoders,
    run,
  );
}

export function oracleSource(format: Format): string {
  return literalSource(format, READ_BY_WORDS);
}

export function plainSource(format: Format): string {
  return literalSource(format, READ_BY_BYTES);
}
