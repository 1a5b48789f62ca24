import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../base/package.js";
import { taskOf } from "../disassemble/task-of.js";
import { GOAL, RVC } from "./isa.js";

const { definition, files } = taskOf(RVC, GOAL);
const pathOf = (file) => packageFile("tasks/rvc-disassemble/v1", file);
const stored = (file) => JSON.parse(readFileSync(pathOf(file), "utf8"));

test.each(Object.entries(files))("%s is what the family makes of RVC", async (file, text) => {
  await expect(text).toMatchFileSnapshot(pathOf(file));
});

test("task.json holds what the family makes of RVC", () => {
  expect(stored("task.json")).toMatchObject(definition);
});

test("objdump gave the hash that certifies the task", () => {
  expect(stored("outside-check.json")).toMatchObject({
    inputs: 2 ** 16,
    sha256: stored("certificate.json").outputsSha256,
  });
});
