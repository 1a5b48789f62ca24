import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { jbench, jbenchJson, temporaryFolder } from "../testing/cli.js";
import { hasCompilers, runExportedTest, SANITIZERS } from "../testing/exported-c.js";

const ENDLESS = '(module (func (export "run") (param i32 i32) (result i32) (loop (br 0)) (i32.const 0)))';

async function workspace() {
  const cwd = temporaryFolder();
  expect((await jbench(["init", "color-hex", "."], { cwd })).status).toBe(0);
  return cwd;
}

function endless() {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, "endless.wat"), ENDLESS);
  return cwd;
}

describe("export c", () => {
  test.skipIf(!hasCompilers)("writes a function and its test, and replaces only its own files", async () => {
    const cwd = await workspace();
    const { status, stdout } = await jbench(["export", "c", "--out", "lib"], { cwd });
    expect([status, stdout]).toEqual([
      0,
      expect.stringContaining("size_t jbench_color_hex(uint32_t x, char *out);"),
    ]);
    const [source, test] = ["color-hex.c", "color-hex.test.c"].map((name) =>
      readFileSync(join(cwd, "lib", name), "utf8"),
    );
    expect(source).toContain("May write and read back 32 bytes");
    expect(await runExportedTest({ source, test }, "gcc", ["-O1", ...SANITIZERS])).toMatch(/^(\d{4}) of \1 /);

    expect((await jbench(["export", "c", "--out", "lib/color-hex.c"], { cwd })).status).toBe(0);
    writeFileSync(join(cwd, "mine.test.c"), "mine");
    const refused = await jbench(["export", "c", "--out", "mine.c"], { cwd });
    expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining("mine.test.c exists")]);
    expect([existsSync(join(cwd, "mine.c")), readFileSync(join(cwd, "mine.test.c"), "utf8")]).toEqual([
      false,
      "mine",
    ]);
  });

  test("refuses what is not proven", async () => {
    const cwd = endless();
    const { status, stderr } = await jbench(["export", "c", "endless.wat", "--task", "color-hex"], { cwd });
    expect([status, stderr]).toEqual([1, expect.stringContaining("only a proven solution")]);
    expect(readdirSync(cwd)).toEqual(["endless.wat"]);
  });
});

describe("time", () => {
  test("gives the score, and an interval on each engine", async () => {
    const { status, schema, score, measured } = await jbenchJson(["time"], { cwd: await workspace() });
    expect([status, schema, score]).toEqual([0, 1, 0]);
    expect(measured.map(({ engine }) => engine)).toEqual(
      hasCompilers ? ["v8", "native"] : expect.arrayContaining(["v8"]),
    );
    for (const { low, log2SpeedUp, high } of measured)
      expect([low <= log2SpeedUp, log2SpeedUp <= high]).toEqual([true, true]);
  });

  test("does not run a solution that never ends", async () => {
    const result = await jbenchJson(["time", "endless.wat", "--task", "color-hex"], { cwd: endless() });
    expect(result).toMatchObject({ status: 1, verdict: "wrong", score: null, measured: [] });
  });
});
