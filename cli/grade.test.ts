import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { packageFile } from "../base/package.js";
import { jbench, jbenchJson, startJbench, temporaryFolder } from "../testing/cli.js";
import { until } from "../testing/run-rig.js";

async function workspace(task, ...flags) {
  const folder = join(temporaryFolder(), "my wörk space");
  const made = await jbench(["init", task, folder, ...flags]);
  expect(made).toMatchObject({ status: 0, stderr: "" });
  return { folder, printed: made.stdout };
}

/** Runs `action` first when the bits of the input are `bits`. */
function sabotage(folder, bits, action) {
  const file = join(folder, "solution.wat");
  const head = /\(func \S+ \(export "run"\).*\n(\s*\(local .*\n)?/;
  const bitsOfInput = (found) =>
    /\(param (\S+ )?f32/.test(found) ? "local.get 0 i32.reinterpret_f32" : "local.get 0";
  const text = readFileSync(file, "utf8");
  writeFileSync(
    file,
    text.replace(
      head,
      (found) => `${found}${bitsOfInput(found)} i32.const ${bits} i32.eq if ${action} end\n`,
    ),
  );
}

test("a new workspace holds the given, which is proven at score 0", async () => {
  const { folder, printed } = await workspace("color-hex");
  expect(printed).toContain("Starting score 0.0000");
  expect(readdirSync(folder)).toEqual(
    expect.arrayContaining(["TASK.md", "jbench.json", "solution.ts", "tsconfig.json"]),
  );
  expect(await jbenchJson(["grade"], { cwd: folder })).toMatchObject({
    status: 0,
    schema: 1,
    task: "color-hex",
    taskVersion: 1,
    verdict: "proven",
    score: 0,
    inputsChecked: 2 ** 24,
  });
  expect((await jbench(["grade", folder])).stdout).toMatch(
    /score 0\.0000.*proven: right on all 16,777,216 inputs/s,
  );

  const again = await jbench(["init", "color-hex", folder, "--lang", "wat"]);
  expect(again).toMatchObject({ status: 2, stderr: expect.stringContaining("already has solution.ts") });
});

test("a plain start is below 0, and says so", async () => {
  const { printed } = await workspace("color-hex", "--start", "plain", "--lang", "wat");
  expect(printed).toMatch(/Starting score -0\.\d{4}/);
});

test("a failure that only the proof finds is remembered, and `try` replays it", async () => {
  const { folder } = await workspace("color-hex", "--lang", "wat");
  sabotage(folder, 0xbadbed, "i32.const 6 return");
  expect(await jbenchJson(["grade", folder, "--quick"])).toMatchObject({ verdict: "screened", status: 0 });

  const counterexample = { input: "12245997", expected: "#badbed", actual: "\\x00".repeat(6) };
  const wrong = { verdict: "wrong", score: null, status: 1, counterexample };
  expect(await jbenchJson(["grade", folder])).toMatchObject(wrong);
  expect(await jbenchJson(["grade", folder, "--quick"])).toMatchObject(wrong);
  expect((await jbench(["grade"], { cwd: folder })).stdout).toContain("jbench try --input 12245997");
  expect(await jbenchJson(["try", folder, "--input", "0xBADBED"])).toMatchObject({
    ...counterexample,
    status: 1,
  });
  expect(await jbenchJson(["try", folder, "--input", "255"])).toMatchObject({ actual: "#0000ff", status: 0 });
});

test("a program that knows only the usual NaN is wrong, and `try` replays the very bits", async () => {
  const { folder } = await workspace("expf", "--lang", "wat");
  sabotage(folder, 0x7f800001, "f32.const 1 return");
  const counterexample = { input: "0x7f800001", actual: "0x3f800000" };
  expect(await jbenchJson(["grade", folder])).toMatchObject({ verdict: "wrong", counterexample });
  expect(await jbenchJson(["try", folder, "--input", "0x7f800001"])).toMatchObject({
    ...counterexample,
    status: 1,
  });
  expect((await jbench(["try", folder, "--input", "NaN"])).stdout).toMatch(/^right/);
  expect((await jbench(["try", folder, "--input", "-1"])).stdout).toContain("0.36787945 (0x3ebc5ab2)");
});

test("the score is the same with any threads and on either tier, even for code that reads a computed NaN", async () => {
  const { folder } = await workspace("color-hex", "--lang", "wat");
  const computedNan =
    "local.get 0 i32.const 0xff800001 i32.or f32.reinterpret_i32 f32.const 1 f32.mul i32.reinterpret_f32";
  const text = readFileSync(join(folder, "solution.wat"), "utf8");
  const branchy = `${computedNan} i32.const 0x7fc00000 i32.ne if unreachable end local.get 0 i32.const 3 i32.rem_u if end\n`;
  writeFileSync(join(folder, "solution.wat"), text.replace(/\(local .*\n/, `$&${branchy}`));

  const grade = (threads, ...nodeFlags) =>
    jbenchJson(["grade", folder, "--no-cache", "--threads", threads], { nodeFlags });
  const first = await grade("1");
  expect(first).toMatchObject({ verdict: "proven" });
  expect(Number.isInteger(first.cost)).toBe(false);
  for (const other of [["2"], ["7"], ["2", "--liftoff-only"], ["2", "--no-liftoff"]]) {
    expect(await grade(...other)).toEqual(first);
  }
});

test("the order of functions, names, comments and custom sections do not move a score", async () => {
  const folder = temporaryFolder();
  const digit = (name) => `(func ${name} (param i32) (result i32)
    (if (result i32) (i32.lt_u (local.get 0) (i32.const 10))
      (then (i32.add (local.get 0) (i32.const 48))) (else (i32.add (local.get 0) (i32.const 87)))))`;
  const place = (name, n) => `(i32.store8 offset=${6 - n} (local.get 1)
    (call ${name} (i32.and (i32.shr_u (local.get 0) (i32.const ${4 * n})) (i32.const 15))))`;
  const run = (
    name,
  ) => `(func (export "run") (param i32 i32) (result i32) (i32.store8 (local.get 1) (i32.const 35))
    ${[0, 1, 2, 3, 4, 5].map((n) => place(name, n)).join("")} (i32.const 7))`;
  writeFileSync(join(folder, "a.wat"), `(module (memory 1) ${digit("$digit")} ${run("$digit")})`);
  writeFileSync(
    join(folder, "b.wat"),
    `;; Other.\n\n(module (memory 9) (@custom "note" "text") (func) ${run("$d")}\n\n${digit("$d")})`,
  );

  const [a, b] = await Promise.all(
    ["a.wat", "b.wat"].map((file) =>
      jbenchJson(["grade", file, "--task", "color-hex", "--quick"], { cwd: folder }),
    ),
  );
  expect(a.verdict).toBe("screened");
  expect(b.moduleSha256).not.toBe(a.moduleSha256);
  expect(b.score).toBe(a.score);
});

test("Ctrl-C stops a proof, and the next grade continues it", async () => {
  const { folder } = await workspace("expf", "--start", "plain");
  const env = { JBENCH_CACHE: temporaryFolder() };
  async function interruptAt(pattern) {
    const { child, output, finished } = startJbench(["grade", folder], { env });
    await until(() => pattern.test(output.stderr) || child.exitCode !== null);
    child.kill("SIGINT");
    return finished;
  }
  expect(await interruptAt(/Proving: \d+ %, .* left/)).toMatchObject({
    status: 130,
    stderr: expect.stringContaining("continue the proof"),
  });
  expect((await interruptAt(/Continuing|Proving/)).stderr).toMatch(/^Continuing from/);
});

describe("a mistake of use gives exit 2, its cause and its fix", async () => {
  const folder = temporaryFolder();
  for (const name of ["empty", "two", "damaged", "newer"]) mkdirSync(join(folder, name));
  for (const file of [
    "two/solution.ts",
    "two/solution.wat",
    "damaged/solution.ts",
    "newer/solution.ts",
    "alone.ts",
    "notes.txt",
  ]) {
    writeFileSync(join(folder, file), "");
  }
  writeFileSync(join(folder, "damaged/jbench.json"), "{");
  writeFileSync(join(folder, "newer/jbench.json"), '{ "schema": 2 }');

  test.each([
    ["grade nowhere", /nowhere does not exist/],
    ["grade empty", /no solution.*jbench init/],
    ["grade two", /several solutions.*solution\.ts or .*solution\.wat/],
    ["grade alone.ts", /Add --task/],
    ["grade notes.txt", /no known language/],
    ["grade damaged", /jbench\.json is damaged.*--task/],
    ["grade newer", /Upgrade jbench/],
    ["grade alone.ts --task int-prnt", /no task "int-prnt".*int-print/],
    ["grade alone.ts --task int-print@99", /no version 99.*int-print@1/],
    ["grade alone.ts --threads 0", /whole number/],
    ["init color-hex notes.txt", /is a file/],
    ["init color-hex notes.txt/w", /is a file/],
    ["init color-hex w --lang c --start given", /--start plain/],
    [
      `try ${packageFile("tasks/color-hex/v1/given.ts")} --task color-hex --input 16777216`,
      /from 0 to 16777215/,
    ],
  ])("%s", async (line, message) => {
    const { status, stderr } = await jbench(line.split(" "), { cwd: folder });
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(message) });
    expect(stderr).not.toMatch(/\n\s+at /);
  });
});

test("a source that does not compile is rejected with its line, and damaged hints are ignored", async () => {
  const { folder } = await workspace("color-hex");
  writeFileSync(join(folder, ".jbench/counterexamples.json"), '{"inputs": [1, "x", "99999999999"]}');
  expect(await jbenchJson(["grade", folder, "--quick"])).toMatchObject({ verdict: "screened" });
  appendFileSync(join(folder, "solution.ts"), "let oops = missing;\n");
  const reason = expect.stringMatching(/solution\.ts:\d+.*let oops = missing/s);
  expect(await jbenchJson(["grade", folder])).toMatchObject({
    verdict: "rejected",
    score: null,
    status: 1,
    reason,
  });
  rmSync(join(folder, "solution.ts"));
  writeFileSync(join(folder, "SOLUTION.WASM"), "");
  expect(await jbenchJson(["grade", folder])).toMatchObject({
    verdict: "rejected",
    reason: expect.stringContaining("empty"),
  });
});
