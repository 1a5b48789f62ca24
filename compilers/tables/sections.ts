import { type Code, flatten, unsignedLeb } from "../../wasm/assembler.js";
import { HEADER, SECTION, splitSections } from "../../wasm/read-module.js";

export const sized = (code: Code): Code => [unsignedLeb(flatten(code).length), code];
export const vector = (items: readonly Code[]): Code => [unsignedLeb(items.length), items];

const KIND = { function: 0, memory: 2 };

export const exportOf = (name: string, kind: keyof typeof KIND, index: number): Code => [
  sized([Buffer.from(name)]),
  KIND[kind],
  unsignedLeb(index),
];

/** The index of the function that a valid module exports as `name`. */
export function exportedFunction(module: Uint8Array, name: string): number | undefined {
  const reader = splitSections(module).get(SECTION.export);
  return reader
    ?.vector(() => ({ name: reader.name(), kind: reader.byte(), index: reader.u32() }))
    .find((entry) => entry.name === name && entry.kind === KIND.function)?.index;
}

/** The content of one section, as its number of entries and their bytes. */
export function entriesOf(module: Uint8Array, id: number): { count: number; bytes: Uint8Array } {
  const reader = splitSections(module).get(id);
  return reader
    ? { count: reader.u32(), bytes: reader.take(reader.remaining) }
    : { count: 0, bytes: Uint8Array.of() };
}

/** The sections that an admitted program can use, whose ids are in the order that the format asks for. */
const USED = [
  SECTION.type,
  SECTION.function,
  SECTION.memory,
  SECTION.global,
  SECTION.export,
  SECTION.code,
  SECTION.data,
];

/** The module with some sections' contents replaced, and without tables and custom sections. */
export function withSections(module: Uint8Array, replaced: Record<number, Code>): Uint8Array {
  const sections = USED.map((id): Code => {
    const { count, bytes } = entriesOf(module, id);
    const content = flatten(replaced[id] ?? [unsignedLeb(count), bytes]);
    const isEmpty = content[0] === 0;
    return isEmpty ? [] : [id, sized([content])];
  });
  return flatten([HEADER, sections]);
}
