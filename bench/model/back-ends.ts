import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { Cache, defaultCacheFolder } from "../../base/cache.js";
import { MachineError } from "../../base/errors.js";
import { sha256 } from "../../base/hash.js";
import { packageFile } from "../../base/package.js";
import { inTemporaryFolder } from "../../base/temporary-folder.js";
import type { Shape } from "../../clock/c/entry.js";
import { shapeOf } from "../../clock/c/source.js";
import { cachedBuilds, type Engine, type Subject } from "../../clock/engine.js";
import { nativeEngine } from "../../clock/native.js";
import { runProgram } from "../../clock/run-program.js";
import { requireScreened } from "../../clock/screened.js";
import { timedModules } from "../../clock/timed-module.js";
import { median, type Prepared, prepare, subjectOf, time } from "../../clock/timer.js";
import { v8Engine } from "../../clock/v8.js";
import { slicedWorkload, type Workload } from "../../clock/workload.js";
import type { Task } from "../../tasks/machinery/task.js";
import { admitted } from "../../wasm/admit.js";

export const BACK_ENDS = ["v8", "wasmtime", "native"] as const;

/** For a call, or a byte of input, on each of BACK_ENDS. */
export type Nanoseconds = number[];

const PLACEMENTS = 3;
const SECONDS_A_MODULE = 0.3;

/** What a program named by an environment variable prints, which must match `wanted`. */
function ask(
  variable: string,
  fallback: string,
  args: string[],
  wanted: RegExp,
  what: string,
): [program: string, answer: string] {
  const program = process.env[variable] ?? fallback;
  try {
    const answer = execFileSync(program, args, { encoding: "utf8", stdio: "pipe" });
    if (wanted.test(answer)) return [program, answer];
  } catch {
    // The advice is the same.
  }
  throw new MachineError(`${program} is not ${what}. Set ${variable} to the path of one.`);
}

function wasmtimeEngine(cache: string): Engine {
  const askVersion = ["-c", "import importlib.metadata as m; print(m.version('wasmtime'))"];
  const [python, version] = ask(
    "JBENCH_BENCH_PYTHON",
    "python3",
    askVersion,
    /^\d/,
    "a Python with the package wasmtime",
  );
  const script = packageFile("bench/model/wasmtime-host.py");
  return {
    name: "wasmtime",
    build(subject, workload, placements) {
      const modules = timedModules(subject, workload, placements);
      return cachedBuilds(cache, [modules.map((each) => sha256(each)), version, cpus()[0]?.model], () =>
        inTemporaryFolder(async (folder) => {
          const paths = modules.map((_, index) => join(folder, String(index)));
          for (const [index, path] of paths.entries()) writeFileSync(path, modules[index]);
          await runProgram(python, [script, "compile", ...paths], folder);
          return paths.map((path) => readFileSync(path));
        }),
      );
    },
    host: async () => [python, script],
  };
}

async function screenedSubject(
  task: Task,
  module: Uint8Array,
  index: number,
  workload: Workload,
  cache: string,
): Promise<Subject> {
  const [known, key] = [new Cache(cache, "timed"), JSON.stringify(["accesses 1", task.id, sha256(module)])];
  const accesses = known.getJson<Subject["accesses"]>(key);
  if (accesses) return { program: admitted(module, task.abi), accesses };
  await requireScreened(task, module, `Module ${index}`, cache);
  const subject = subjectOf(module, workload);
  known.putJson(key, subject.accesses);
  return subject;
}

/** Compiles for each back end, and keeps that in the cache. */
export async function prepareBackEnds(
  shape: Shape,
  workload: Workload,
  subjects: readonly Subject[],
): Promise<Prepared[]> {
  const cache = defaultCacheFolder();
  const [node] = ask("JBENCH_BENCH_NODE", process.execPath, ["--version"], /^v24\./, "a Node 24");
  const prepared: Prepared[] = [];
  for (const engine of [v8Engine(node), wasmtimeEngine(cache), nativeEngine(shape, cache)])
    prepared.push(await prepare(engine, workload, subjects, PLACEMENTS));
  return prepared;
}

/** The same for modules of a task, which it screens first. */
export async function prepareTask(task: Task, modules: readonly Uint8Array[]): Promise<Prepared[]> {
  const cache = defaultCacheFolder();
  const workload = await slicedWorkload(task, cache);
  const subjects: Subject[] = [];
  for (const [index, module] of modules.entries())
    subjects.push(await screenedSubject(task, module, index, workload, cache));
  return prepareBackEnds(shapeOf(task), workload, subjects);
}

/** For each module: the median of its placements, less the bare loop. */
export async function timeOnBackEnds(backEnds: readonly Prepared[]): Promise<Nanoseconds[]> {
  const byBackEnd: number[][] = [];
  for (const prepared of backEnds) {
    const { loop, programs } = await time(prepared, SECONDS_A_MODULE * (prepared.builds.length - 1));
    byBackEnd.push(programs.map((times) => Number((median(times) - loop).toPrecision(4))));
  }
  return byBackEnd[0].map((_, module) => byBackEnd.map((times) => times[module]));
}
