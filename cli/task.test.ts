import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { packageFile } from "../base/package.js";
import { jbench, jbenchJson, temporaryFolder } from "../testing/cli.js";
import { colorHexWat, RARE_COLOR } from "../testing/color-hex-solutions.js";

function edit(file, from, to) {
  const text = readFileSync(file, "utf8");
  expect(text).toContain(from);
  writeFileSync(file, text.replace(from, to));
}

describe("a task of one's own", () => {
  const original = join(temporaryFolder(), "Bit Flip");
  beforeAll(async () => expect(await jbench(["task", "new", original])).toMatchObject({ status: 0 }));

  function copy() {
    const folder = join(temporaryFolder(), "task");
    cpSync(original, folder, { recursive: true });
    return folder;
  }

  async function failures(folder) {
    const { status, findings } = await jbenchJson(["task", "check", folder]);
    const details = findings.filter((finding) => finding.status === "failed").map(({ detail }) => detail);
    expect(status).toBe(details.length ? 1 : 0);
    return details.join("\n");
  }

  test("passes its checks as scaffolded, and its workspace outlives its folder", async () => {
    const folder = copy();
    expect(await failures(folder)).toBe("");
    const workspace = join(temporaryFolder(), "w");
    await jbench(["init", folder, workspace]);
    rmSync(folder, { recursive: true });
    expect(await jbenchJson(["grade", workspace])).toMatchObject({
      task: "bit-flip",
      verdict: "proven",
      score: 0,
      inputsChecked: 65536,
    });
  });

  test("is never written over", async () => {
    expect(await jbench(["task", "new", original])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("already exists"),
    });
  });

  test.each([
    [
      "given.ts",
      "  x = ((x & 0x5555)",
      "  if (x === 4242) return 0;\n  x = ((x & 0x5555)",
      /given\.ts and oracle\.ts disagree on input 4242/,
    ],
    [
      "given.ts",
      "  x = ((x & 0x5555)",
      "  store<u8>(700, x);\n  x = ((x & 0x5555)",
      /forbidden store at address 700/,
    ],
    [
      "oracle.ts",
      "  return reversed",
      "  if (reversed === 1) unreachable();\n  return reversed",
      /oracle fails on input 32768/,
    ],
    ["plain.ts", "bit < 16", "bit < 15", /plain\.ts and oracle\.ts disagree/],
    ["workload.ts", "65536", "65538", /workload\.ts gave 6553[67]/],
    ["task.json", '"domainBits"', '"domainbits"', /domainBits.*domainbits/s],
    ["task.json", '"0x8001"', '"0x10000"', /"0x10000" is not an input/],
  ])("a fault in %s is named (%#)", async (file, from, to, message) => {
    const folder = copy();
    edit(join(folder, file), from, to);
    expect(await failures(folder)).toMatch(message);
  });

  test("an oracle that is the given fails", async () => {
    const folder = copy();
    cpSync(join(folder, "given.ts"), join(folder, "oracle.ts"));
    expect(await failures(folder)).toMatch(/same module as the given/);
  });

  test.each([
    ["spec.md", (file) => appendFileSync(file, "More."), /spec\.md changed.*task freeze/],
    ["frozen/given.wasm", (file) => appendFileSync(file, Buffer.of(0, 1, 0)), /frozen\/given\.wasm changed/],
    ["lock.json", (file) => edit(file, '"givenCost": ', '"givenCost": 1'), /lock\.json was edited/],
  ])("is refused once %s is off its pin", async (file, change, message) => {
    const folder = copy();
    change(join(folder, file));
    const graded = await jbench(["grade", join(folder, "given.ts"), "--task", folder]);
    expect(graded).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });

  test("is graded against its oracle until certified, so a given's rare fault is never the truth", async () => {
    const folder = copy();
    edit(join(folder, "task.json"), '"domainBits": 16', '"domainBits": 22');
    for (const file of ["oracle.ts", "given.ts"])
      edit(join(folder, file), "u32 {\n", "u32 {\n  x &= 65535;\n");
    edit(join(folder, "given.ts"), "u32 {\n", "u32 {\n  if (x === 3141593) return 0;\n");
    expect(await jbench(["task", "freeze", folder])).toMatchObject({ status: 0 });
    const grade = await jbenchJson(["grade", join(folder, "given.ts"), "--task", folder]);
    expect(grade).toMatchObject({ verdict: "wrong", counterexample: { input: "3141593" } });
    expect(await jbenchJson(["task", "certify", folder])).toMatchObject({ certified: false, status: 1 });
    expect(existsSync(join(folder, "certificate.json"))).toBe(false);
  });
});

describe("promotion, in a scratch copy of the package", () => {
  const root = temporaryFolder();
  const options = { root, cwd: temporaryFolder() };
  const next = join(root, "tasks/color-hex/v2");
  const save = (file, content) => writeFileSync(join(options.cwd, file), content);
  beforeAll(() => {
    mkdirSync(join(root, "tasks"));
    for (const part of ["dist", "package.json", "tasks/color-hex"])
      cpSync(packageFile(part), join(root, part), { recursive: true });
    symlinkSync(packageFile("node_modules"), join(root, "node_modules"));
  });

  test.each([
    ["wrong.wat", colorHexWat({ wrongOn: RARE_COLOR }), 1, /wrong/],
    ["slow.wat", colorHexWat({ padding: 500 }), 1, /above 0/],
    ["bare.wasm", readFileSync(packageFile("tasks/color-hex/v1/frozen/given.wasm")), 2, /needs its source/],
  ])("refuses %s", async (file, content, status, message) => {
    save(file, content);
    const refused = await jbench(["promote", file, "--task", "color-hex@1", "--out", next], options);
    expect([refused.status, refused.stdout + refused.stderr]).toEqual([
      status,
      expect.stringMatching(message),
    ]);
    expect(existsSync(next)).toBe(false);
  });

  test("takes the record to exactly 0 on the new version, and leaves the old one as it was", async () => {
    save("record.wat", colorHexWat());
    await jbench(["init", "color-hex", "old"], options);
    const gradeOn = (task) => jbenchJson(["grade", "record.wat", "--task", task], options);
    const before = await gradeOn("color-hex");
    expect(before.score).toBeGreaterThan(1);

    expect(
      await jbench(
        ["promote", "record.wat", "--task", "color-hex", "--out", next, "--by", "a test"],
        options,
      ),
    ).toMatchObject({ status: 0 });
    expect(await gradeOn("color-hex")).toMatchObject({ taskVersion: 2, verdict: "proven", score: 0 });
    expect(await gradeOn("color-hex@1")).toEqual(before);
    expect(await jbenchJson(["grade", "old"], options)).toMatchObject({ taskVersion: 1, score: 0 });
    expect(JSON.parse(readFileSync(join(next, "task.json"))).provenance).toMatchObject({
      task: "color-hex@1",
      score: before.score,
      by: "a test",
    });
    expect((await jbench(["task", "certify", "color-hex"], options)).stdout).toContain(
      "confirms certificate.json",
    );
    expect((await jbench(["init", "color-hex", "new"], options)).stdout).toMatch(
      /given as solution\.wat.*score 0\.0000/s,
    );
  });
});
