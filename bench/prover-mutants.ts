// Checks the prover's verdicts on mutants by really running them. Usage: npm run bench -- prover-mutants [TASK | FILE]…
// A file is a step that is named after its task, as in json-unescape-wide.wat.

import { existsSync } from "node:fs";
import { seededRandom } from "../base/random.js";
import { loadTask } from "../tasks/machinery/load.js";
import { givenOf } from "../tasks/machinery/task.js";
import {
  colorHexSolutions,
  type Finding,
  numberTrial,
  stringTrial,
  type Trial,
} from "../testing/prover-trials.js";
import { LocalRunner } from "../verifiers/local-runner.js";
import { admitted } from "../wasm/admit.js";
import { mutantsOf } from "../wasm/mutants.js";
import { report } from "./support/report.js";
import { compileSteps, stepAt } from "./support/steps.js";

const MUTANTS_A_COLOR_SOLUTION = 100;
const MUTANTS_A_STEP = 150;
const STRINGS = 100_000;

async function tryMutants(name: string, originals: Uint8Array[], each: number, trial: Trial): Promise<void> {
  const { abi } = loadTask(name);
  const mutants = originals.flatMap((module) => mutantsOf(admitted(module, abi), each, seededRandom(1)));
  const counts: Record<Finding, number> = { proven: 0, refuted: 0, undecided: 0, contradicted: 0 };
  for (const [index, { module, description }] of mutants.entries()) {
    const finding = await trial(module);
    counts[finding]++;
    console.error(`${name} ${index + 1}/${mutants.length}: ${finding}: ${description}`);
  }
  report(`${name}: mutants`, mutants.length, "");
  report(`${name}: proven`, counts.proven, "");
  report(`${name}: refuted`, counts.refuted, "");
  report(`${name}: undecided`, (100 * counts.undecided) / mutants.length, "%", { atMost: 5 });
  report(`${name}: verdicts that running the mutant contradicts`, counts.contradicted, "", { atMost: 0 });
}

const named = process.argv.slice(2);
for (const name of named.length ? named : ["color-hex", "json-unescape", "utf16-transcode"]) {
  if (name === "color-hex") {
    const runner = new LocalRunner();
    await tryMutants(name, await colorHexSolutions(), MUTANTS_A_COLOR_SOLUTION, numberTrial(name, runner));
    await runner.close();
  } else if (existsSync(name)) {
    const [{ task, module }] = await compileSteps([stepAt(name)]);
    await tryMutants(task, [module], MUTANTS_A_STEP, stringTrial(task, STRINGS));
  } else await tryMutants(name, [givenOf(loadTask(name)).module], MUTANTS_A_STEP, stringTrial(name, STRINGS));
}
