// The speed and memory of whole sweeps. Usage: npm run bench -- sweep [TASK…]

import { RULES_1 } from "../rules/versions.js";
import { loadTask, officialTasks, type Task } from "../tasks/machinery/load.js";
import { givenOf } from "../tasks/machinery/task.js";
import { LocalRunner } from "../verifiers/local-runner.js";
import type { NumberSignature } from "../verifiers/numbers/signature.js";
import { shardsOf } from "../verifiers/shard.js";
import { sweep, sweepProblem } from "../verifiers/sweep.js";
import { bareLoop, disguisedGiven } from "./support/bare-loop.js";
import { report } from "./support/report.js";

const INPUTS = 2 ** 32;
/** The bare loop runs the first eighth of every shard, and its time is scaled up. The sweep runs whole. */
const BARE_SAMPLING = 8;
const SCALING_TASK = "int-print";

async function timed(work: () => unknown): Promise<{ wall: number; cpu: number }> {
  const [startedAt, before] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(before);
  return { wall: (performance.now() - startedAt) / 1000, cpu: (user + system) / 1e6 };
}

async function wholeSweep(task: Task, subject: Uint8Array, threads: number): Promise<void> {
  const problem = sweepProblem({
    rules: RULES_1,
    signature: task.definition as NumberSignature,
    subject,
    reference: givenOf(task).module,
    referenceIsOracle: false,
    mode: "fast",
    hashOutputs: false,
  });
  const runner = new LocalRunner({ threads });
  const outcome = await sweep(problem, { runner }).finally(() => runner.close());
  if (outcome.verdict !== "proven") throw new Error(`The given of ${task.id} was not proven.`);
}

const named = process.argv.slice(2).map(loadTask);
for (const task of named.length ? named : officialTasks()) {
  if (task.definition.kind !== "number" || 2 ** task.definition.domainBits !== INPUTS) continue;
  const subject = await disguisedGiven(task);
  const loop = await bareLoop(task, [subject, givenOf(task).module]);
  const sampled = await timed(() => {
    for (const { first, count } of shardsOf(32)) loop(first, count / BARE_SAMPLING);
  });
  const bareCpu = sampled.cpu * BARE_SAMPLING;
  const two = await timed(() => wholeSweep(task, subject, 2));
  const isScaled = task.name === SCALING_TASK;

  report(`${task.id}: wall time on two threads`, two.wall, "s");
  report(
    `${task.id}: CPU time an input`,
    (two.cpu * 1e9) / INPUTS,
    "ns",
    isScaled ? { atMost: 20 } : undefined,
  );
  report(`${task.id}: CPU time against the bare loop`, two.cpu / bareCpu, "×", { atMost: 1.5 });
  if (!isScaled) continue;
  const one = await timed(() => wholeSweep(task, subject, 1));
  report(`${task.id}: two threads against one`, one.wall / two.wall, "×", { atLeast: 1.8 });
}
report("Peak memory", process.resourceUsage().maxRSS / 1024, "MB", { atMost: 500 });
