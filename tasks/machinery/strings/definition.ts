import type { TokenSpec } from "../../../verifiers/prover/problems.js";
import { unitOf } from "../../../verifiers/strings/abi.js";
import type { Notation } from "../../../verifiers/strings/notation.js";
import type { Materials } from "../task-verifier.js";
import type { StringDefinition } from "./schema.js";

export function paddingOf({ padding }: StringDefinition): Uint8Array | undefined {
  return padding === undefined ? undefined : Uint8Array.from(Buffer.from(padding, "hex"));
}

export function notationOf(definition: StringDefinition): Notation {
  const padding = paddingOf(definition);
  return { encoding: definition.encoding, unit: unitOf(padding), isUnpadded: !padding };
}

export function tokenSpecOf({ abi, definition, modules }: Materials<StringDefinition>): TokenSpec {
  return { abi, spec: modules.oracle, padding: paddingOf(definition) };
}
