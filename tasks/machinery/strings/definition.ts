import type { Notation } from "../../../verifiers/strings/notation.js";
import type { StringDefinition } from "../definition.js";

export function paddingOf({ padding }: StringDefinition): Uint8Array {
  return Uint8Array.from(Buffer.from(padding, "hex"));
}

export function notationOf(definition: StringDefinition): Notation {
  return { encoding: definition.encoding, unit: paddingOf(definition).length };
}
