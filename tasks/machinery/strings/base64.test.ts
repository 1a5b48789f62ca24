import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { packageFile } from "../../../base/package.js";
import { seededRandom } from "../../../base/random.js";
import { jbench, jbenchJson, temporaryFolder } from "../../../testing/cli.js";
import { stringTrial } from "../../../testing/prover-trials.js";
import { SpecReader } from "../../../verifiers/strings/spec-reader.js";
import { admitted } from "../../../wasm/admit.js";
import { mutantsOf } from "../../../wasm/mutants.js";
import { loadTask } from "../load.js";
import { tokenSpecOf } from "./definition.js";
import { drawWorkload, workloadBatch } from "./workload.js";

const cwd = temporaryFolder();
const folder = join(cwd, "base64-encode");
let check;
beforeAll(async () => {
  cpSync(packageFile("tasks/machinery/strings/fixtures/base64-encode"), folder, { recursive: true });
  check = await jbench(["task", "check", folder]);
  await jbench(["init", folder, "w"], { cwd });
}, 120_000);

function gradeWith(code, ...flags) {
  const given = readFileSync(join(folder, "given.ts"), "utf8");
  writeFileSync(join(cwd, "edited.ts"), given.replace("  return length |", `${code}\n$&`));
  return jbenchJson(["grade", "edited.ts", "--task", folder, ...flags], { cwd });
}

test("base64 encoding with its padded tail is certified as a custom task", () => {
  expect(check).toMatchObject({ status: 0, stdout: expect.stringContaining("on every string") });
});

test("its spec agrees with Node's Buffer on a workload that has every tail", () => {
  const task = loadTask(folder);
  const reader = new SpecReader(tokenSpecOf(task));
  const workload = drawWorkload(task.definition, task.modules.workload, reader);
  const { text, spans, output, outputAt } = reader.read(workloadBatch(workload));
  expect(new Set(spans.map(({ start, end }) => (end - start) % 3)).size).toBe(3);
  const differing = spans.filter(
    ({ start, end }) =>
      text.toString("base64", start, end) !== output.toString("latin1", outputAt[start], outputAt[end]),
  );
  expect(differing).toEqual([]);
});

test("its workspace explains left, tries a tail, and profiles the given", async () => {
  const page = readFileSync(join(cwd, "w/TASK.md"), "utf8");
  expect(page).toContain("left: u32");
  expect(page).not.toMatch(/undefined|Treat padding/);
  expect(await jbenchJson(["try", "w", "--input", "hex:666f+ff"], { cwd })).toMatchObject({
    input: "hex:666f+ff",
    actual: `hex:${Buffer.from("Zm8=").toString("hex")}`,
    right: true,
  });
  expect(await jbenchJson(["profile", "w"], { cwd })).toMatchObject({
    status: 0,
    cost: loadTask(folder).givenCost,
  });
});

test("a step that is wrong only on one two-byte tail passes the screen, and is refuted", async () => {
  const code = "if (left === 2 && load<u16>(window) === 0xbeef) store<u8>(out, 0x41, 3);";
  expect(await gradeWith(code, "--quick")).toMatchObject({ verdict: "screened" });
  expect(await gradeWith(code)).toMatchObject({ verdict: "wrong", counterexample: { input: "hex:efbe" } });
});

test("the screen finds a step that depends on the bytes past the end, and the prover a rarer one", async () => {
  const common = "if (left === 7 && load<i64>(window, 7) === -1) store<u8>(out, 0);";
  const rare = "if (left === 1 && load<u16>(window, 1) === 0xbeef) store<u8>(out, 0);";
  expect((await gradeWith(common, "--quick")).counterexample.input).toMatch(/^hex:[\da-f]{14}\+ff$/);
  expect((await gradeWith(rare)).counterexample.input).toBe("hex:61+efbe");
});

test("mutants of its given give no contradiction with real execution", async () => {
  const { given, abi } = loadTask(folder);
  const trial = stringTrial(folder, 3000);
  const findings = new Set();
  for (const { module } of mutantsOf(admitted(given.module, abi), 30, seededRandom(1)))
    findings.add(await trial(module));
  expect(findings).toEqual(new Set(["proven", "refuted"]));
});
