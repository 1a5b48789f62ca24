import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../base/package.js";
import { taskOf } from "../pixel-convert/task-of.js";
import { GOAL, JFIF } from "./format.js";

const { definition, files } = taskOf(JFIF, GOAL);
const pathOf = (file) => packageFile("tasks/ycbcr-to-rgba/v1", file);

test.each(Object.entries(files))("%s is what the family makes of JFIF", async (file, text) => {
  await expect(text).toMatchFileSnapshot(pathOf(file));
});

test("task.json holds what the family makes of JFIF", () => {
  expect(JSON.parse(readFileSync(pathOf("task.json"), "utf8"))).toMatchObject(definition);
});
