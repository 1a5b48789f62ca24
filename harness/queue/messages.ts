import { UsageError } from "../../base/errors.js";
import { canonicalJson, sha256 } from "../../base/hash.js";
import { RULES } from "../../rules/versions.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { officialVersions } from "../../tasks/machinery/locate.js";
import { type Problem, type TaskLabel, withId } from "../../verifiers/parts.js";
import { VERIFIER_VERSION } from "../../verifiers/verdict.js";
import type { RunJob } from "../matrix/executor.js";
import { PREFIX } from "./link.js";

export type QueueName = "shards" | "runs";

/** What a worker must share with the coordinator, or its results would not be the same. */
export interface Terms {
  verifierVersion: number;
  rulesSha256: string;
  task?: TaskLabel;
}

/** The problem itself is under `problemKey`, once for all its parts. */
export interface ShardMessage {
  terms: Terms;
  problemId: string;
  part: object;
}

export function problemText(problem: Problem): string {
  const fields = Object.entries(problem).map(([name, value]) => [
    name,
    value instanceof Uint8Array ? { base64: Buffer.from(value).toString("base64") } : value,
  ]);
  return JSON.stringify(Object.fromEntries(fields));
}

/** Its id is computed afresh. */
export function problemOfText(text: string): Problem {
  const fields = Object.entries<{ base64?: string } | null>(JSON.parse(text)).map(([name, value]) => [
    name,
    // A copy, since a Buffer may be a view of a much larger one, which would be sent to each thread.
    value?.base64 === undefined ? value : new Uint8Array(Buffer.from(value.base64, "base64")),
  ]);
  return withId(Object.fromEntries(fields) as Problem);
}

/** A task that is not official travels as a snapshot of its folder, under `taskKey`. */
export interface RunMessage extends Pick<RunJob, "settings" | "matrix"> {
  terms: Terms & { task: TaskLabel };
}

/** `again` asks for the job to be sent once more: what it needs is missing from Redis, or its worker is leaving. */
export type Reply<Result> =
  { result: Result } | { again: true } | { refused: string; worker: { id: string; name: string } };

export const problemKey = (id: string) => `${PREFIX}:problem:${id}`;
export const taskKey = (digest: string) => `${PREFIX}:task:${digest}`;

/** Everything put into Redis besides the queues expires, so that an abandoned job leaves nothing for good. */
export const KEEP_SECONDS = 7 * 24 * 3600;

const RULES_SHA256 = sha256(canonicalJson([...RULES.values()]));

export function termsFor<Label extends TaskLabel | undefined>(task: Label): Terms & { task: Label } {
  return { verifierVersion: VERIFIER_VERSION, rulesSha256: RULES_SHA256, task };
}

const ownDigests = new Map<string, string>();

function ownDigest(id: string): string | undefined {
  const [name, version] = id.split("@");
  if (!ownDigests.has(id) && officialVersions(name).includes(Number(version)))
    ownDigests.set(id, loadTask(id).digest);
  return ownDigests.get(id);
}

/** Throws the reason for which this jbench must refuse a job. */
export function checkTerms({ verifierVersion, rulesSha256, task }: Terms): void {
  const refuse = (why: string) => new UsageError(`${why}. Install the same jbench on both machines.`);
  if (verifierVersion !== VERIFIER_VERSION) {
    throw refuse(`The job needs verifier version ${verifierVersion}, and the worker has ${VERIFIER_VERSION}`);
  }
  if (task?.official && ownDigest(task.id) !== task.digest) {
    throw refuse(
      `The job needs ${task.id} with the task digest ${task.digest}, and the worker has ${ownDigest(task.id) ?? "no such task"}`,
    );
  }
  if (rulesSha256 !== RULES_SHA256) throw refuse("The job was made under other rules than the worker's");
}
