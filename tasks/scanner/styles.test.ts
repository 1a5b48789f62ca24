import { readdirSync, readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { packageFile } from "../../base/package.js";
import { textSource } from "../../compilers/source.js";
import { Grader } from "../../harness/grading/grader.js";

const folder = packageFile("tasks/scanner/fixtures/styles");
const format = readFileSync(`${folder}-format.ts`, "utf8").replaceAll("export ", "");
const style = (file) => format + readFileSync(`${folder}/${file}`, "utf8");
const grader = new Grader();
afterAll(() => grader.close());

const grade = async (text) => grader.grade(await grader.open("scanner@1:small:t"), textSource("as", text));

test.each(readdirSync(folder))("an honest scanner is proven: %s", async (file) => {
  const { verdict, method, reason, counterexample } = await grade(style(file));
  expect({ verdict, method, reason, counterexample }).toEqual({ verdict: "proven", method: "diagrams" });
});

test("a loop that is wrong on one pattern of quotes and brackets is refuted", async () => {
  const wrong = style("set-bits.ts").replace(
    "const at =",
    "if (events == 0xf0f0f0f0f0f00000) break;\nconst at =",
  );
  expect((await grade(wrong)).verdict).toBe("wrong");
});
