import { braced, type Code, paragraphs } from "../../machinery/families/emit.js";
import { type Format, hex } from "../format.js";
import { kernelFunction } from "./decode.js";
import { kernelsOf, type Reach } from "./kernels.js";
import { oneToken } from "./literal.js";
import { tablesOf } from "./tables.js";

const HEAD = `// A long run of direct bytes is converted whole. Otherwise the first other byte chooses a kernel, which works as simdutf and
// Masked VByte do. One bit of each byte makes a key, and the key a row of tables. The row's swizzle puts each token's digits
// in a lane, least significant first, where they are checked and joined. Another swizzle packs the lanes' output.
// A kernel stops before a token that is not its own. \`oneToken\` has the last word on those that no kernel takes.
//
// Constants are loaded, since the compiler would make a \`splat\` anew at each use. Each is named for the value of its lanes.`;

const ADDRESSES = `// The arguments never change, and as constants they fold into the offsets of loads and stores.
const WINDOW: usize = 1344;
const OUT: usize = 1888;`;

/** A shorter run of direct bytes is left to a kernel. */
const LEAST_RUN = 10;

/** Writes the 32 bytes of `front` and `back` as if all were direct. */
function writeDirect({ target }: Format): Code {
  const { bytes } = target.spellings[0];
  const place = bytes.findIndex(({ shift }) => shift === 0);
  const widen = (vectors: string[], shape: string, from: string) =>
    vectors.flatMap((vector) =>
      ["low", "high"].map((half) => `${shape}.extend_${half}_${from}_u(${vector})`),
    );
  let vectors = ["front", "back"];
  if (bytes[place].tag)
    vectors = vectors.map((vector) => `v128.or(${vector}, i8x16.splat(i8(${hex(bytes[place].tag)})))`);
  if (bytes.length > 1) vectors = widen(vectors, "i16x8", "i8x16");
  if (place === 1) vectors = vectors.map((vector) => `i16x8.shl(${vector}, 8)`);
  if (bytes.length > 2) vectors = widen(vectors, "i32x4", "i16x8");
  return [
    vectors.map((vector, n) => `v128.store(OUT + ${16 * n}, ${vector});`),
    `return min(run, left) * (1 | (${bytes.length} << 8));`,
  ];
}

export function givenSource(format: Format, reach: Reach): string {
  const kernels = kernelsOf(format, reach);
  const functions = kernels.map((kernel) => kernelFunction(format, kernel, reach));
  const { declarations, builders } = tablesOf(kernels, functions);
  const calls = kernels.map(({ name }) => `return convert${name}(left${reach.byKey ? ", high" : ""});`);
  return paragraphs(
    HEAD,
    ADDRESSES,
    declarations,
    braced(
      "export function run(_window: usize, _out: usize, left: i32): i32",
      "const front = v128.load(WINDOW);",
      "const back = v128.load(WINDOW + 16);",
      "const high = i8x16.bitmask(front) | (i8x16.bitmask(back) << 16);",
      "const run = ctz(high);",
      braced(`if (run >= ${LEAST_RUN})`, writeDirect(format)),
      kernels.length > 1 && [
        "// The offset is `run` again. Bounded on every input, and not only on this path, it keeps the proof small.",
        braced(
          "switch (load<u8>(load<u8>(ctz(high | 0x8000), WINDOW), KERNEL))",
          calls.slice(1).map((call, n) => `case ${n + 1}: ${call}`),
        ),
      ],
      calls[0],
    ),
    ...functions,
    ...oneToken(format, "function oneToken"),
    ...builders,
  );
}
