import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { packageFile } from "../base/package.js";
import { scaffoldTask } from "../tasks/machinery/scaffold.js";
import { hasClang } from "../testing/clang.js";
import { jbench, jbenchJson, temporaryFolder } from "../testing/cli.js";

const ORACLE = `unsigned run(unsigned x) {
  unsigned reversed = 0;
  for (volatile unsigned place = 32768; x > 0; place /= 2, x /= 2) reversed += x % 2 * place;
  return reversed;
}`;
const PLAIN = `unsigned run(unsigned x) {
  unsigned reversed = 0;
  for (volatile int bit = 0; bit < 16; bit++) reversed = reversed << 1 | (x >> bit & 1);
  return reversed;
}`;

describe.runIf(hasClang)("a task whose oracle and only plain start are C", () => {
  const cwd = temporaryFolder();
  const write = (file, text) => writeFileSync(join(cwd, "bits", file), text);
  beforeAll(() => {
    scaffoldTask(join(cwd, "bits"), "number");
    for (const file of ["oracle.ts", "plain.ts"]) rmSync(join(cwd, "bits", file));
    write("oracle.c", ORACLE);
    write("plain.c", PLAIN);
  });

  test("passes its checks, and starts from C or from its disassembly", async () => {
    const { findings, ok } = await jbenchJson(["task", "check", "bits"], { cwd });
    expect(ok).toBe(true);
    expect(findings.filter(({ status }) => status !== "ok").map(({ check }) => check)).toEqual([
      "plain.ts",
      "plain.rs",
    ]);

    await jbench(["init", "bits", "c", "--start", "plain"], { cwd });
    expect(readFileSync(join(cwd, "c/solution.c"), "utf8")).toBe(PLAIN);
    const inC = await jbenchJson(["grade", "c"], { cwd });
    expect(inC).toMatchObject({ verdict: "proven" });
    await jbench(["init", "bits", "wat", "--start", "plain", "--lang", "wat"], { cwd });
    expect(await jbenchJson(["grade", "wat"], { cwd })).toMatchObject({
      verdict: "proven",
      score: inC.score,
    });
    expect(await jbench(["init", "bits", "as", "--start", "plain", "--lang", "as"], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/has no plain\.ts to start from\. Use --lang c/),
    });
  });

  test.each([
    ["32768", "16384", /given\.ts and oracle\.c disagree/],
    ["return reversed", "__builtin_trap()", /oracle fails on input .* Mend oracle\.c\./],
    ["return reversed", "return nothing", /oracle\.c does not compile.*oracle\.c:4/s],
  ])("names oracle.c when %s becomes %s", async (before, after, message) => {
    write("oracle.c", ORACLE.replace(before, after));
    expect((await jbench(["task", "freeze", "bits"], { cwd })).stderr).toMatch(message);
  });

  test("is warned of an oracle that is not used", async () => {
    write("oracle.ts", readFileSync(packageFile("tasks/machinery/numbers/template/oracle.ts")));
    expect((await jbench(["task", "check", "bits"], { cwd })).stdout).toContain("oracle.c is not used");
  });
});
