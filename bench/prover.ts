// The time and memory of proofs of string steps. Usage: npm run bench -- prover [TASK… | FOLDER]
// A folder holds steps in any language, each named after its task, as in json-unescape-wide.wat.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { packageFile } from "../base/package.js";
import { loadTask } from "../tasks/machinery/load.js";
import { tokenSpecOf } from "../tasks/machinery/strings/definition.js";
import type { StringDefinition } from "../tasks/machinery/strings/schema.js";
import { STRING_TASKS } from "../testing/string-tasks.js";
import { LocalRunner } from "../verifiers/local-runner.js";
import { type StepOutcome, TIER_BUDGETS } from "../verifiers/prover/problems.js";
import { proveStep } from "../verifiers/prover/prover.js";
import { report } from "./support/report.js";
import { compileSteps, stepsIn } from "./support/steps.js";

/** Makes this file prove the module on its standard input. Each proof has a process, so that its peak is its own. */
const CHILD = "--child";
const THREADS = 2;

type Measured = Pick<StepOutcome, "verdict" | "work"> & {
  seconds: number;
  cpuSeconds: number;
  megabytes: number;
};

async function proveAndMeasure(name: string, tier: number): Promise<void> {
  const task = loadTask(name);
  const spec = tokenSpecOf({ ...task, definition: task.definition as StringDefinition });
  const module = Buffer.concat(await process.stdin.toArray());
  const runner = new LocalRunner({ threads: THREADS });
  const [start, before] = [performance.now(), process.cpuUsage()];
  const { verdict, work } = await proveStep({ ...spec, module }, { runner, tier });
  const { user, system } = process.cpuUsage(before);
  const measured: Measured = {
    verdict,
    work,
    seconds: (performance.now() - start) / 1e3,
    cpuSeconds: (user + system) / 1e6,
    megabytes: process.resourceUsage().maxRSS / 1024,
  };
  console.log(JSON.stringify(measured));
  await runner.close();
}

function measure(task: string, module: Uint8Array, tier = 1): Measured {
  const child = [fileURLToPath(import.meta.url), CHILD, task, `${tier}`];
  return JSON.parse(execFileSync(process.execPath, child, { input: module }).toString());
}

async function measureStyles(tasks: readonly string[]): Promise<void> {
  for (const task of tasks) {
    const styles = readdirSync(packageFile("tasks", task, "fixtures")).map((file) => `fixtures/${file}`);
    const files = ["v1/given.ts", "v1/plain.ts", ...styles.filter((style) => style.endsWith(".ts"))];
    const steps = files.map((file) => ({ task, path: packageFile("tasks", task, file) }));
    for (const { name, module } of await compileSteps(steps)) {
      const { verdict, work, cpuSeconds, megabytes } = measure(task, module);
      if (verdict !== "proven") throw new Error(`${name} of ${task} is ${verdict}.`);
      report(`${task} ${name}: CPU time`, cpuSeconds, "s", { atMost: 3 });
      report(`${task} ${name}: peak memory`, megabytes, "MB", { atMost: 1024 });
      report(`${task} ${name}: work`, work.steps / 1e6, "million steps");
    }
  }
}

async function measureFolder(folder: string): Promise<void> {
  const steps = await compileSteps(stepsIn(folder));
  let [promptly, decided] = [0, 0];
  for (const { task, name, module } of steps) {
    for (let tier = 1; tier <= TIER_BUDGETS.length; tier++) {
      const { verdict, work, seconds, cpuSeconds, megabytes } = measure(task, module, tier);
      console.log(
        `${name}: ${verdict} at tier ${tier}, in ${(work.steps / 1e6).toFixed(1)} million steps, ` +
          `${seconds.toFixed(1)} s (${cpuSeconds.toFixed(1)} s of CPU) and ${megabytes.toFixed(0)} MB`,
      );
      if (verdict === "undecided") continue;
      decided++;
      if (tier === 1 && seconds <= 60 && megabytes <= 4096) promptly++;
      break;
    }
  }
  report("decided at tier 1, within 60 s and 4 GB", promptly, "steps", {
    atLeast: Math.ceil(0.88 * steps.length),
  });
  report("decided at some tier", decided, "steps", { atLeast: steps.length });
}

const args = process.argv.slice(2);
if (args[0] === CHILD) await proveAndMeasure(args[1], Number(args[2]));
else if (args.length === 1 && existsSync(args[0])) await measureFolder(args[0]);
else await measureStyles(args.length ? args : STRING_TASKS);
