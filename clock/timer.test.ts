import { expect, test } from "vitest";
import { seededRandom } from "../base/random.js";
import { assembleWat } from "../compilers/wat/compile.js";
import { RULES_2 } from "../rules/versions.js";
import { loadTask } from "../tasks/machinery/load.js";
import { blockAbi } from "../verifiers/blocks/abi.js";
import { GuardedProgram } from "../wasm/guarded-program.js";
import { runSlices, SLICE_AT } from "./slice-loop.js";
import { speedUpOf } from "./speed-up.js";
import { timedModules } from "./timed-module.js";
import { fastestTimes, subjectOf } from "./timer.js";
import { blockWorkload, slicedWorkload } from "./workload.js";

test("a timed step does on the workload what it does under guard", async () => {
  const task = loadTask("json-unescape");
  const whole = await slicedWorkload(task, null);
  const workload = { ...whole, slices: whole.slices.slice(0, 1) };
  const subject = subjectOf(task.given.module, workload);
  const guarded = new GuardedProgram(subject.program, task.abi, { mode: "fast" });
  const bytes = Buffer.from(workload.slices[0].bytes);
  let sum = 0;
  for (let at = 0; at < bytes.length; ) {
    const end = at + 4 + bytes.readUInt32LE(at);
    for (at += 4; at < end; ) {
      guarded.input.set(bytes.subarray(at, at + 64));
      const { result } = guarded.call(task.abi.memory.input.start);
      sum = (sum + result) | 0;
      at += result & 255;
    }
    at = end + 64;
  }
  expect(timedModules(subject, workload, 2).map((module) => runSlices(module, workload).sum)).toEqual([
    sum,
    sum,
  ]);
});

test("a timed block finds zeros where it reads before it stores, and its input by any load", async () => {
  const abi = blockAbi({ inputBytes: 4, outputBytes: 4 }, RULES_2);
  const module = await assembleWat(`(module (memory 1)
    (func $load (param i32) (result i32) (i32.load (local.get 0)))
    (func (export "run") (param i32 i32)
      (i32.store (i32.const 500) (i32.const 1))
      (i32.store (i32.const 40) (i32.add (call $load (i32.const 40)) (call $load (local.get 0))))
      (i32.store (local.get 1) (i32.add (i32.load (i32.const 40)) (i32.load (i32.const 500))))))`);
  const workload = blockWorkload(
    abi,
    [1, 2, 3].map((n) => Uint8Array.of(10 * n, 0, 0, 0)),
  );
  const subject = subjectOf(module, workload);
  expect(subject.accesses.readAsZero[0]).toEqual({ start: 32, end: 48 });
  const { memory } = runSlices(timedModules(subject, workload, 1)[0], workload);
  expect(memory[abi.memory.output.start]).toBe(memory[SLICE_AT + workload.slices[0].bytes.length - 16] + 1);
});

test("disturbed rounds do not count", async () => {
  const random = seededRandom(1);
  const run = async (turns) =>
    turns.map(({ file }) => 1000 * (file + 1) + (random() % 2 ? random() % 9000 : 0));
  expect(await fastestTimes(run, 2, Array(6).fill({ units: 100 }), 1)).toEqual([10, 20]);
});

test("the interval is of the times without the loop, and covers the placements", () => {
  const around = (time, spread) => Array.from({ length: 8 }, (_, n) => time + (n % 2 ? spread : -spread));
  expect(speedUpOf({ loop: 1, programs: [around(9, 0), around(5, 0)] })).toMatchObject({
    log2SpeedUp: 1,
    low: 1,
    high: 1,
    tooShort: false,
  });
  const { log2SpeedUp, low } = speedUpOf({ loop: 1, programs: [around(9.2, 1), around(9, 0)] });
  expect([log2SpeedUp > 0, low < 0]).toEqual([true, true]);
  expect(speedUpOf({ loop: 1, programs: [around(9, 0), around(2, 0)] }).tooShort).toBe(true);
});
