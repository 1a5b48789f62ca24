import { canonicalJson, sha256 } from "../../base/hash.js";
import { groupsByOpcode } from "../../rules/rules.js";
import type { Abi, ByteRange } from "../../wasm/abi.js";
import type { ModuleName } from "./folder.js";
import { abiOfDefinition, type Definition } from "./kinds.js";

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

/** These describe a task, or only speed a verdict up. */
const OUTSIDE_DIGEST = ["headline", "bestPublic", "provenance", "edges", "symbolicOrder"];

/**
 * The rules as a digest takes them. The fields are spelt out, so that a type can grow without moving a pin.
 * From version 2 on, the rules' file and the definition decide the rest.
 */
function storedForm({ rules, input, takesOut, returns, memory, floatArithmetic }: Abi): object {
  if (rules.version > 1) return { rulesSha256: sha256(canonicalJson(rules)) };
  const range = ({ start, end }: ByteRange) => ({ start, end });
  const [scratch, output, ...unreadable] = [memory.scratch, memory.output, ...memory.unreadable].map(range);
  const { divideByConstant, remainderByConstant, flip, branchingSelects, stall, step } = rules.cost;
  const weights = Object.fromEntries(
    [...groupsByOpcode(rules)].map(([opcode, { weight }]) => [opcode, weight]),
  );
  return {
    abi: { input, takesOut, returns, floatArithmetic, memory: { scratch, output, unreadable } },
    limits: rules.limits,
    costTable: {
      version: 1,
      weights,
      divideByConstant,
      remainderByConstant,
      flip,
      branchingSelects,
      stall,
      step,
    },
  };
}

/** Covers all that a score or a verdict depends on. */
export function digestOf(
  definition: Definition,
  spec: string,
  { modules, workloadSha256, givenCost }: Pick<Lock, "modules" | "workloadSha256" | "givenCost">,
): string {
  const fields = Object.entries(definition).filter(([field]) => !OUTSIDE_DIGEST.includes(field));
  return sha256(
    canonicalJson({
      ...Object.fromEntries(fields),
      spec,
      ...storedForm(abiOfDefinition(definition)),
      given: modules.given.sha256,
      oracle: modules.oracle.sha256,
      workloadSha256,
      givenCost,
    }),
  );
}
