import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../base/package.js";
import { taskOf } from "../scanner/task-of.js";
import { GOAL, JSON_SYNTAX } from "./format.js";

const { definition, files } = taskOf(JSON_SYNTAX, GOAL);
const pathOf = (file) => packageFile("tasks/json-index/v1", file);

test.each(Object.entries(files))("%s is what the family makes of JSON", async (file, text) => {
  await expect(text).toMatchFileSnapshot(pathOf(file));
});

test("task.json holds what the family makes of JSON", () => {
  expect(JSON.parse(readFileSync(pathOf("task.json"), "utf8"))).toMatchObject(definition);
});
