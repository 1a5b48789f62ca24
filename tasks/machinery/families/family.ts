export const SIZES = ["small", "medium", "large"] as const;

export type Size = (typeof SIZES)[number];

/** A whole task, as the texts that an author would write. */
export interface Draw {
  /** task.json, without `schema`, `name` and `version`. It names its `rules`. */
  definition: object;
  files: Record<"spec.md" | "oracle.ts" | "given.ts" | "plain.ts" | "workload.ts", string>;
}

/**
 * Code that turns a seed into a task. tasks/NAME/family.ts exports its newest version as `family`, and the
 * versions before that, once there are any, as the list `earlier`. A released version never changes.
 */
export interface Family {
  version: number;
  kind: "block" | "string" | "number";
  goal: string;
  /** The tasks that ship with jbench, and are real formats of this family. */
  members: string[];
  /** `random` gives unsigned 32-bit numbers. The draw depends on the two arguments and on nothing else. */
  draw(size: Size, random: () => number): Draw;
}
