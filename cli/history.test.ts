import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeAtomically } from "../base/files.js";
import { packageFile } from "../base/package.js";
import { createWorkspace } from "../harness/workspace/workspace.js";
import { loadTask } from "../tasks/machinery/load.js";
import { jbench, jbenchJson, temporaryFolder } from "../testing/cli.js";
import { colorHexWat } from "../testing/color-hex-solutions.js";
import { until } from "../testing/run-rig.js";

async function newWorkspace(task = "color-hex") {
  const folder = temporaryFolder();
  await createWorkspace(loadTask(task), folder, { language: "wat" });
  const file = join(folder, "solution.wat");
  const grade = (variant) => {
    writeFileSync(file, colorHexWat(variant));
    return jbench(["grade", folder, "--quick"]);
  };
  return { folder, file, grade };
}

test("grades show their change, and the best version can be found, compared and brought back", async () => {
  const { folder, file, grade } = await newWorkspace();
  expect((await grade({ padding: 2 })).stdout).toContain("version 1: the first score here");
  expect((await grade({ padding: 0 })).stdout).toMatch(
    /version 2, your best so far: \+0\.\d+ from the last and best \(version 1\)/,
  );
  expect((await grade({ wrongOn: 0 })).status).toBe(1);
  await grade({ padding: 9 });
  expect((await grade({ padding: 1 })).stdout).toMatch(
    /version 5: \+0\.\d+ from the last \(version 4\), -0\.\d+ from the best \(version 2\)/,
  );
  expect((await jbench(["history", folder])).stdout).toMatch(
    / 2 +\+\d.* best\n +3 +wrong .*\n.*\n +5 .* current\n/,
  );

  writeFileSync(file, `${colorHexWat()};; not graded\n`);
  expect((await jbench(["diff", folder])).stdout).toMatch(
    /^--- version 2\n\+\+\+ .*solution\.wat\n@@.*\n\+;; not graded\n$/s,
  );
  expect((await jbench(["diff", "2", "5"], { cwd: folder })).stdout).toMatch(
    /\n\+ +i32\.const 0 i32\.eqz +drop\n/,
  );
  expect((await jbench(["restore", folder, "best"])).stdout).toMatch(/is now version 2.*kept as version 6/s);
  expect(readFileSync(file, "utf8")).toBe(colorHexWat());
  expect(await jbenchJson(["history", folder])).toMatchObject({
    best: 2,
    current: [2],
    versions: { length: 6 },
  });

  for (const words of [["restore"], ["restore", "7"], ["diff", "bets"]]) {
    expect(await jbench(words, { cwd: folder })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("jbench history"),
    });
  }
});

test("a history that cannot be written stops no grade", async () => {
  const { folder, grade } = await newWorkspace();
  mkdirSync(join(folder, ".jbench/history/log.jsonl"), { recursive: true });
  expect(await grade()).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("not kept in the history"),
  });
});

test("--watch grades each save, drops the proof of the save before, and ends on Ctrl-C", async () => {
  const { folder, file } = await newWorkspace("int-print");
  const given = readFileSync(file, "utf8");
  const args = ["grade", folder, "--watch", "--json", "--threads", "1"];
  const child = spawn(process.execPath, [packageFile("dist/cli/main.js"), ...args]);
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) child[stream].on("data", (text) => (output[stream] += text));
  const closed = once(child, "close");
  try {
    await until(() => output.stderr.includes("version 1"));
    rmSync(file);
    writeAtomically(file, "(module (nonsense))");
    await until(() => output.stdout.endsWith("\n"));
    writeFileSync(file, `${given};; again\n`);
    await until(() => output.stderr.includes("version 3: the same as the last and best"));
  } finally {
    child.kill("SIGINT");
  }
  expect(await closed).toEqual([130, null]);
  expect(JSON.parse(output.stdout.split("\n")[0])).toMatchObject({ verdict: "rejected" });
  const { versions } = await jbenchJson(["history", folder]);
  expect(versions.map(({ verdict }) => verdict)).toEqual(["screened", "rejected", "screened"]);
});

test("a run from the plain start is not handed the given", async () => {
  const cwd = temporaryFolder();
  await createWorkspace(loadTask("int-print"), cwd, { start: "plain", inRun: true });
  expect(await jbench(["restore", "given"], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("without the given"),
  });
});

test("a version that is only screened never stands above a proven one without a word", async () => {
  const { folder, file, grade } = await newWorkspace();
  writeFileSync(file, colorHexWat({ padding: 5 }));
  const { bytes } = await jbenchJson(["grade", folder]);
  expect(bytes).toEqual({ code: expect.any(Number), data: 0, limit: 32_768 });
  await grade({ padding: 0 });
  const { stdout } = await grade({ padding: 5, serial: 1 });
  expect(stdout).toContain("(version 2, only screened)");
  expect(stdout).toContain(`uses ${bytes.code} of 32,768 bytes: ${bytes.code} of code, 0 of data`);
  expect((await jbench(["history", folder])).stdout).toMatch(
    /best proven\n.*best if proven\n.*\n\nVersion 2 is only screened.* version 1\./,
  );
  expect(await jbenchJson(["history", folder])).toMatchObject({ best: 2, bestProven: 1 });
  expect((await jbench(["restore", folder, "best"])).stdout).toContain("version 2 (only screened)");
});
