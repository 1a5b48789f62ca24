import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { MachineError, UsageError } from "../../base/errors.js";
import { manifest } from "../../base/package.js";
import type { Source } from "../../compilers/source.js";
import { copyTask } from "../../tasks/machinery/load.js";
import type { Task } from "../../tasks/machinery/task.js";
import { givenOf } from "../../tasks/machinery/task.js";
import { passes } from "../grading/grade-result.js";
import type { RunConfig, TaskIdentity } from "./config.js";
import { confirmDraw } from "./drawn-task.js";
import { isRunFolder, RUN_FILES, runPath, storeModule, storeSource } from "./folder.js";
import { writeLedger } from "./ledger-writer.js";
import { isLockFile, lockFolder } from "./lock.js";
import type { RunGrader } from "./submission-queue.js";

export function identityOf({ name, version, digest, official, headline, givenCost }: Task): TaskIdentity {
  return { name, version, digest, official, headline, givenCost };
}

export function slug(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 48)
    .replace(/^-|-$/g, "");
}

/** A path such as `runs/int-print-codex-20260131-180500-9f3a`. */
export function newRunFolder(parent: string, label: string): string {
  const time = new Date().toISOString().replace(/[-:]/g, "").replace("T", "-").slice(0, 15);
  return join(parent, `${slug(label)}-${time}-${randomBytes(2).toString("hex")}`);
}

function refuseIfUsed(folder: string): void {
  if (isRunFolder(folder)) {
    throw new UsageError(
      `${folder} already holds a run. Continue it with \`jbench resume ${folder}\`, or choose another --out.`,
    );
  }
  const isHalfMade = existsSync(runPath(folder, "unfinished"));
  // Names that begin with a dot include locks, and what a kill leaves of one.
  if (!isHalfMade && readdirSync(folder).some((name) => !isLockFile(name) && !/^\.\w+\.tmp$/.test(name))) {
    throw new UsageError(`${folder} is not empty. Give --out a new or empty folder.`);
  }
}

/** Locks the folder for a new run, and gives the function that frees it. */
export async function claimRunFolder(folder: string): Promise<() => void> {
  let existing = folder;
  while (!existsSync(existing)) existing = dirname(existing);
  if (!statSync(existing).isDirectory()) throw new UsageError(`${existing} is a file. Give --out a folder.`);
  mkdirSync(folder, { recursive: true });
  const unlock = await lockFolder(folder);
  try {
    refuseIfUsed(folder);
    return unlock;
  } catch (error) {
    unlock();
    throw error;
  }
}

async function gradeStart(task: Task, source: Source, grader: RunGrader) {
  if (Buffer.from(source.bytes).equals(givenOf(task).source.bytes)) {
    return { module: givenOf(task).module, score: 0, cost: task.givenCost };
  }
  const compiled = await grader.compile(source, task.abi.rules);
  if ("reason" in compiled)
    throw new MachineError(`The starting solution does not compile: ${compiled.reason}`);
  const grade = await grader.screen(task, compiled.module);
  if (!passes(grade)) throw new MachineError(`The starting solution of ${task.id} is ${grade.verdict}.`);
  return { module: compiled.module, score: grade.score, cost: grade.cost };
}

export interface NewRun extends Pick<RunConfig, "author" | "settings" | "watched" | "matrix"> {
  task: Task;
  /** Makes the workspace, if the run is to have one of its own, and gives the starting solution. */
  prepare(workspace: string): Promise<Source>;
}

/** Fills a claimed folder. If it fails or is killed before `run.json` is there, the folder can be used again. */
export async function createRun(folder: string, made: NewRun, grader: RunGrader): Promise<void> {
  const { task, author, settings, watched, matrix } = made;
  const clear = () => {
    for (const name of Object.values(RUN_FILES)) {
      if (name !== RUN_FILES.unfinished) rmSync(join(folder, name), { recursive: true, force: true });
    }
  };
  writeFileSync(runPath(folder, "unfinished"), "");
  try {
    clear();
    await confirmDraw(task);
    if (!task.official) copyTask(task, runPath(folder, "task"));
    const source = await made.prepare(runPath(folder, "workspace"));
    const { module, score, cost } = await gradeStart(task, source, grader);
    const hashes = { sourceSha256: storeSource(folder, source), moduleSha256: storeModule(folder, module) };
    const config: RunConfig = {
      schema: 1,
      id: randomBytes(8).toString("hex"),
      createdAt: new Date().toISOString(),
      jbenchVersion: manifest.version,
      task: identityOf(task),
      author,
      settings,
      start: { language: source.language, ...hashes, score, cost },
      watched,
      matrix,
    };
    writeLedger(folder, config, []);
  } catch (error) {
    clear();
    throw error;
  } finally {
    rmSync(runPath(folder, "unfinished"), { force: true });
  }
}
