import { UsageError } from "../../base/errors.js";
import type { Source } from "../../compilers/source.js";
import type { Task } from "../../tasks/machinery/task.js";
import { admit } from "../../wasm/admit.js";
import type { Program } from "../../wasm/program.js";
import type { Grade } from "./grade-result.js";
import { type Grader, type ProveOptions, rejectedGrade } from "./grader.js";
import { placesIn, withPlaces } from "./places.js";
import { type Profile, runProfile } from "./profile-job.js";
import type { Stoppable } from "./time-limit.js";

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
  { onProgress, ...options }: Stoppable & Pick<ProveOptions, "onProgress"> = {},
): Promise<Profiled | { grade: Grade }> {
  // The given's frozen bytes are the authority, whatever today's compiler makes of its source.
  const compiled =
    source === task.given?.source ? task.given : await grader.compile(source, task.abi.rules, options);
  if ("reason" in compiled) return { grade: rejectedGrade(task, compiled.reason) };
  const { module } = compiled;
  const unscored = async () => ({ grade: await grader.screen(task, module, { ...options, remembered }) });
  const admission = admit(module, task.abi);
  if ("reason" in admission) return unscored();

  const { program } = admission;
  const map = await grader.withCompiler((compiler) => compiler.sourceMap(source, program), options);
  const lines = new Map([...map.lines].map(([{ position }, line]) => [position, line]));
  const job = { task, module, remembered, cache: grader.cache, onlyClass, names: map.names, lines };
  const placed = onProgress && withPlaces(onProgress, () => placesIn(grader.compiler, program, source));
  const profile = await (withProof
    ? runProfile(job, grader.proofContext({ onProgress: placed }))
    : grader.runJob("profile", job, options));
  return profile ? { profile, source, program } : unscored();
}
