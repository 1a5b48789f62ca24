import { defaultCacheFolder } from "../../base/cache.js";
import { type Charge, totalCost } from "../../cost-model/meter.js";
import type { Grader } from "../../harness/grading/grader.js";
import { RULES_1 } from "../../rules/versions.js";
import type { Task } from "../../tasks/machinery/task.js";
import { meanCost, verifierFor } from "../../tasks/machinery/verifier-for.js";
import { admitted } from "../../wasm/admit.js";
import { fuelOf } from "../../wasm/segments.js";
import { type Half, type Implementation, implementationsOf } from "./implementations.js";
import { emptyModule, timeTrials, workloadTrials } from "./timer.js";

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
  /** Less the time that the loop takes to call a function that does nothing, as often. */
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

async function measureTask(grader: Grader, task: Task, rounds: number): Promise<Point[]> {
  const compiled = await compileAll(grader, task);
  const verifier = await verifierFor(task, defaultCacheFolder());
  const costs = compiled.map(({ name, module }) => {
    const screening = verifier.screen(admitted(module, task.abi), []);
    if ("counterexample" in screening)
      throw new Error(`${name} is wrong on ${screening.counterexample.input}.`);
    const { measurement } = screening;
    const sumOf = (field: "units" | "overhead") =>
      measurement.classes.reduce((sum, group) => sum + group[field], 0);
    const units = sumOf("units");
    const calls = task.definition.kind === "number" ? 1 : sumOf("overhead") / RULES_1.cost.step / units;
    return { calls, ...costsOf(measurement.charges, units, meanCost(measurement)) };
  });

  const modules = [await emptyModule(task.abi), ...compiled.map(({ module }) => module)];
  const [emptyCall, ...times] = timeTrials(modules.map(await workloadTrials(task)), rounds);
  return compiled.map(({ name, half }, index) => {
    const { calls, ...own } = costs[index];
    return { task: task.name, name, half, ...own, nanoseconds: times[index] - calls * emptyCall };
  });
}

/** Screens, costs and times every implementation of each task. */
export async function measureTasks(grader: Grader, tasks: readonly Task[], rounds: number): Promise<Point[]> {
  const points: Point[] = [];
  for (const task of tasks) points.push(...(await measureTask(grader, task, rounds)));
  return points;
}
