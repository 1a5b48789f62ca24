import { defaultCacheFolder } from "../../base/cache.js";
import { UsageError } from "../../base/errors.js";
import { sha256 } from "../../base/hash.js";
import type { Source } from "../../compilers/source.js";
import { type Breakdown, breakDown } from "../../cost-model/profile.js";
import { kindOf } from "../../tasks/machinery/kinds.js";
import { scoreOf, type Task } from "../../tasks/machinery/task.js";
import type { Measurement, PathUse } from "../../tasks/machinery/task-verifier.js";
import { meanCost } from "../../tasks/machinery/verifier-for.js";
import { admit } from "../../wasm/admit.js";
import type { Program } from "../../wasm/program.js";
import type { Grade } from "./grade-result.js";
import { type Grader, rejectedGrade } from "./grader.js";
import { sharedVerifier } from "./screen-job.js";

/** What `jbench profile --json` prints. */
export interface Profile extends Breakdown {
  schema: 1;
  task: string;
  taskVersion: number;
  taskDigest: string;
  moduleSha256: string;
  score: number;
  givenCost: number;
  unit: "call" | "byte";
  /** What counts against the size limit, in bytes. */
  size: number;
  sizeLimit: number;
  /** With `--class`: all but the score is then of this class alone. */
  onlyClass?: string;
  /** For a string task: each way through the step, in the order of the code. */
  paths?: PathProfile[];
}

export interface PathProfile extends Omit<PathUse, "end"> {
  /** Of the instruction at which it ends. */
  line: number | null;
  position: number;
}

export interface Profiled {
  profile: Profile;
  source: Source;
  program: Program;
}

/** The index of the one class of the workload whose name is, or contains, `text`. */
export function findClass({ definition }: Task, text: string): number {
  const names = definition.classes.map(({ name }) => name.toLowerCase());
  const wanted = text.toLowerCase();
  const matches = names.includes(wanted) ? [wanted] : names.filter((name) => name.includes(wanted));
  if (matches.length === 1) return names.indexOf(matches[0]);
  const known = definition.classes.map(({ name }) => `"${name}"`).join(", ");
  throw new UsageError(`"${text}" does not name one class of the workload. Use one of ${known}.`);
}

function ofClass({ charges, classes }: Measurement, index: number): Measurement {
  return {
    charges: charges.map((charge) => ({ ...charge, counts: [charge.counts[index]] })),
    classes: [classes[index]],
  };
}

/**
 * Profiles the very run of the workload that gives a grade its cost. A source with no score gives its grade.
 * `withProof` also proves each path of a step, to see what share of the budget it takes.
 */
export async function profileSource(
  grader: Grader,
  task: Task,
  source: Source,
  remembered: readonly string[] = [],
  onlyClass?: number,
  withProof = false,
): Promise<Profiled | { grade: Grade }> {
  // The given's frozen bytes are the authority, whatever today's compiler makes of its source.
  const compiled = source === task.given?.source ? task.given : await grader.compile(source, task.abi.rules);
  if ("reason" in compiled) return { grade: rejectedGrade(task, compiled.reason) };
  const { module } = compiled;
  const unscored = async () => ({ grade: await grader.screen(task, module, { remembered }) });
  const admission = admit(module, task.abi);
  if ("reason" in admission) return unscored();

  const { program } = admission;
  const verifier = await sharedVerifier(task, defaultCacheFolder());
  const screening = verifier.screen(program, remembered);
  if ("counterexample" in screening) return unscored();
  const { measurement } = screening;
  const sourceMap = await grader.compiler.sourceMap(source, program);
  const paths = await verifier.paths?.(program, onlyClass, withProof ? grader.proofContext() : undefined);
  const profile: Profile = {
    schema: 1,
    task: task.name,
    taskVersion: task.version,
    taskDigest: task.digest,
    moduleSha256: sha256(module),
    score: scoreOf(task, meanCost(measurement)),
    givenCost: task.givenCost,
    unit: kindOf(task.definition).unit,
    size: program.size,
    sizeLimit: program.rules.limits.sizeBytes,
    onlyClass: onlyClass === undefined ? undefined : measurement.classes[onlyClass].name,
    ...breakDown(program, onlyClass === undefined ? measurement : ofClass(measurement, onlyClass), sourceMap),
    paths: paths?.map(({ end, ...use }) => ({
      line: sourceMap.lines.get(end) ?? null,
      position: end.position,
      ...use,
    })),
  };
  return { profile, source, program };
}
