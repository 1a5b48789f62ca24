// Measures one module in a process of its own, since an engine's compiler can be neither stopped nor weighed otherwise.

import { readFileSync, writeSync } from "node:fs";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { defaultCacheFolder } from "../../base/cache.js";
import { Meter } from "../../cost-model/meter.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { NumberVerifier } from "../../tasks/machinery/numbers/verifier.js";
import type { StringVerifier } from "../../tasks/machinery/strings/verifier.js";
import { givenOf } from "../../tasks/machinery/task.js";
import { verifierFor } from "../../tasks/machinery/verifier-for.js";
import { CHUNK_INPUTS, Driver } from "../../verifiers/numbers/driver.js";
import { StepDriver } from "../../verifiers/strings/step-driver.js";
import { admit, admitted } from "../../wasm/admit.js";
import { GuardedProgram } from "../../wasm/guarded-program.js";
import type { Program } from "../../wasm/program.js";

export interface Job {
  task: string;
  /** An estimate needs the engine to optimise at once: run it with --no-liftoff. */
  method: "estimate" | "whole";
  /** The process ends when it passes either. */
  caps: { seconds: number; megabytes: number };
}

export interface Measured {
  /** `wrong` is a fault of the search. After `capped`, the figures are lower bounds. */
  outcome: "screened" | "rejected" | "wrong" | "capped";
  /** CPU time, of all threads. */
  seconds: number;
  megabytes: number;
  note?: string;
}

const SAMPLE_CALLS = 2048;

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

function timed<T>(work: () => T): [T, number] {
  const start = cpuSeconds();
  return [work(), cpuSeconds() - start];
}

async function measure(job: Job, module: Uint8Array): Promise<Omit<Measured, "megabytes">> {
  const task = loadTask(job.task);
  const { abi } = task;
  const [admission, admitting] = timed(() => admit(module, abi));
  if ("reason" in admission) return { outcome: "rejected", seconds: admitting, note: admission.reason };
  const { program } = admission;
  const verifier = (await verifierFor(task, defaultCacheFolder())) as NumberVerifier | StringVerifier;
  verifier.prepare();

  /** The screen's own driver. `run` makes about `wanted` of the screen's `calls`, and says how many, or 0 if wrong. */
  function driverOf(subject: Program): { calls: number; run(wanted: number): number } {
    const probe = new Meter(subject, task.definition.classes.length).attach;
    if (verifier instanceof NumberVerifier) {
      const { edges, spread, inputs } = verifier.prepare();
      const reference = admitted(givenOf(task).module, abi);
      const driver = new Driver({
        abi,
        subject,
        reference,
        referenceIsOracle: false,
        mode: "fast",
        feed: "list",
        probe,
      });
      driver.inputs.set(inputs.subarray(0, CHUNK_INPUTS));
      return {
        calls: edges.length + spread.length + inputs.length,
        run: (wanted) => (driver.agree(0, wanted) ? wanted : 0),
      };
    }
    const { screen, workload } = verifier.prepare();
    const stepsOf = (drive: ReturnType<StepDriver["drive"]>) =>
      "steps" in drive ? drive.steps.reduce((a, b) => a + b, 0) : 0;
    const unpadded = new StepDriver(admitted(task.modules.oracle, abi), [screen, workload]);
    const driver = new StepDriver(subject, [screen, workload], probe);
    return {
      calls: stepsOf(unpadded.drive(screen)) + stepsOf(unpadded.drive(workload)),
      run: (wanted) =>
        stepsOf(
          driver.drive({
            ...workload,
            spans: workload.spans.filter(({ end }, n) => n === 0 || end <= wanted),
          }),
        ),
    };
  }

  /** What a wrong answer adds: the plain path looks through a chunk for the input that failed. */
  function plainPath(calls: number): { compiling: number; running: number } {
    const [guarded, building] = timed(() => new GuardedProgram(program, abi));
    const input = (n: number) =>
      verifier instanceof NumberVerifier ? Math.imul(n, 0x9e3779b9) : abi.memory.input.start;
    const [, first] = timed(() => guarded.call(input(0)));
    const [, running] = timed(() => Array.from({ length: calls }, (_, n) => guarded.call(input(n))));
    return { compiling: building + first, running: (running * CHUNK_INPUTS) / calls };
  }

  if (job.method === "whole") {
    const screening = verifier.screen(program, []);
    plainPath(CHUNK_INPUTS);
    return { outcome: "measurement" in screening ? "screened" : "wrong", seconds: cpuSeconds() };
  }
  const [driver, building] = timed(() => driverOf(program));
  const [, optimising] = timed(() => driver.run(1));
  const [made, sampling] = timed(() => driver.run(SAMPLE_CALLS));
  if (made === 0) return { outcome: "wrong", seconds: 0 };
  const running = (sampling * driver.calls) / made;
  const plain = plainPath(SAMPLE_CALLS / 16);
  const parts = {
    building: admitting + building,
    optimising,
    running,
    plain: plain.compiling + plain.running,
  };
  const note = Object.entries(parts).map(([name, seconds]) => `${name} ${seconds.toFixed(1)}`);
  return {
    outcome: "screened",
    seconds: Object.values(parts).reduce((a, b) => a + b),
    note: note.join(", "),
  };
}

if (isMainThread) {
  const job: Job = JSON.parse(process.argv[2]);
  const megabytes = () => process.resourceUsage().maxRSS / 1024;
  const finish = (result: Omit<Measured, "megabytes">) => {
    writeSync(1, JSON.stringify({ ...result, megabytes: megabytes() }));
    // An orderly exit would wait for the engine's compiler.
    process.kill(process.pid, "SIGKILL");
  };
  new Worker(new URL(import.meta.url), { workerData: { job, module: readFileSync(0) } }).on(
    "message",
    finish,
  );
  setInterval(() => {
    if (cpuSeconds() > job.caps.seconds || megabytes() > job.caps.megabytes) {
      finish({ outcome: "capped", seconds: cpuSeconds() });
    }
  }, 50);
} else parentPort?.postMessage(await measure(workerData.job, workerData.module));
