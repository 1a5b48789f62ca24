import { UsageError } from "../../base/errors.js";
import type { Source } from "../../compilers/source.js";
import type { TaskLabel } from "../../verifiers/parts.js";

import type { Definition } from "./kinds.js";
import type { Materials } from "./task-verifier.js";

/** One version of a task, with every file checked against its pin. */
export interface Task extends Pick<Materials<Definition>, "definition" | "abi" | "modules"> {
  name: string;
  version: number;
  /** Such as "int-print@1". */
  id: string;
  /** Scores compare only within a digest. */
  digest: string;
  folder: string;
  /** Whether this version is one that ships with jbench. */
  official: boolean;
  /** Whether a protocol lists it. The field of this name in task.json is accepted, and ignored. */
  headline: boolean;
  goal: string;
  /** Markdown. */
  spec: string;
  /** Absent from a copy that withholds it. */
  given?: { source: Source; module: Uint8Array };
  givenCost: number;
  plainCost: number;
  workloadSha256: string;
}

export function labelOf({ id, digest, official }: Task): TaskLabel {
  return { id, digest, official };
}

export function scoreOf(task: Pick<Task, "givenCost">, cost: number): number {
  return Math.log2(task.givenCost / cost);
}

export function givenOf({ id, given }: Task): { source: Source; module: Uint8Array } {
  if (given) return given;
  throw new UsageError(
    `This copy of ${id} is for a climb from the plain start, and has no given. Use your own versions, or --start plain.`,
  );
}
