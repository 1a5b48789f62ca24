import { deserialize, serialize } from "node:v8";
import { Cache } from "../../base/cache.js";
import { MachineError } from "../../base/errors.js";
import { sha256 } from "../../base/hash.js";
import { manifest } from "../../base/package.js";
import { totalCost } from "../../cost-model/meter.js";
import { VERIFIER_VERSION } from "../../verifiers/verdict.js";
import { standIn } from "./certificate.js";
import type { KindTools } from "./kind.js";
import { type Definition, kindOf } from "./kinds.js";
import { namingOracle } from "./oracle-file.js";
import { labelOf, type Task } from "./task.js";
import type { Keep, Measurement, TaskVerifier } from "./task-verifier.js";

/** The mean cost of a call, or of a byte of input. Totals are whole numbers far below 2^53, and so exact. */
export function meanCost({ charges, classes }: Measurement): number {
  const total = classes.reduce((sum, { overhead }) => sum + overhead, totalCost(charges));
  // A program that costs nothing would score infinity.
  return Math.max(total, 1) / classes.reduce((sum, { units }) => sum + units, 0);
}

/** `cache` is the cache's folder, or null for none. The workload is checked against its pin either way. */
export async function verifierFor(task: Task, cache: string | null): Promise<TaskVerifier> {
  const kind = await kindOf(task.definition).tools();
  let workload: Uint8Array | undefined;
  const loadOnce = () => {
    workload ??= pinnedWorkload(task, kind, cache);
    return workload;
  };
  const verifier = kind.verifier(
    { ...task, label: labelOf(task), standIn: standIn(task, cache) },
    loadOnce,
    cache === null ? undefined : keeper(task, cache),
  );
  return namingOracle(task.oracleFile, verifier);
}

export async function workloadOf(task: Task, cache: string | null): Promise<Uint8Array> {
  return pinnedWorkload(task, await kindOf(task.definition).tools(), cache);
}

function pinnedWorkload(task: Task, kind: KindTools<Definition>, cache: string | null): Uint8Array {
  const workloads = new Cache(cache, "workloads");
  const cached = workloads.get(task.workloadSha256);
  const workload = cached ?? kind.drawWorkload(task);
  if (sha256(workload) !== task.workloadSha256) {
    throw new MachineError(
      `The workload of ${task.id} does not match its pin, so no score would be comparable. ` +
        `Run: jbench task check ${task.folder}`,
    );
  }
  if (!cached) workloads.put(task.workloadSha256, workload);
  return workload;
}

function keeper(task: Task, folder: string): Keep {
  const cache = new Cache(folder, "derived");
  return (name, derive) => {
    const key = JSON.stringify([name, task.digest, VERIFIER_VERSION, manifest.version, process.versions.v8]);
    const kept = cache.get(key);
    if (kept) return deserialize(kept);
    const value = derive();
    cache.put(key, serialize(value));
    return value;
  };
}
