import { UsageError } from "../../../base/errors.js";
import type { BlockDefinition } from "./schema.js";

/** The block that `hex:` and two digits a byte stand for, if it is as long as the task's. */
export function readBlock({ inputBytes }: BlockDefinition, text: string): Uint8Array | undefined {
  const digits = /^hex:([\da-f]*)$/i.exec(text.replace(/\s/g, ""))?.[1];
  return digits?.length === 2 * inputBytes ? Uint8Array.from(Buffer.from(digits, "hex")) : undefined;
}

export function parseBlock(definition: BlockDefinition, text: string): Uint8Array {
  const block = readBlock(definition, text);
  if (block) return block;
  throw new UsageError(
    `${JSON.stringify(text)} is not an input of this task. Give "hex:" and ${2 * definition.inputBytes} hex digits, two for each byte, from byte 0 on.`,
  );
}

/** Such as "byte 21 (pixel 5, green)". */
export function nameByte({ outputTerms }: BlockDefinition, index: number): string {
  if (!outputTerms) return `byte ${index}`;
  const { item, parts } = outputTerms;
  const names = [`${item} ${Math.floor(index / parts.length)}`, parts[index % parts.length]];
  return `byte ${index} (${names.filter(Boolean).join(", ")})`;
}
