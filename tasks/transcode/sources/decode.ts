import { times } from "../../machinery/families/drawing.js";
import { braced, type Code, rowsOf as inRows } from "../../machinery/families/emit.js";
import { type Format, holesOf, radicesOf, sizeOf, spellingsOf, valuesOf } from "../format.js";
import { type Encoding, encode } from "./encode.js";
import { columnsOf, type Kernel, keyBitsOf, longestOf, type Reach, rowsOf } from "./kernels.js";
import { either, Lanes } from "./lanes.js";

/** Code that sets `values`, with vectors that are not zero in the lanes of invalid tokens. */
interface Decoding {
  code: Code;
  faults: string[];
  /** The bytes of all its tokens. */
  size: string;
  /** Once `faults` or the string's end stop it: how many tokens come before, and their bytes. */
  stop: { count: string; size: string };
}

const firstFault = ({ laneBytes }: Kernel, more: string) =>
  `ctz(i8x16.bitmask(i8x16.ne(faults, i8x16.splat(0)))${more}) >> ${laneBytes / 2}`;

/** Tokens of one byte need no search for their starts. */
function decodeSingles(kernel: Kernel, lanes: Lanes, at: string): Decoding {
  const { bytes, base, map } = kernel.forms[1];
  const widened = `v128.load8x8_u(${at}, WINDOW)`;
  const lookUp = (entries: readonly number[], n: number) => {
    const index = n === 0 ? "places" : `i8x16.sub(places, ${lanes.everyByte(16 * n)})`;
    return `i8x16.swizzle(${lanes.named(
      `map${n}`,
      entries.flatMap((value) => [value & 0xff, value >> 8]),
    )}, ${index})`;
  };
  // Both bytes of an entry are fetched at once. Any further bytes of a lane are kept out of range.
  const places = lanes.op(
    "add",
    `i16x8.mul(digits, ${lanes.all(0x0202)})`,
    lanes.all(lanes.bytes === 2 ? 0x0100 : 0x80800100),
  );
  return {
    code: [
      `const bytes = ${lanes.bytes === 2 ? widened : `i32x4.extend_low_i16x8_u(${widened})`};`,
      `const high = ${lanes.op("gt_s", "bytes", lanes.all(0x7f))};`,
      `const digits = i8x16.sub(bytes, ${lanes.all(bytes[0][0])});`,
      map !== undefined && `const places = ${places};`,
      `const values = v128.bitselect(${map ? either(inRows(map, 8).map(lookUp)) : lanes.op("add", "digits", lanes.all(base))}, bytes, high);`,
    ],
    faults: [`v128.and(high, i8x16.sub_sat_u(digits, ${lanes.all(sizeOf(bytes[0]) - 1)}))`],
    size: `${kernel.tokens}`,
    stop: { count: `min(${firstFault(kernel, "")}, left - ${at})`, size: "count" },
  };
}

/** Joins the digits of each lane, which all forms of a kernel weigh alike: first in twos, and then those. */
function indexOf(kernel: Kernel, lanes: Lanes): string {
  const [first, second = 256, third = 256] = radicesOf(kernel.forms[kernel.forms.length - 1]).slice(0, -1);
  const excess = 256 - first + (256 - third) * 0x10000;
  const twos =
    excess === 0 ? "digits" : `i16x8.sub(digits, i16x8.mul(i16x8.shr_u(digits, 8), ${lanes.all(excess)}))`;
  if (first * second === 0x10000 || longestOf(kernel) === 2) return twos;
  return `i32x4.dot_i16x8_s(${twos}, ${lanes.all(1 + first * second * 0x10000)})`;
}

function isMultiplied({ forms }: Kernel): boolean {
  return forms.some(
    (form) =>
      form.base !== 0 ||
      radicesOf(form)
        .slice(0, -1)
        .some((radix) => radix & (radix - 1)),
  );
}

function columnOf(kernel: Kernel, which: string): string {
  return `v128.load(row << 4, ROWS_${kernel.name} + ${16 * rowsOf(kernel) * columnsOf(kernel).indexOf(which)})`;
}

function stopByRow(kernel: Kernel, at: string): Decoding["stop"] {
  const pastEnd = `i8x16.bitmask(i8x16.ge_s(order, i8x16.splat(i8(left - ${at}))))`;
  return {
    count: firstFault(kernel, ` | ${pastEnd}`),
    size: `i32(load<u8>((row << 3) + count, STARTS_${kernel.name}))`,
  };
}

/** One bit of each byte picks a row, which guesses the tokens' forms. The row's ranges then confirm the guess. */
function decodeByRow(kernel: Kernel, lanes: Lanes, at: string): Decoding {
  const { name, lengthBy, forms, tokens } = kernel;
  const columns = columnsOf(kernel);
  const column = (which: string) => columnOf(kernel, which);
  const marked =
    typeof lengthBy === "object"
      ? `i8x16.le_u(${lengthBy.trails[0] === 0 ? "bytes" : `i8x16.sub(bytes, ${lanes.everyByte(lengthBy.trails[0])})`}, ${lanes.everyByte(sizeOf(lengthBy.trails) - 1)})`
      : "bytes";
  const { gap, bytes, order } = forms[1];
  const skipped = gap === undefined ? undefined : lanes.all(gap - bytes[order[0]][0]);
  const hasLeast = columns.includes("least");
  return {
    code: [
      `const bytes = v128.load(${at}, WINDOW);`,
      `const row: i32 = load<u8>(i8x16.bitmask(${marked}) & ${2 ** keyBitsOf(kernel) - 1}, KEYS_${name});`,
      `const order = ${column("order")};`,
      `const low = ${column("low")};`,
      `let digits = i8x16.sub(i8x16.swizzle(bytes, order), low);`,
      `const outside = i8x16.sub_sat_u(digits, ${column("span")});`,
      isMultiplied(kernel) && "digits = i8x16.sub(digits, outside); // Narrow operands keep the proof small.",
      skipped !== undefined && [
        `const cells = v128.and(digits, v128.and(${lanes.op("ne", "low", lanes.all(0))}, ${lanes.all(0xff)}));`,
        `digits = ${lanes.op("add", "digits", lanes.op("gt_s", "cells", skipped))};`,
      ],
      `const indices = ${indexOf(kernel, lanes)};`,
      `const values = ${columns.includes("base") ? lanes.op("add", "indices", column("base")) : "indices"};`,
    ],
    faults: [
      "outside",
      ...(skipped ? [lanes.op("eq", "cells", skipped)] : []),
      ...(hasLeast ? [lanes.op("lt_s", "indices", column("least"))] : []),
    ],
    size: `i32(load<u8>(row << 3, STARTS_${name} + ${tokens}))`,
    stop: stopByRow(kernel, at),
  };
}

/** One vector of a kernel that goes `byKey`. A key that starts with no token of the kernel has a size above any `left`. */
function vectorByKey(kernel: Kernel, lanes: Lanes, output: Encoding, isFirst: boolean): Code {
  const { name } = kernel;
  const column = (which: string) => columnOf(kernel, which);
  return [
    `const key = i32(marks >> taken) & ${2 ** keyBitsOf(kernel) - 1};`,
    `const row: i32 = load<u8>(key, KEYS_${name});`,
    `const order = ${column("order")};`,
    `const digits = i8x16.sub(i8x16.swizzle(v128.load(taken, WINDOW), order), ${column("low")});`,
    `const values = ${indexOf(kernel, lanes)};`,
    output.code,
    `const end = taken + i32(load<u8>(key, READ_${name}));`,
    braced(
      "if (end > left)",
      `const faults = i8x16.sub_sat_u(digits, ${column("span")});`,
      stopping(stopByRow(kernel, "taken"), output, isFirst),
    ),
    "taken = end;",
    `written += i32(load<u8>(key, WRITTEN_${name}));`,
  ];
}

function stopping({ count, size }: Decoding["stop"], output: Encoding, isFirst: boolean): Code {
  return [
    `const count = ${count};`,
    isFirst && "if (count == 0) return oneToken(WINDOW, OUT, left);",
    `return (taken + ${size}) | ((written + ${output.sizeOf("count")}) << 8);`,
  ];
}

export function kernelFunction(format: Format, kernel: Kernel, { vectors, byKey }: Reach): Code {
  const { forms, name, tokens } = kernel;
  const lanes = new Lanes(kernel.laneBytes);
  const most = Math.max(...forms.map((form) => valuesOf(form)[1]));
  const encoding = () => encode(lanes, spellingsOf(format, forms), most, "written");
  const vector = (n: number) => {
    if (byKey) return braced(`/* Vector ${n + 1} */`, vectorByKey(kernel, lanes, encoding(), n === 0));
    const { code, faults, size, stop } = (longestOf(kernel) === 1 ? decodeSingles : decodeByRow)(
      kernel,
      lanes,
      "taken",
    );
    const holes = holesOf(format, forms).map((hole) =>
      lanes.op("le_u", lanes.op("sub", "values", lanes.all(hole[0])), lanes.all(sizeOf(hole) - 1)),
    );
    const output = encoding();
    return braced(
      `/* Vector ${n + 1} */`,
      code,
      `const faults = ${either([...faults, ...holes])};`,
      output.code,
      `const end = taken + ${size};`,
      braced("if (i32(v128.any_true(faults)) | i32(end > left))", stopping(stop, output, n === 0)),
      "taken = end;",
      `written += ${output.sizeOf(tokens)};`,
    );
  };
  const body = times(vectors, vector);
  return [
    `// Direct bytes and ${forms
      .slice(1)
      .map((form) => form.name)
      .join(", ")}: ${tokens} tokens a vector, in lanes of ${lanes.bits} bits.`,
    "@inline",
    braced(
      `function convert${name}(left: i32${byKey ? ", high: u32" : ""}): i32`,
      lanes.declarations(),
      !!byKey && "const marks = u64(high) | (u64(i8x16.bitmask(v128.load(WINDOW + 32))) << 32);",
      "let taken = 0;",
      "let written = 0;",
      body,
      "return taken | (written << 8);",
    ),
  ];
}
