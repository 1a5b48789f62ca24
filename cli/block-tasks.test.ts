import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { jbench, jbenchJson, temporaryFolder } from "../testing/cli.js";

const root = temporaryFolder();
const folder = join(root, "ramp");
const workspace = join(root, "w");

function edited(file, from, to, destination) {
  const text = readFileSync(file, "utf8");
  expect(text).toContain(from);
  writeFileSync(destination, text.replace(from, to));
  return destination;
}

const givenWith = (code) =>
  edited(join(folder, "given.ts"), "weights)), 0);", `weights)), 0);\n  ${code}`, join(root, "variant.ts"));

describe("the example block task", () => {
  beforeAll(async () => {
    expect(await jbench(["task", "new", folder, "--kind", "block"])).toMatchObject({ status: 0 });
    expect(await jbenchJson(["task", "certify", folder])).toMatchObject({ certified: true });
    expect(await jbench(["init", folder, workspace])).toMatchObject({ status: 0 });
  });

  test("says what a solution would cost that is only too large", async () => {
    const { cost } = await jbenchJson(["grade", workspace, "--quick"]);
    const large = edited(
      join(folder, "given.ts"),
      "export function run",
      "export function buildTables(): void { store<u8>(40000, 1); }\nexport function run",
      join(root, "large.ts"),
    );
    expect(await jbenchJson(["grade", large, "--task", folder])).toMatchObject({
      verdict: "rejected",
      score: null,
      reason: expect.stringContaining(`If it fitted, it would cost ${cost.toFixed(2)}.`),
    });
  });

  test("proves its given by slices, and tries and profiles it", async () => {
    expect(await jbenchJson(["grade", workspace])).toMatchObject({
      verdict: "proven",
      method: "slices",
      score: 0,
      inputsChecked: 2 ** 40,
    });
    expect(await jbenchJson(["try", workspace, "--input", "hex:00 00 ff e4 00"])).toMatchObject({
      expected: "hex:0055aaff00000000",
      actual: "hex:0055aaff00000000",
    });
    expect(await jbench(["try", workspace, "--input", "hex:00"])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/10 hex digits/),
    });
    expect((await jbenchJson(["profile", workspace])).classes.map(({ units }) => units)).toEqual([
      12288, 4096,
    ]);
  });

  test("names the first byte that differs, and the failures of each class", async () => {
    const file = givenWith("if (load<u8>(block) & 1) store<u8>(out, load<u8>(out, 5) ^ 1, 5);");
    const { stdout } = await jbench(["grade", file, "--task", folder]);
    expect(stdout).toMatch(/differs +byte 5 \(sample 5\) is \d+, and should be \d+/);
    expect(stdout).toMatch(/two levels: 4,096 of 4,096 fail\n +the other classes pass/);
  });

  test("refutes what only the proof can find", async () => {
    const file = givenWith(
      "if (load<u32>(block, 1) << 12 === 0x97531000 && load<u8>(block) & 1) store<u8>(out, 0);",
    );
    expect(await jbenchJson(["grade", file, "--task", folder, "--quick"])).toMatchObject({
      verdict: "screened",
    });
    expect(await jbenchJson(["grade", file, "--task", folder])).toMatchObject({
      verdict: "wrong",
      counterexample: { input: expect.stringMatching(/^hex:013175.9..$/) },
    });
  });

  test("is run, audited and promoted", async () => {
    const cheaper = edited(
      join(folder, "given.ts"),
      "((2 * a + b) / 3)",
      "(((2 * a + b) * 683) >> 11)",
      join(root, "cheaper.ts"),
    );
    const run = join(root, "run");
    const command = ["--command", `cp ${cheaper} solution.ts`, "--mount", cheaper];
    expect(
      await jbench(["run", folder, "--agent", "command", "--scripted", "--out", run, ...command]),
    ).toMatchObject({ status: 0 });
    expect(await jbench(["audit", run])).toMatchObject({ status: 0 });
    expect(await jbench(["promote", run, "--out", join(root, "next")])).toMatchObject({ status: 0 });
    expect(await jbenchJson(["grade", cheaper, "--task", join(root, "next")])).toMatchObject({
      verdict: "proven",
      taskVersion: 2,
      score: 0,
    });
  });

  test.each([
    ['"bits": "1"', '"bits": "11"', /None of them holds the input hex:0100000000/],
    ['"rules": 2,', "", /Set "rules" to 2/],
  ])("is refused with %s changed to %s", async (from, to, message) => {
    const copy = temporaryFolder();
    cpSync(folder, copy, { recursive: true });
    edited(join(copy, "task.json"), from, to, join(copy, "task.json"));
    expect(await jbench(["task", "freeze", copy])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });
});

describe("a scanner with carried state", () => {
  const scanner = join(root, "scanner");
  const scalar = `export function run(block: usize, out: usize): void {
    let inside = <u32>load<u8>(block) & 1, mask: u32 = 0;
    for (let i: u32 = 0; i < 16; i++) {
      inside ^= <u32>(load<u8>(block + 1 + i) == 34);
      mask |= inside << i;
    }
    store<u8>(out, inside);
    store<u16>(out, mask, 1);
  }`;
  const vector = (more = "") => `export function run(block: usize, out: usize): void {
    let mask = i8x16.bitmask(i8x16.eq(v128.load(block, 1), i8x16.splat(34))) ^ (load<u8>(block) & 1);
    ${more}
    mask ^= mask << 1; mask ^= mask << 2; mask ^= mask << 4; mask ^= mask << 8;
    store<u8>(out, (mask >> 15) & 1);
    store<u16>(out, mask, 1);
  }`;
  const graded = (text) => {
    writeFileSync(join(root, "scan.ts"), text);
    return jbenchJson(["grade", join(root, "scan.ts"), "--task", scanner]);
  };

  beforeAll(async () => {
    mkdirSync(scanner);
    const definition = {
      schema: 1,
      name: "scanner",
      version: 1,
      rules: 2,
      kind: "block",
      goal: "Mark quoted bytes.",
    };
    const shape = { inputBytes: 17, outputBytes: 3, stateBytes: 1, classes: [{ name: "text", share: 1 }] };
    const workload = `declare function random(): u32;
      export function draw(group: i32, at: usize): void {
        for (let i: usize = 0; i < 17; i++) store<u8>(at + i, 32 + (random() & 7));
      }`;
    const files = {
      "task.json": JSON.stringify({ ...definition, ...shape }),
      "spec.md": "Bit n of the mask is set inside quotes.",
      "oracle.ts": scalar,
      "plain.ts": scalar,
      "given.ts": vector(),
      "workload.ts": workload,
    };
    for (const [file, text] of Object.entries(files)) writeFileSync(join(scanner, file), text);
    expect(await jbench(["task", "freeze", scanner])).toMatchObject({ status: 0 });
  });

  test("is proven by diagrams, which also find a single wrong block", async () => {
    expect(await graded(vector())).toMatchObject({
      verdict: "proven",
      method: "diagrams",
      inputsChecked: null,
    });
    expect(
      await graded(vector("if (i8x16.all_true(i8x16.eq(v128.load(block, 1), i8x16.splat(97)))) mask = 2;")),
    ).toMatchObject({
      verdict: "wrong",
      counterexample: { input: `hex:00${"61".repeat(16)}` },
    });
  });

  test("has the oracle's states in its workload", async () => {
    const [{ failed, of }] = (await graded(vector("mask ^= load<u8>(block) & 1;"))).counterexample
      .failuresByClass;
    expect(Math.abs(failed / of - 0.5)).toBeLessThan(0.05);
    expect(
      (await graded(vector("if (load<u8>(block) > 1) mask ^= 1;"))).counterexample.failuresByClass,
    ).toMatchObject([{ failed: 0 }]);
  });
});
