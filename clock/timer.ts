import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { seededRandom, shuffle } from "../base/random.js";
import { assembleWat } from "../compilers/wat/compile.js";
import { WINDOW_BYTES } from "../verifiers/strings/abi.js";
import { admitted } from "../wasm/admit.js";
import { observeAccesses } from "./accesses.js";
import type { Engine, Subject } from "./engine.js";
import { type RunTurns, type Turn, withHost } from "./host.js";
import type { Slice, Workload } from "./workload.js";

/** Programs that are ready to be timed on one engine: for each, a file a placement. The first is the bare loop. */
export interface Prepared {
  engine: Engine;
  workload: Workload;
  builds: Uint8Array[][];
}

/** In nanoseconds a call, or a byte of input. */
export interface Times {
  /** The loop around a program that does nothing. */
  loop: number;
  /** For each program, a time for each placement, the loop included. */
  programs: number[][];
}

const LEAST_ROUNDS = 4;
/** Bounds the work of starting turns, which the budget does not see. */
const MOST_ROUNDS = 20;
/** Too few inputs, repeated, would be learnt by the branch predictor. */
const LEAST_SLICES = 4;

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
const indices = (length: number): number[] => Array.from({ length }, (_, index) => index);

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The module must have passed a screen on the workload, or this may never return. */
export function subjectOf(module: Uint8Array, workload: Workload): Subject {
  const program = admitted(module, workload.abi);
  return { program, accesses: observeAccesses(program, workload) };
}

/** As a step it takes all that it may, so its time is that of starting and ending each string. */
function emptyModule({ abi: { input, takesOut, takesLeft, returns }, kind }: Workload): Promise<Uint8Array> {
  const whole = `(i32.const ${WINDOW_BYTES})`;
  const step = takesLeft ? `(select (local.get 2) ${whole} (i32.lt_u (local.get 2) ${whole}))` : whole;
  const result = returns ? `(result ${returns}) ${kind === "string" ? step : `(${returns}.const 0)`}` : "";
  const params = [input, takesOut && "i32", takesLeft && "i32"].filter(Boolean).join(" ");
  return assembleWat(`(module (func (export "run") (param ${params}) ${result}))`);
}

/** Does all the compiling that can be done beforehand. */
export async function prepare(
  engine: Engine,
  workload: Workload,
  subjects: readonly Subject[],
  placements: number,
): Promise<Prepared> {
  const all = [subjectOf(await emptyModule(workload), workload), ...subjects];
  const slot = pLimit(availableParallelism());
  const builds = await Promise.all(
    all.map((subject) => slot(() => engine.build(subject, workload, placements))),
  );
  return { engine, workload, builds };
}

/**
 * Nanoseconds a unit for each file: the sum of each slice's fastest round. The files take turns slice by slice in a
 * shuffled order, so that a slow spell of the machine falls on all alike. Slow programs get only the first slices.
 */
export async function fastestTimes(
  run: RunTurns,
  files: number,
  slices: readonly Pick<Slice, "units">[],
  seconds: number,
): Promise<number[]> {
  const random = seededRandom(1);
  const turnsOn = (slice: number): Turn[] => {
    const turns = indices(files).map((file) => ({ file, slice }));
    shuffle(turns, random);
    return turns;
  };
  const affordable = (1e9 * seconds) / sum(await run(turnsOn(slices.length - 1)));
  const used = slices.slice(0, Math.max(LEAST_SLICES, Math.floor(affordable / (2 * LEAST_ROUNDS))));
  const fastest = indices(files).map(() => used.map(() => Infinity));
  for (
    let round = 0, spent = 0;
    round < LEAST_ROUNDS || (round < MOST_ROUNDS && spent < 1e9 * seconds);
    round++
  ) {
    const turns = indices(used.length).flatMap(turnsOn);
    const times = await run(turns);
    for (const [index, { file, slice }] of turns.entries())
      fastest[file][slice] = Math.min(fastest[file][slice], times[index]);
    spent += sum(times);
  }
  return fastest.map((times) => sum(times) / sum(used.map(({ units }) => units)));
}

/** Takes about `seconds` of CPU time in all, or less for short programs. */
export async function time(
  { engine, workload: { slices }, builds }: Prepared,
  seconds: number,
  signal?: AbortSignal,
): Promise<Times> {
  const files = builds.flat();
  const times = await withHost(
    engine,
    files,
    slices,
    (run) => fastestTimes(run, files.length, slices, seconds),
    signal,
  );
  const [loop, ...programs] = builds.map(({ length }) => times.splice(0, length));
  return { loop: median(loop), programs };
}
