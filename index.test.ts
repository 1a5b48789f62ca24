import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { packageFile } from "./base/package.js";
import * as library from "./index.js";
import { colorHexWat, RARE_COLOR } from "./testing/color-hex-solutions.js";

const pool = await library.createPool({ cache: null });
afterAll(() => pool.close());
const grade = (variant, rest = {}) =>
  pool.grade({ task: "color-hex", language: "wat", source: colorHexWat(variant), ...rest });

test("the public API is exactly this", () => {
  expect(Object.keys(library).sort()).toEqual([
    "MachineError",
    "UsageError",
    "createPool",
    "gain",
    "grade",
    "listTasks",
    "reward",
    "taskPrompt",
  ]);
});

test("every failure ranks below every proven submission, and only a proof pays above the given", async () => {
  const events = [];
  const [fast, slow, screenedFast, screenedSlow, wrong, rejected] = await Promise.all([
    grade({}, { onProgress: (event) => events.push(event) }),
    grade({ padding: 2000 }),
    grade({ wrongOn: RARE_COLOR }, { quick: true }),
    grade({ padding: 2000 }, { quick: true }),
    grade({ wrongOn: RARE_COLOR }),
    grade({}, { source: "(module" }),
  ]);
  expect(fast).toMatchObject({
    verdict: "proven",
    reward: expect.closeTo(2 ** fast.score, 9),
    feedback: expect.stringContaining("proven"),
  });
  expect(fast.reward).toBeGreaterThan(1);
  expect(screenedFast).toMatchObject({ verdict: "screened", reward: 1 });
  expect(slow.reward).toBeGreaterThan(0);
  expect(screenedSlow.reward).toBe(slow.reward);
  expect(wrong).toMatchObject({
    verdict: "wrong",
    reward: 0,
    feedback: expect.stringContaining('"#badbed"'),
  });
  expect(rejected).toMatchObject({ verdict: "rejected", reward: 0 });

  expect(events[0]).toMatchObject({ stage: "screened", grade: { score: fast.score } });
  expect(events.at(-1)).toEqual({ stage: "proving", done: 2 ** 24, total: 2 ** 24 });
});

test("an abort stops one grade, and the pool goes on", async () => {
  const { source } = await library.taskPrompt("sinf", { language: "wat" });
  const controller = new AbortController();
  const onProgress = ({ stage, done }) =>
    stage === "proving" && done > 0 && controller.abort(new Error("enough"));
  await expect(
    pool.grade({ task: "sinf", language: "wat", source, signal: controller.signal, onProgress }),
  ).rejects.toThrow("enough");
  expect(await grade({})).toMatchObject({ verdict: "proven" });
});

test("closing a pool rejects what is under way and what comes after", async () => {
  const own = await library.createPool();
  const request = { task: "color-hex", language: "wat", source: colorHexWat() };
  const underWay = expect(own.grade(request)).rejects.toThrow(/closed/);
  await own.close();
  await underWay;
  await expect(own.grade(request)).rejects.toThrow(/closed/);
});

test.each([[{ task: "nothing" }], [{ language: "fortran" }], [{ source: 5 }], [{ task: undefined }]])(
  "%j is a UsageError",
  async (change) => {
    await expect(grade({}, change)).rejects.toBeInstanceOf(library.UsageError);
  },
);

test("a prompt has the task's rules and no commands", async () => {
  const { text } = await library.taskPrompt(library.listTasks()[0].task);
  expect(text).toMatch(/## Specification.*## Signature.*## Limits.*## Cost/s);
  expect(text).not.toContain("jbench try");
});

test("the manual's example runs, and ends by itself", async () => {
  const { stdout } = await promisify(execFile)(process.execPath, [packageFile("examples/grade.mjs")]);
  expect(stdout).toMatch(/^provisional: -0\.\d+\n.*\nproven: .*\nreward: 0\.\d+\n$/);
});
