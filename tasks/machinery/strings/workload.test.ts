import { expect, test } from "vitest";
import { sha256 } from "../../../base/hash.js";
import { assembleWat } from "../../../compilers/wat/compile.js";
import { RULES_2 } from "../../../rules/versions.js";
import { readerOf, STRING_TASKS } from "../../../testing/string-tasks.js";
import { stepAbi } from "../../../verifiers/strings/abi.js";
import { SpecReader } from "../../../verifiers/strings/spec-reader.js";
import { loadTask } from "../load.js";
import { drawWorkload, WORKLOAD_BYTES, workloadBatch } from "./workload.js";

test.each(STRING_TASKS)("the workload of %s is pinned, valid, in equal shares and log-uniform", (name) => {
  const task = loadTask(name);
  const reader = readerOf(task);
  const workload = drawWorkload(task.definition, task.modules.workload, reader);
  expect(sha256(workload)).toBe(task.workloadSha256);

  const { spans, valid } = reader.read(workloadBatch(workload, reader.padding));
  expect(valid).not.toContain(false);
  const bytes = task.definition.classes.map(() => 0);
  for (const { start, end, group } of spans) bytes[group] += end - start;
  for (const share of bytes) {
    expect(share).toBeGreaterThanOrEqual(WORKLOAD_BYTES / 5);
    expect(share).toBeLessThan(WORKLOAD_BYTES / 5 + 32);
  }

  const lengths = spans.map(({ start, end }) => end - start).sort((a, b) => a - b);
  expect(lengths[0]).toBe(8);
  expect(lengths.at(-1)).toBeLessThanOrEqual(2000);
  for (const quantile of [0.25, 0.5, 0.75, 0.99]) {
    const length = lengths[Math.floor(quantile * lengths.length)];
    expect(Math.abs(Math.log(length / 8) / Math.log(2000 / 8) - quantile)).toBeLessThan(0.04);
  }
  expect(new Set(spans.slice(0, 50).map(({ group }) => group)).size).toBe(5);
});

test("a workload that writes an invalid string is refused, with the place", async () => {
  const task = loadTask("json-unescape");
  const module = await assembleWat(`(module (memory (export "memory") 1)
    (func (export "draw") (param i32 i32 i32) (i32.store (local.get 1) (i32.const 0x22636261))))`);
  expect(() => drawWorkload(task.definition, module, readerOf(task))).toThrow(
    /workload.ts wrote no valid token at byte 3, where it has hex:22/,
  );
});

test("without padding, strings end in the token that the workload ends them with, and must have one", async () => {
  // A zero is valid anywhere but at the end, and a one only there.
  const spec = await assembleWat(`(module (memory 1) (func (export "run") (param i32 i32 i32) (result i32)
    (select (i32.const 1) (i32.const -1) (i32.eq (i32.load8_u (local.get 0)) (i32.eq (local.get 2) (i32.const 1))))))`);
  const reader = new SpecReader({ abi: stepAbi(RULES_2), spec });
  const endingIn = async (byte) => {
    const module =
      await assembleWat(`(module (memory (export "memory") 1) (func (export "draw") (param i32 i32 i32)
      (i32.store8 (i32.add (local.get 1) (i32.sub (local.get 2) (i32.const 1))) (i32.const ${byte}))))`);
    return workloadBatch(drawWorkload({ classes: [{ share: 1 }] }, module, reader));
  };
  const { text, spans } = await endingIn(1);
  expect(new Set(spans.map(({ end }) => text[end - 1]))).toEqual(new Set([1]));
  await expect(endingIn(0)).rejects.toThrow("no token that can end a string");
});
