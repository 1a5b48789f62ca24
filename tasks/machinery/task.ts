import { UsageError } from "../../base/errors.js";
import type { Source } from "../../compilers/source.js";
import type { TaskLabel } from "../../verifiers/parts.js";
import type { Instance } from "./families/names.js";

import type { Definition } from "./kinds.js";
import type { Materials } from "./task-verifier.js";

/** The record that a given equals its oracle on the whole domain. */
export interface Certificate {
  givenSha256: string;
  oracleSha256: string;
  verifierVersion: number;
  /** Both are null where the domain is infinite. docs/authoring.md defines the hash. */
  inputsChecked: number | null;
  outputsSha256: string | null;
}

/** One version of a task, with every file checked against its pin. */
export interface Task extends Pick<Materials<Definition>, "definition" | "abi" | "modules"> {
  /** Such as "int-print" or "texture-decode:medium:a". */
  name: string;
  version: number;
  /** Such as "int-print@1" or "texture-decode@1:medium:a". */
  id: string;
  /** Scores compare only within a digest. */
  digest: string;
  /** A path, or the id of an instance that has `files`. Either names the task. Read from it with `folderOf`. */
  folder: string;
  files?: Map<string, Uint8Array>;
  /** The draw that it says it is. Only drawing that again shows whether a copy is true. */
  instance?: Instance;
  /** A certificate of its given that this process has made, or found to be trusted. Never read from a folder. */
  earned?: Certificate;
  /** Whether this version is one that ships with jbench. */
  official: boolean;
  /** Whether a protocol lists it. The field of this name in task.json is accepted, and ignored. */
  headline: boolean;
  goal: string;
  /** Markdown. */
  spec: string;
  /** The name of the oracle's source, for messages. */
  oracleFile: string;
  /** Absent from a copy that withholds it. */
  given?: { source: Source; module: Uint8Array };
  givenCost: number;
  plainCost: number;
  workloadSha256: string;
}

export function labelOf({ id, digest, official }: Task): TaskLabel {
  return { id, digest, official };
}

/** The name in a form that suits any file system. */
export function fileNameOf({ name }: Task): string {
  return name.replaceAll(":", "-").replace(/\.$/, "$&-");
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
