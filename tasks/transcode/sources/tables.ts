import { sum } from "../../machinery/families/drawing.js";
import { braced, type Code, indented, linesOf, loop } from "../../machinery/families/emit.js";
import { type Form, hex, overlap, type Range, sizeOf, wordOf } from "../format.js";
import { columnsOf, type Kernel, keyBitsOf, longestOf, rowsOf } from "./kernels.js";

const FILL_ROWS = `// A form is 8 words: its length, which bits of a key tell it and their values, and its lane in each column of a row.
// A row's number has a digit for the form of each token.
function fillRows(
  forms: usize, count: i32, tokens: i32, laneBytes: i32, columns: i32, keyBits: i32, keys: usize, starts: usize, rows: usize,
): void {
  let rowCount = 1;
  for (let token = 0; token < tokens; token++) rowCount *= count;
  for (let key = 0; key < 1 << keyBits; key++) {
    let row = 0;
    for (let token = 0, at = 0, weight = 1; token < tokens; token++, weight *= count) {
      const seen = ((1 << keyBits) - 1) >> at;
      let form = count - 1;
      while (form > 0 && ((key >> at) ^ load<i32>(forms + 32 * form, 8)) & load<i32>(forms + 32 * form, 4) & seen) form--;
      row += weight * form;
      at += load<i32>(forms + 32 * form);
    }
    store<u8>(keys + key, row);
  }
  for (let row = 0; row < rowCount; row++) {
    v128.store(rows + 16 * row, i8x16.splat(-128));
    for (let token = 0, at = 0, rest = row; token < tokens; token++, rest /= count) {
      const form = forms + 32 * (rest % count);
      for (let column = 0; column < columns; column++)
        for (let n = 0; n < laneBytes; n++) {
          const byte = load<u8>(form + 12 + 4 * column + n) + (column == 0 ? at : 0);
          store<u8>(rows + 16 * (column * rowCount + row) + laneBytes * token + n, byte);
        }
      at += load<i32>(form);
      store<u8>(starts + 8 * row + token + 1, at);
    }
  }
}`;

const FILL_PACK = `// A key has each lane's length less one. Its swizzle keeps so many bytes of each.
function fillPack(table: usize, laneBytes: i32): void {
  for (let key = 0; key < 256; key++) {
    let to = table + 16 * key;
    for (let lane = 0; lane < 16 / laneBytes; lane++)
      for (let n = 0; n <= ((key >> ((lane * laneBytes) / 2)) & (laneBytes - 1)); n++) store<u8>(to++, lane * laneBytes + n);
  }
}`;

/** For a kernel that goes by key: the bytes read and written by those of its tokens that end within the key. */
function fillSizes(kernel: Kernel): Code {
  const { name, tokens, laneBytes } = kernel;
  return loop(
    "key",
    2 ** keyBitsOf(kernel),
    "let read = 0;",
    "let count = 0;",
    braced(
      `for (; count < ${tokens}; count++)`,
      "const length = 1 + ctz(~(key >> read));",
      `if (length > ${longestOf(kernel)} || read + length > ${keyBitsOf(kernel)}) break;`,
      "read += length;",
    ),
    `store<u8>(READ_${name} + key, count > 0 ? read : 0x80);`,
    `store<u8>(WRITTEN_${name} + key, ${laneBytes} * count);`,
  );
}

const TOP_BIT: Range = [0x80, 0xff];

function formWords(kernel: Kernel, form: Form): number[] {
  const { lengthBy } = kernel;
  const { bytes, order, base, leastIndex = 0 } = form;
  const marked = typeof lengthBy === "object" ? lengthBy.trails : TOP_BIT;
  const telling = lengthBy ? bytes : bytes.slice(0, 1);
  const lane = (ofPlace: (place: number) => number, absent = 0) =>
    wordOf([0, 1, 2, 3].map((rank) => (rank < order.length ? ofPlace(order[rank]) : absent)));
  const columns: Record<string, number> = {
    order: lane((place) => place, 0x80),
    low: lane((place) => bytes[place][0]),
    span: lane((place) => sizeOf(bytes[place]) - 1),
    base,
    least: leastIndex,
  };
  const words = [
    bytes.length,
    2 ** telling.length - 1,
    sum(telling.map((range, place) => (overlap(range, marked) ? 2 ** place : 0))),
    ...columnsOf(kernel).map((column) => columns[column]),
  ];
  return [...words, ...Array(8 - words.length).fill(0)];
}

/** The tables that `code` uses, and the functions that fill them. */
export function tablesOf(kernels: readonly Kernel[], code: Code): { declarations: Code; builders: Code[] } {
  const text = linesOf(code).join("\n");
  const withRows = kernels.filter((kernel) => longestOf(kernel) > 1);
  const keyed = kernels.filter(({ name }) => text.includes(`READ_${name}`));
  const packs = [16, 32].filter((bits) => text.includes(`PACK_${bits}`));
  const fill = (kernel: Kernel) => {
    const { name, forms, tokens, laneBytes } = kernel;
    const sizes = [forms.length, tokens, laneBytes, columnsOf(kernel).length, keyBitsOf(kernel)];
    return [
      "fillRows(memory.data<u32>([",
      indented(forms.map((form) => `${formWords(kernel, form).map(hex).join(", ")},`)),
      `]), ${sizes.join(", ")}, KEYS_${name}, STARTS_${name}, ROWS_${name});`,
    ];
  };
  const leads = kernels.flatMap(({ forms }, n) => [
    ...new Set(
      forms
        .slice(1)
        .map(
          ({ bytes: [[least, most]] }) =>
            `for (let lead = ${hex(least)}; lead <= ${hex(most)}; lead++) store<u8>(KERNEL + lead, ${n});`,
        ),
    ),
  ]);
  return {
    declarations: [
      kernels.length > 1 && "const KERNEL = memory.data(256);",
      withRows.map((kernel) => [
        `const KEYS_${kernel.name} = memory.data(${2 ** keyBitsOf(kernel)});`,
        `const STARTS_${kernel.name} = memory.data(8 * ${rowsOf(kernel)});`,
        `const ROWS_${kernel.name} = memory.data(16 * ${rowsOf(kernel)} * ${columnsOf(kernel).length}, 16); // ${columnsOf(kernel).join(", ")}`,
      ]),
      keyed.map((kernel) =>
        ["READ", "WRITTEN"].map(
          (size) => `const ${size}_${kernel.name} = memory.data(${2 ** keyBitsOf(kernel)});`,
        ),
      ),
      packs.map((bits) => `const PACK_${bits} = memory.data(16 * 256, 16);`),
      packs.includes(32) && "const EXTRA_BYTES = memory.data(256);",
    ],
    builders: [
      FILL_ROWS,
      packs.length > 0 && FILL_PACK,
      braced(
        "export function buildTables(): void",
        kernels.length > 1 && leads,
        withRows.map(fill),
        keyed.map(fillSizes),
        packs.map((bits) => `fillPack(PACK_${bits}, ${bits / 8});`),
        packs.includes(32) &&
          "for (let key = 0; key < 256; key++) store<u8>(EXTRA_BYTES + key, popcnt(key) + popcnt(key & 0xaa));",
      ),
    ],
  };
}
