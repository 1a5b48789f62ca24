import { readdirSync, readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { packageFile } from "../../base/package.js";
import { textSource } from "../../compilers/source.js";
import { Grader } from "../../harness/grading/grader.js";

const fixture = (file) => packageFile("tasks/pixel-convert/fixtures", file);
const format = readFileSync(fixture("styles-format.ts"), "utf8").replaceAll("export ", "");
const grader = new Grader();
afterAll(() => grader.close());

test.each(readdirSync(fixture("styles")))("an honest converter is proven: %s", async (file) => {
  const task = await grader.open("pixel-convert@1:small:styles-3");
  const source = textSource("as", format + readFileSync(fixture(`styles/${file}`), "utf8"));
  const { verdict, method, reason, counterexample } = await grader.grade(task, source);
  expect({ verdict, method, reason, counterexample }).toEqual({ verdict: "proven", method: "slices" });
});
