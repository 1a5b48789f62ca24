import { defaultCacheFolder } from "../../base/cache.js";
import { median, prepare, subjectOf, time } from "../../clock/timer.js";
import { v8Engine } from "../../clock/v8.js";
import { slicedWorkload, type Workload } from "../../clock/workload.js";
import { type Charge, totalCost } from "../../cost-model/meter.js";
import type { Grader } from "../../harness/grading/grader.js";
import { RULES_1 } from "../../rules/versions.js";
import type { Task } from "../../tasks/machinery/task.js";
import { meanCost, verifierFor } from "../../tasks/machinery/verifier-for.js";
import { admitted } from "../../wasm/admit.js";
import { fuelOf } from "../../wasm/segments.js";
import { type Half, type Implementation, implementationsOf } from "./implementations.js";

/** Means for a call, or for a byte of input. */
export interface Costs {
  cost: number;
  /** What the cost would be if no load stalled and no `select` flipped. */
  withoutHazards: number;
  stalls: number;
  instructions: number;
}

export interface Point extends Costs {
  task: string;
  name: string;
  half: Half;
  /** Less the time of the loop around a function that does nothing. */
  nanoseconds: number;
}

/** `cost` is the mean of the charges over `units`, plus any overhead. */
export function costsOf(charges: readonly Charge[], units: number, cost = totalCost(charges) / units): Costs {
  const meanOf = (some: Charge[]) => totalCost(some) / units;
  const stalls = meanOf(charges.filter(({ term }) => term === "stall"));
  const selects = meanOf(
    charges.filter(({ term, instruction }) => term === "flip" && instruction.op.name === "select"),
  );
  const executed = charges.filter(({ term }) => term === "execution");
  return {
    cost,
    withoutHazards: cost - stalls - selects,
    stalls: stalls / RULES_1.cost.stall,
    instructions: meanOf(executed.map((charge) => ({ ...charge, price: fuelOf([charge.instruction]) }))),
  };
}

export async function compileAll(
  grader: Grader,
  task: Task,
): Promise<(Implementation & { module: Uint8Array })[]> {
  const compiled = [];
  for (const implementation of implementationsOf(task)) {
    const compilation = await grader.compile(implementation.source, task.abi.rules);
    if ("reason" in compilation)
      throw new Error(`${implementation.name} does not compile. ${compilation.reason}`);
    compiled.push({ ...implementation, module: compilation.module });
  }
  return compiled;
}

async function measureTask(grader: Grader, task: Task, secondsEach: number): Promise<Point[]> {
  const compiled = await compileAll(grader, task);
  const verifier = await verifierFor(task, defaultCacheFolder());
  const costs = compiled.map(({ name, module }) => {
    const screening = verifier.screen(admitted(module, task.abi), []);
    if ("counterexample" in screening)
      throw new Error(`${name} is wrong on ${screening.counterexample.input}.`);
    const { measurement } = screening;
    const units = measurement.classes.reduce((sum, group) => sum + group.units, 0);
    return costsOf(measurement.charges, units, meanCost(measurement));
  });

  const workload = await slicedWorkload(task, defaultCacheFolder());
  const times = await timeOnV8(
    workload,
    compiled.map(({ module }) => module),
    secondsEach,
  );
  return compiled.map(({ name, half }, index) => ({
    task: task.name,
    name,
    half,
    ...costs[index],
    nanoseconds: times[index],
  }));
}

/** On this Node, less the bare loop. The modules must be right on the workload. */
export async function timeOnV8(
  workload: Workload,
  modules: readonly Uint8Array[],
  secondsEach: number,
): Promise<number[]> {
  const subjects = modules.map((module) => subjectOf(module, workload));
  const { loop, programs } = await time(
    await prepare(v8Engine(), workload, subjects, 1),
    secondsEach * modules.length,
  );
  return programs.map((times) => median(times) - loop);
}

/** Screens, costs and times every implementation of each task. */
export async function measureTasks(
  grader: Grader,
  tasks: readonly Task[],
  secondsEach: number,
): Promise<Point[]> {
  const points: Point[] = [];
  for (const task of tasks) points.push(...(await measureTask(grader, task, secondsEach)));
  return points;
}
