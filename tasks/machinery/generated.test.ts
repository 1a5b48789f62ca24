import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../base/package.js";
import { regenerate } from "./generated.js";

const tasks = readdirSync(packageFile("tasks")).filter((name) =>
  existsSync(packageFile("tasks", name, "tables.ts")),
);

test.each(tasks)("the tables of %s are what its generator makes", async (task) => {
  const files = await regenerate(task);
  expect(files.size).toBeGreaterThan(0);
  for (const [path, text] of files) expect(readFileSync(path, "utf8")).toBe(text);
});

test("a task with no generator is named in the error", async () => {
  await expect(regenerate("color-hex")).rejects.toThrow("tasks/color-hex/tables.ts");
});
