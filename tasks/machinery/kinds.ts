import { rulesOf } from "../../rules/versions.js";
import type { Abi } from "../../wasm/abi.js";
import { blockKind } from "./blocks/kind.js";
import type { Domain, TaskKind } from "./kind.js";
import { numberKind } from "./numbers/kind.js";
import { stringKind } from "./strings/kind.js";

/** A new kind is a folder, and an entry here. */
export const KINDS = { number: numberKind, string: stringKind, block: blockKind };

export type KindName = keyof typeof KINDS;

/** What task.json holds. */
export type Definition = Parameters<(typeof KINDS)[KindName]["domain"]>[0];

export function kindOf({ kind }: Definition): TaskKind<Definition> {
  return KINDS[kind];
}

export function abiOfDefinition(definition: Definition): Abi {
  return kindOf(definition).abi(definition, rulesOf(definition));
}

export function domainOf({ definition }: { definition: Definition }): Domain {
  return kindOf(definition).domain(definition);
}

/** Null where there are too many to count exactly. */
export function inputCountOf(task: { definition: Definition }): number | null {
  const count = 2 ** (domainOf(task).bits ?? Infinity);
  return Number.isSafeInteger(count) ? count : null;
}
