import { canonicalJson, sha256 } from "../../base/hash.js";
import { COST_TABLE } from "../../cost-model/table.js";
import { abiOf } from "../../verifiers/numbers/signature.js";
import { type Abi, STRING_TASK_ABI } from "../../wasm/abi.js";
import { LIMITS } from "../../wasm/limits.js";
import type { Definition } from "./definition.js";
import type { ModuleName } from "./folder.js";

export const LOCK_FILE = "lock.json";

/** The pins of a task version, as `jbench task freeze` writes them. */
export interface Lock {
  digest: string;
  /** The SHA-256 of each file that the author writes. */
  sources: Record<string, string>;
  modules: Record<ModuleName, { sha256: string; toolchain: string }>;
  workloadSha256: string;
  givenCost: number;
  plainCost: number;
  /** In a copy that has neither the given's source nor its module. The digest needs only its hash. */
  withoutGiven?: boolean;
}

export function abiOfDefinition(definition: Definition): Abi {
  return definition.kind === "string" ? STRING_TASK_ABI : abiOf(definition);
}

/** These describe a task, or only speed a verdict up. */
const OUTSIDE_DIGEST = ["headline", "bestPublic", "provenance", "edges", "symbolicOrder"];

/** Covers all that a score or a verdict depends on. */
export function digestOf(
  definition: Definition,
  spec: string,
  { modules, workloadSha256, givenCost }: Pick<Lock, "modules" | "workloadSha256" | "givenCost">,
): string {
  const rules = Object.entries(definition).filter(([field]) => !OUTSIDE_DIGEST.includes(field));
  return sha256(
    canonicalJson({
      ...Object.fromEntries(rules),
      spec,
      abi: abiOfDefinition(definition),
      limits: LIMITS,
      costTable: COST_TABLE,
      given: modules.given.sha256,
      oracle: modules.oracle.sha256,
      workloadSha256,
      givenCost,
    }),
  );
}
