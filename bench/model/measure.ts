import { existsSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { prettyJson, writeAtomically } from "../../base/files.js";
import { packageFile } from "../../base/package.js";
import type { Grader } from "../../harness/grading/grader.js";
import { type Nanoseconds, prepareTask, timeOnBackEnds } from "./back-ends.js";
import { type Subject, subjects } from "./corpus.js";
import { type Counts, screenedCounts } from "./counts.js";

/** The times that the table was fitted on are kept, so that anyone can repeat the fit. */
const TIMINGS = packageFile("bench", "model", "timings.json");

/** By a task's id. Only times of one task are ever compared, so tasks may come from different processors. */
type Timings = Record<string, { processor: string; nanoseconds: Record<string, Nanoseconds> }>;

export interface Point {
  family: string;
  task: string;
  name: string;
  counts: Counts;
  nanoseconds: Nanoseconds;
}

const prepared = ({ task, implementations }: Subject) =>
  prepareTask(
    task,
    implementations.map(({ module }) => module),
  );

function keptTimings(): Timings {
  return existsSync(TIMINGS) ? JSON.parse(readFileSync(TIMINGS, "utf8")) : {};
}

/** Times each task that lacks a kept time. It compiles first, so the machine has to be quiet only for the last minutes. */
export async function timeTheRest(grader: Grader): Promise<void> {
  const timings = keptTimings();
  const all: Subject[] = [];
  for await (const subject of subjects(grader)) {
    if (subject.implementations.every(({ name }) => timings[subject.task.id]?.nanoseconds[name])) continue;
    console.log(`Compiling ${subject.task.id}`);
    await prepared(subject);
    all.push(subject);
  }
  for (const subject of all) {
    console.log(`Timing ${subject.task.id}`);
    const times = await timeOnBackEnds(await prepared(subject));
    timings[subject.task.id] = {
      processor: cpus()[0].model,
      nanoseconds: Object.fromEntries(subject.implementations.map(({ name }, index) => [name, times[index]])),
    };
    writeAtomically(TIMINGS, prettyJson(timings));
  }
}

/** Screens and counts every implementation, and sets it beside its kept times. */
export async function measuredPoints(grader: Grader): Promise<Point[]> {
  const timings = keptTimings();
  const points: Point[] = [];
  for await (const { family, task, implementations } of subjects(grader)) {
    for (const { name, module } of implementations) {
      const nanoseconds = timings[task.id]?.nanoseconds[name];
      if (!nanoseconds) throw new Error(`${name} of ${task.id} was never timed. Add --time.`);
      points.push({
        family,
        task: task.id,
        name,
        nanoseconds,
        counts: await screenedCounts(task, `${name} of ${task.id}`, module),
      });
    }
  }
  return points;
}
