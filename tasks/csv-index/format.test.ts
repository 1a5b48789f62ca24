import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../base/package.js";
import { taskOf } from "../scanner/task-of.js";
import { CSV_SYNTAX, GOAL } from "./format.js";

const { definition, files } = taskOf(CSV_SYNTAX, GOAL);
const pathOf = (file) => packageFile("tasks/csv-index/v1", file);

test.each(Object.entries(files))("%s is what the family makes of CSV", async (file, text) => {
  await expect(text).toMatchFileSnapshot(pathOf(file));
});

test("task.json holds what the family makes of CSV", () => {
  expect(JSON.parse(readFileSync(pathOf("task.json"), "utf8"))).toMatchObject(definition);
});
