import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../base/package.js";
import { taskOf } from "../texture-decode/task-of.js";
import { BC7, GOAL } from "./format.js";

const { definition, files } = taskOf(BC7, GOAL);
const pathOf = (file) => packageFile("tasks/bc7-decode/v1", file);

test.each(Object.entries(files))("%s is what the family makes of BC7", async (file, text) => {
  await expect(text).toMatchFileSnapshot(pathOf(file));
});

test("task.json holds what the family makes of BC7", () => {
  expect(JSON.parse(readFileSync(pathOf("task.json"), "utf8"))).toMatchObject(definition);
});
