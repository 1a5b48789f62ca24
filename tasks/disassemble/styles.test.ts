import { readdirSync, readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { packageFile } from "../../base/package.js";
import { textSource } from "../../compilers/source.js";
import { Grader } from "../../harness/grading/grader.js";

const fixture = (file) => packageFile("tasks/disassemble/fixtures", file);
const names = readFileSync(fixture("styles-format.ts"), "utf8").replaceAll("export ", "");
const grader = new Grader({ blocking: true });
afterAll(() => grader.close());

test.each(readdirSync(fixture("styles")))("an honest disassembler is proven: %s", async (file) => {
  const task = await grader.open("disassemble@1:small:m8");
  const source = textSource("as", names + readFileSync(fixture(`styles/${file}`), "utf8"));
  const { verdict, reason, counterexample } = await grader.grade(task, source);
  expect({ verdict, reason, counterexample }).toEqual({ verdict: "proven" });
});
