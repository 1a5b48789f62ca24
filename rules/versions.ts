import { UsageError } from "../base/errors.js";
import type { Rules } from "./rules.js";
import v1 from "./v1.json" with { type: "json" };
import v2 from "./v2.json" with { type: "json" };

function frozen<T extends object>(value: T): T {
  for (const part of Object.values(value)) if (typeof part === "object") frozen(part);
  return Object.freeze(value);
}

export const RULES_1: Rules = frozen(v1);
export const RULES_2: Rules = frozen(v2);

/** A released version never changes: each is part of its tasks' digests. */
export const RULES = new Map<number, Rules>([RULES_1, RULES_2].map((rules) => [rules.version, rules]));

/** The rules that a task.json names. The first tasks name none. */
export function rulesOf({ rules: version = 1 }: { rules?: number }): Rules {
  const rules = RULES.get(version);
  if (rules) return rules;
  throw new UsageError(
    `The task needs rules ${version}, and this jbench has ${[...RULES.keys()].join(", ")}. Upgrade jbench.`,
  );
}
