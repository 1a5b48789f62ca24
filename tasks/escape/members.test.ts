import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { packageFile } from "../../base/package.js";
import * as jsonEscape from "../json-escape/format.js";
import * as percentDecode from "../percent-decode/format.js";
import { taskOf } from "./task-of.js";

describe.each([
  ["json-escape", jsonEscape],
  ["percent-decode", percentDecode],
])("%s", (name, { FORMAT, GOAL }) => {
  const { definition, files } = taskOf(FORMAT, GOAL);
  const pathOf = (file) => packageFile("tasks", name, "v1", file);

  test.each(Object.entries(files))("%s is what the family makes of its format", async (file, text) => {
    await expect(text).toMatchFileSnapshot(pathOf(file));
  });

  test("task.json holds what the family makes of its format", () => {
    expect(JSON.parse(readFileSync(pathOf("task.json"), "utf8"))).toMatchObject(definition);
  });
});
