// Searches for the admitted module that is dearest to screen or compile. Each candidate is a right solution, padded.
// Usage: npm run bench -- dearest [STEPS] [SCREENED] [SEED]. It climbs for STEPS steps on an estimate, from one
// candidate of each shape, and then screens the SCREENED dearest whole. Times are CPU time, of all threads.

import { spawnSync } from "node:child_process";
import { packageFile } from "../base/package.js";
import { seededRandom } from "../base/random.js";
import { loadTask } from "../tasks/machinery/load.js";
import { type Candidate, moduleOf } from "./dearest/candidate.js";
import type { Job, Measured } from "./dearest/measure.js";
import { SHAPES, type ShapeName, TYPES } from "./dearest/shapes.js";
import { report } from "./support/report.js";

const TARGET = { seconds: 60, megabytes: 1000 };
const TASKS = ["int-print", "sinf", "json-unescape", "utf16-transcode"];
/** Each step changes the dearest candidate of one of this many dearest shapes. */
const SHAPES_CLIMBED = 8;
const DRAWS = 8;
/** What the padding and the solutions need for themselves. */
const LOCALS_KEPT = 24;

const [steps = 100, screened = 4, seed = 1] = process.argv.slice(2).map(Number);
const random = seededRandom(seed);
const pick = <T>(items: readonly T[]): T => items[random() % items.length];

const mostLocals = Math.min(...TASKS.map((name) => loadTask(name).abi.rules.limits.locals)) - LOCALS_KEPT;
const CHOICES = {
  task: TASKS,
  type: TYPES,
  locals: [0, 4, 16, 64, 256, mostLocals],
  width: [1 / 16, 1 / 4, 3 / 4, 1],
  fill: [1 / 64, 1 / 8, 1 / 2, 1],
  called: [false, true],
};
const GENES = Object.keys(CHOICES) as (keyof typeof CHOICES)[];

type Trial = Measured & { candidate: Candidate };

function measure(candidate: Candidate, method: Job["method"]): Trial {
  const job: Job = {
    task: candidate.task,
    method,
    caps: { seconds: 2 * TARGET.seconds, megabytes: 2 * TARGET.megabytes },
  };
  const flags = method === "estimate" ? ["--no-liftoff"] : [];
  const { stdout, stderr } = spawnSync(
    process.execPath,
    [...flags, packageFile("dist/bench/dearest/measure.js"), JSON.stringify(job)],
    { input: moduleOf(loadTask(candidate.task), candidate), encoding: "utf8" },
  );
  const name = `${candidate.shape} (${GENES.map((gene) => `${gene} ${candidate[gene]}`).join(", ")})`;
  if (!stdout) throw new Error(`Measuring ${name} failed.\n${stderr}`);
  const measured: Measured = JSON.parse(stdout);
  const { outcome, seconds, megabytes, note } = measured;
  if (outcome === "wrong") throw new Error(`The padding made a solution wrong: ${name}.`);
  const figures = `${seconds.toFixed(1)} s, ${Math.round(megabytes)} MB`;
  console.log(`  ${method}, ${name}: ${outcome}, ${figures}${note ? ` (${note})` : ""}`);
  return { ...measured, candidate };
}

const trials = new Map<string, Trial>();

function estimate(candidate: Candidate): Trial {
  const key = JSON.stringify(candidate);
  const trial = trials.get(key) ?? measure(candidate, "estimate");
  trials.set(key, trial);
  return trial;
}

const dearness = ({ seconds, megabytes }: Measured) =>
  Math.max(seconds / TARGET.seconds, megabytes / TARGET.megabytes);

/** The dearest trial of each shape, the dearest first. */
function leaders(by: (trial: Trial) => number = dearness): Trial[] {
  const sorted = [...trials.values()].sort((a, b) => by(b) - by(a));
  return sorted.filter(
    (trial) => trial === sorted.find((each) => each.candidate.shape === trial.candidate.shape),
  );
}

for (const shape of Object.keys(SHAPES) as ShapeName[]) {
  // A task may admit no floats, and many locals may leave a shape no room.
  for (let draw = 0; draw < DRAWS; draw++) {
    const [task, type, locals] = [pick(TASKS), pick(TYPES), pick(CHOICES.locals.slice(2))];
    const first = { shape, task, type, locals, width: 3 / 4, fill: 1, called: false };
    if (estimate(first).outcome !== "rejected") break;
  }
}
for (let step = 0; step < steps; step++) {
  const changes = [pick(GENES), pick(GENES)].map((gene) => [gene, pick<unknown>(CHOICES[gene])]);
  estimate({ ...pick(leaders().slice(0, SHAPES_CLIMBED)).candidate, ...Object.fromEntries(changes) });
}

const largest = leaders(({ megabytes }) => megabytes)[0];
const slowest = leaders(({ seconds }) => seconds).filter((trial) => trial !== largest);
const wholes = [largest, ...slowest].slice(0, screened).map(({ candidate }) => measure(candidate, "whole"));
const all = [...wholes, ...trials.values()];
const most = (list: Trial[], figure: keyof typeof TARGET) => Math.max(...list.map((trial) => trial[figure]));

report(`The longest of ${trials.size} estimates`, most([...trials.values()], "seconds"), "s");
report(`The longest of ${wholes.length} whole screens`, most(wholes, "seconds"), "s", {
  atMost: TARGET.seconds,
});
report("The most memory", most(all, "megabytes"), "MB", { atMost: TARGET.megabytes });
