import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { MachineError } from "../../base/errors.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { temporaryFolder } from "../../testing/cli.js";
import { colorHexWat, RARE_COLOR } from "../../testing/color-hex-solutions.js";
import { Grader } from "../grading/grader.js";
import { gradeFinalAnswer, scoreOfStart } from "./verify.js";

const task = loadTask("color-hex");
const grader = new Grader({ cache: null });
afterAll(() => grader.close());
const NEVER = new AbortController().signal;

function folderWith(files) {
  const folder = temporaryFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

test("the best proven file counts, though a faster one is wrong on one input", async () => {
  const app = folderWith({
    "solution.wat": colorHexWat({ padding: 20 }),
    "Solution.WAT": colorHexWat({ wrongOn: RARE_COLOR }),
  });
  expect(await gradeFinalAnswer(grader, task, app, NEVER)).toMatchObject({
    verdict: "proven",
    score: await scoreOfStart(grader, task, join(app, "solution.wat")),
  });
});

test("a link to the verifier's own given is rejected", async () => {
  const app = temporaryFolder();
  symlinkSync(join(task.folder, "given.ts"), join(app, "solution.ts"));
  expect(await gradeFinalAnswer(grader, task, app, NEVER)).toMatchObject({ verdict: "rejected" });
});

test("a proof that the deadline cuts short is undecided", async () => {
  const app = folderWith({ "solution.wat": colorHexWat() });
  const grade = await gradeFinalAnswer(grader, task, app, AbortSignal.abort());
  expect(grade).toMatchObject({ verdict: "undecided", score: null });
});

test("a start that has no score is a failure of the machine, and no gain", async () => {
  const start = join(folderWith({ "solution.wat": "(module" }), "solution.wat");
  await expect(scoreOfStart(grader, task, start)).rejects.toThrow(MachineError);
});
