// Whether a family's draws are sound, distinct, alike in cost, and beyond wasm-opt.
// Usage: npm run bench -- family NAME [SEEDS] [SIZE…]. Every instance is made and certified afresh, with no cache.

import binaryen from "binaryen";
import { UsageError } from "../base/errors.js";
import { reportFailure } from "../cli/failure.js";
import { disassemble } from "../compilers/wat/compile.js";
import { type Grader, withGrader } from "../harness/grading/grader.js";
import { SIZES, type Size } from "../tasks/machinery/families/family.js";
import { loadFamily } from "../tasks/machinery/families/registry.js";
import { loadTask } from "../tasks/machinery/load.js";
import { givenOf, type Task } from "../tasks/machinery/task.js";
import { median, report } from "./support/report.js";

const MOST_SECONDS: Partial<Record<Size, number>> = { small: 4, medium: 30 };
const PROBES = 4;

const givenModule = (task: Task) => givenOf(task).module;

function pairsOf<T>(items: readonly T[]): [T, T][] {
  return items.flatMap((first, index) => items.slice(index + 1).map((second): [T, T] => [first, second]));
}

/** What `wasm-opt -O4 --converge` does: the default passes, again and again while the module shrinks. */
function optimised(bytes: Uint8Array): Uint8Array {
  const { SIMD128, SignExt, NontrappingFPToInt, Multivalue, MutableGlobals } = binaryen.Features;
  const module = binaryen.readBinary(bytes);
  module.setFeatures(SIMD128 | SignExt | NontrappingFPToInt | Multivalue | MutableGlobals);
  binaryen.setOptimizeLevel(4);
  binaryen.setShrinkLevel(0);
  for (let last = Infinity; ; ) {
    module.optimize();
    const result = module.emitBinary();
    if (result.length >= last) {
      module.dispose();
      return result;
    }
    last = result.length;
  }
}

async function scoreOn(grader: Grader, task: Task, module: Uint8Array): Promise<number> {
  const { score, verdict } = await grader.screen(task, module);
  if (score === null) throw new Error(`The given of ${task.id}, or its optimised form, is ${verdict}.`);
  return score;
}

async function reportOptimiser(grader: Grader, label: string, tasks: Task[]): Promise<void> {
  const gains = [];
  for (const task of tasks) gains.push(await scoreOn(grader, task, optimised(givenModule(task))));
  report(`${label}: the most that wasm-opt gains`, Math.max(...gains), "", { atMost: 0.05 });
}

/** Certified givens that answer one input differently are wrong for each other. Only the rest need a screen. */
async function interchangeablePairs(grader: Grader, tasks: Task[]): Promise<number> {
  const probes: string[] = [];
  for (const [task, other] of pairsOf(tasks.slice(0, PROBES))) {
    const grade = await grader.screen(task, givenModule(other));
    if (grade.verdict === "wrong") probes.push(grade.counterexample.input);
  }
  const answers = new Map<Task, (string | undefined)[]>();
  for (const task of tasks) {
    const answer = async (input: string) => {
      // A probe may be no input of this draw.
      const attempt = await grader.attempt(task, givenModule(task), input).catch(() => undefined);
      return attempt && "expected" in attempt ? attempt.expected : undefined;
    };
    answers.set(task, await Promise.all(probes.map(answer)));
  }
  // Task by task, since a task's first screen is the dear one.
  let count = 0;
  for (const task of tasks) {
    for (const other of tasks) {
      const [ours = [], theirs = []] = [answers.get(task), answers.get(other)];
      if (task === other || ours.some((answer, n) => answer && theirs[n] && answer !== theirs[n])) continue;
      if ((await grader.screen(task, givenModule(other))).score !== null) count++;
    }
  }
  return count;
}

/** A given's instructions, with no data, and no number but those in the names of opcodes. */
async function skeletonOf(task: Task): Promise<string> {
  const text = await disassemble(givenModule(task));
  return text.replace(/^\s*\(data .*$/gm, "").replace(/ (offset=|align=)?-?\d[\w.+-]*/g, "");
}

async function reportSize(grader: Grader, family: string, size: Size, seeds: number): Promise<void> {
  const tasks: Task[] = [];
  const seconds: number[] = [];
  for (let seed = 0; seed < seeds; seed++) {
    const start = performance.now();
    try {
      const task = await grader.open(`${family}:${size}:bench-${seed}`);
      seconds.push((performance.now() - start) / 1000);
      const score = await scoreOn(grader, task, givenModule(task));
      if (score === 0) tasks.push(task);
      else console.log(`  The given of ${task.id} scores ${score}.`);
    } catch (error) {
      console.log(`  ${(error as Error).message}`);
    }
  }
  report(`${size}: certified, with a given that scores 0`, tasks.length, `of ${seeds}`, { atLeast: seeds });
  if (tasks.length < 2) return;

  const most = MOST_SECONDS[size];
  report(`${size}: making and certifying, median`, median(seconds), "s");
  report(
    `${size}: making and certifying, longest`,
    Math.max(...seconds),
    "s",
    most ? { atMost: most } : undefined,
  );
  report(`${size}: largest given`, Math.max(...tasks.map((task) => givenModule(task).length)), "bytes");
  const costs = tasks.map(({ givenCost }) => givenCost);
  report(`${size}: cost of a given, median`, median(costs), "");
  report(`${size}: dearest given over cheapest`, Math.max(...costs) / Math.min(...costs), "", { atMost: 2 });
  const shared = await interchangeablePairs(grader, tasks);
  report(`${size}: givens that serve another draw`, shared, "", { atMost: 0 });
  const pairs = pairsOf(await Promise.all(tasks.map(skeletonOf)));
  const distinct = (100 * pairs.filter(([a, b]) => a !== b).length) / pairs.length;
  report(`${size}: pairs that differ without constants and data`, distinct, "%", { atLeast: 95 });
  await reportOptimiser(grader, size, tasks);
}

async function main([name, count = "10", ...named]: string[]): Promise<void> {
  const sizes = named.length > 0 ? (named as Size[]) : SIZES;
  const seeds = Number(count);
  if (!name || !Number.isInteger(seeds) || seeds < 2 || sizes.some((size) => !SIZES.includes(size)))
    throw new UsageError(
      "Name a family, two or more seeds, and any sizes: npm run bench -- family texture-decode 10 small",
    );
  const { members } = await loadFamily(name);
  await withGrader({ blocking: true, cache: null }, async (grader) => {
    for (const size of sizes) await reportSize(grader, name, size, seeds);
    for (const member of members) await reportOptimiser(grader, member, [loadTask(member)]);
  });
}

await main(process.argv.slice(2)).catch((error) => {
  process.exitCode = reportFailure(error);
});
