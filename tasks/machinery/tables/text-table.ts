import { tableCode } from "../generated.js";

/** A constant array in a given. */
export interface Table {
  name: string;
  comment: string;
  type: "u8" | "u16" | "u32" | "u64";
  values: readonly bigint[];
}

/** The number that holds this ASCII text when stored little-endian. */
export function packText(text: string): bigint {
  return [...Buffer.from(text, "ascii")].reduceRight((packed, byte) => (packed << 8n) | BigInt(byte), 0n);
}

export function tabulate<T>(length: number, entry: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => entry(index));
}

/** Splits [0, 1) into equal cells, and gives for each the last multiple of 1/steps before the cell's end. */
export function lastStepOfCells(cells: number, steps: number): number[] {
  return tabulate(cells, (cell) => Math.ceil(((cell + 1) * steps) / cells) - 1);
}

/** In hexadecimal, where packed text can be read. */
export function tablesCode(tables: readonly Table[]): string {
  const sections = tables.map(({ name, comment, type, values }) => {
    const literals = values.map((value) => `0x${value.toString(16)}`);
    return `${comment.replace(/^/gm, "// ")}\n${tableCode(name, type, literals)}`;
  });
  return sections.join("\n");
}
