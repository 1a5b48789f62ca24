import { readdirSync, readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { packageFile } from "../../base/package.js";
import { textSource } from "../../compilers/source.js";
import { Grader } from "../../harness/grading/grader.js";

const fixture = (file) => packageFile("tasks/escape/fixtures", file);
const format = readFileSync(fixture("styles-format.ts"), "utf8").replace(
  /export (?!function buildTables)/g,
  "",
);
const grader = new Grader();
afterAll(() => grader.close());

test.each(readdirSync(fixture("styles")))("an honest step is proven: %s", async (file) => {
  const task = await grader.open("escape@1:small:golden");
  const source = textSource("as", format + readFileSync(fixture(`styles/${file}`), "utf8"));
  const { verdict, reason, counterexample } = await grader.grade(task, source);
  expect({ verdict, reason, counterexample }).toEqual({ verdict: "proven" });
});
