import { MachineError } from "../base/errors.js";
import { givenOf, type Task } from "../tasks/machinery/task.js";
import { shapeOf } from "./c/source.js";
import type { Engine } from "./engine.js";
import { nativeEngine } from "./native.js";
import { prepare, subjectOf, type Times, time } from "./timer.js";
import { v8Engine } from "./v8.js";
import { slicedWorkload } from "./workload.js";

export interface SpeedUp {
  /** log2(the given's time / the solution's), which compares with a score. */
  log2SpeedUp: number;
  /** The interval, at 95 %. */
  low: number;
  high: number;
  /** For a call or a byte, without the loop around it. */
  nanoseconds: number;
  givenNanoseconds: number;
  /** One of the two took so little beside that loop that the figures mean little. */
  tooShort: boolean;
}

export interface Timing {
  measured: (SpeedUp & { engine: string })[];
  skipped: { engine: string; reason: string }[];
}

const PLACEMENTS = 8;
/** Student's t at 97.5 %, with one degree of freedom fewer than there are placements. */
const T = 2.365;
const SECONDS_AN_ENGINE = 2.5;
/** How far the loop's time is from simply adding to a program's is not known, so it must be the smaller part. */
const LEAST_TIMES_THE_LOOP = 2;

/** Each placement is one sample, so the interval covers where the code lies as well as the machine's noise. */
export function speedUpOf({ loop, programs }: Times): SpeedUp {
  const [given, solution] = programs.map((times) => {
    const logs = times.map((each) => Math.log2(Math.max(each - loop, each / 16)));
    const mean = logs.reduce((sum, log) => sum + log) / logs.length;
    const variance = logs.reduce((sum, log) => sum + (log - mean) ** 2, 0) / (logs.length - 1);
    return { mean, varianceOfMean: variance / logs.length };
  });
  const log2SpeedUp = given.mean - solution.mean;
  const margin = T * Math.sqrt(given.varianceOfMean + solution.varianceOfMean);
  const [givenNanoseconds, nanoseconds] = [2 ** given.mean, 2 ** solution.mean];
  return {
    log2SpeedUp,
    low: log2SpeedUp - margin,
    high: log2SpeedUp + margin,
    nanoseconds,
    givenNanoseconds,
    tooShort: Math.min(nanoseconds, givenNanoseconds) < LEAST_TIMES_THE_LOOP * loop,
  };
}

/** On V8, and natively if that can be built here. The module and the given must both have passed a screen. */
export async function timeBesideGiven(
  task: Task,
  module: Uint8Array,
  cache: string | null,
  signal?: AbortSignal,
): Promise<Timing> {
  const modules = [givenOf(task).module, module];
  const workload = await slicedWorkload(task, cache);
  const subjects = modules.map((each) => subjectOf(each, workload));
  const measure = async (engine: Engine) => {
    const prepared = await prepare(engine, workload, subjects, PLACEMENTS);
    signal?.throwIfAborted();
    return { engine: engine.name, ...speedUpOf(await time(prepared, SECONDS_AN_ENGINE, signal)) };
  };
  const v8 = await measure(v8Engine());
  try {
    return { measured: [v8, await measure(nativeEngine(shapeOf(task), cache))], skipped: [] };
  } catch (error) {
    if (!(error instanceof MachineError) || signal?.aborted) throw error;
    return { measured: [v8], skipped: [{ engine: "native", reason: error.message }] };
  }
}
