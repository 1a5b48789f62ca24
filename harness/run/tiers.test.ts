import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { formatScore } from "../../base/format.js";
import { audit } from "../../curves/audit/audit.js";
import { MOST_CALLS } from "../../tasks/machinery/blocks/verifier.js";
import { certifyTask } from "../../tasks/machinery/certify.js";
import { checkTask } from "../../tasks/machinery/check.js";
import { folderOf } from "../../tasks/machinery/folder.js";
import { freezeTask } from "../../tasks/machinery/freeze.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { scaffoldTask } from "../../tasks/machinery/scaffold.js";
import { jbench, jbenchJson, temporaryFolder } from "../../testing/cli.js";
import { forgeRun } from "../../testing/make-run.js";
import { filesWith, RunRig, shell } from "../../testing/run-rig.js";
import { Grader } from "../grading/grader.js";
import { createPool } from "../grading/grading-pool.js";
import { serve } from "../grading/serve.js";
import { gradeFinalAnswer } from "../harbor/verify.js";
import { leaveNotice } from "../workspace/notices.js";
import { readLedger } from "./ledger.js";
import { promote } from "./promote.js";
import { foldLedger, readRun } from "./read-run.js";
import { readTranscript } from "./read-transcript.js";
import { resumeRun } from "./run.js";

const REAL_BUDGETS = [...MOST_CALLS];
/** The example task's proofs take about 2^20 calls, so 1 starves a tier. It holds for this process only. */
const setBudgets = (...calls) => MOST_CALLS.splice(0, 3, ...calls);
const ENOUGH = 2 ** 29;

const root = temporaryFolder();
const rig = new RunRig();
// A cache would keep the verdicts of one test's budgets for the next.
const grader = new Grader({ threads: 1, cache: null });
const options = () => rig.options({ prove: (...args) => grader.prove(...args) });
const [good, better] = ["good.ts", "better.ts"].map((name) => join(root, name));
let task;
let given;

beforeAll(async () => {
  task = await freezeTask(scaffoldTask(join(root, "ramp"), "block"), rig.grader.compiler);
  given = readFileSync(join(task.folder, "given.ts"), "utf8");
  const once = given.replace("((2 * a + b) / 3)", "(((2 * a + b) * 683) >> 11)");
  writeFileSync(good, once);
  writeFileSync(better, once.replace("((a + 2 * b) / 3)", "(((a + 2 * b) * 683) >> 11)"));
});
afterEach(() => void setBudgets(...REAL_BUDGETS));
afterAll(() => Promise.all([rig.grader.close(), grader.close()]));

const submit = (file, order) => `cp ${file} .draft && mv .draft .jbench/outbox/${1e12 + order}-test.ts`;
const proofsOf = (folder) =>
  readLedger(folder).rows.flatMap((row) => (row.type === "proved" ? [[row.tier, row.result.verdict]] : []));

/** Right, but the first byte seems to depend on every bit of `mask`. */
function widened(mask) {
  const file = join(root, `wide-${mask}.ts`);
  const nothing = `popcnt(load<u32>(block, 1) & ${mask}) + popcnt(~load<u32>(block, 1) & ${mask}) - popcnt<u32>(${mask})`;
  writeFileSync(file, given.replace(/}\s*$/, `  store<u8>(out, load<u8>(out) + ${nothing});\n}\n`));
  return file;
}

test("grade names the tier that could decide a proof, and none if none could", async () => {
  const grade = (file, ...flags) => ["grade", file, "--task", task.folder, ...flags];
  expect(await jbench(grade(widened("0x1fffffff")))).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(
      /undecided: no score\n.*\n.*\nTry it: jbench grade \S+ --task \S+ --tier 2\n/,
    ),
  });
  const hopeless = await jbenchJson(grade(widened("0xffffffff"), "--tier", "2"));
  expect(hopeless).toMatchObject({
    verdict: "undecided",
    tier: 2,
    reason: expect.stringContaining("is 2^31"),
  });
  expect(hopeless).not.toHaveProperty("nextTier");
  expect(await jbench(grade(good, "--tier", "4"))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("from 1 to 3"),
  });
});

test("serve takes a tier", async () => {
  setBudgets(1, 1, ENOUGH);
  const pool = await createPool({ threads: 1, cache: null });
  const lines = [1, 3, 0].map(
    (tier) => `${JSON.stringify({ id: tier, task: task.folder, source: given, tier })}\n`,
  );
  const answers = {};
  await serve(pool, Readable.from(lines, { objectMode: false }), (answer) => {
    answers[answer.id] = answer;
  }).finally(pool.close);
  expect(answers).toMatchObject({
    0: { exitCode: 2, error: expect.stringContaining("from 1 to 3") },
    1: { verdict: "undecided", tier: 1, nextTier: 3, reward: 0, feedback: expect.stringContaining("tier 3") },
    3: { verdict: "proven", reward: 1 },
  });
});

test("certify, check, promote and Harbor's verifier go as high as they must", async () => {
  setBudgets(1, ENOUGH, ENOUGH);
  expect(await certifyTask(task, null, grader.proofContext())).toHaveProperty("certificate");
  for await (const finding of checkTask(folderOf(task), grader, grader.proofContext()))
    expect(finding).not.toMatchObject({ status: "failed" });
  const { promoted } = await promote(grader, good, { task: loadTask(task.folder), out: join(root, "next") });
  expect(promoted?.version).toBe(2);
  const answer = temporaryFolder();
  writeFileSync(join(answer, "solution.ts"), readFileSync(good));
  expect(await gradeFinalAnswer(grader, task, answer, new AbortController().signal)).toMatchObject({
    verdict: "proven",
  });
});

test("a run tells the agent, and after its end takes up only what could lie on the curve, even across a resume", async () => {
  setBudgets(1, ENOUGH, ENOUGH);
  const folder = join(temporaryFolder(), "run");
  const stop = new AbortController();
  const onRow = ({ type }) => type === "ended" && stop.abort(new Error("stopped"));
  const lines = [
    submit(better, 1),
    submit(good, 2),
    shell.waitFor("[ -e .jbench/notices/2.txt ]"),
    "jbench history 2> first.txt; jbench history 2> second.txt",
  ];
  await expect(
    rig.run(lines, { task: task.folder, folder }, { ...options(), onRow, signal: stop.signal }),
  ).rejects.toThrow("stopped");
  const told = (name) => readFileSync(join(folder, "workspace", name), "utf8");
  expect(told("first.txt").match(/is undecided.*\nThe proof needs .*\n.*--tier 2/g)).toHaveLength(2);
  expect(told("second.txt")).toBe("");
  expect(readRun(folder)).toMatchObject({ complete: false, pending: 2, best: 0 });

  const run = await resumeRun(folder, options());
  expect(proofsOf(folder)).toEqual([
    [1, "undecided"],
    [1, "undecided"],
    [2, "proven"],
  ]);
  expect(run).toMatchObject({
    complete: true,
    valid: true,
    points: [{ submission: 1 }],
    bestUndecided: null,
  });
  expect(run.points[0].seconds).toBeLessThan(run.duration.seconds);

  const ledger = readLedger(folder);
  const folded = (rows) => () => foldLedger(folder, { ...ledger, rows });
  expect(folded(ledger.rows.filter(({ tier }) => tier !== 2))).toThrow("not complete here");
  expect(folded(ledger.rows.map((row) => (row.tier === 2 ? { ...row, tier: 1 } : row)))).toThrow("at tier 2");
  expect(await audit(folder, grader)).toMatchObject({ failures: [], notes: [], checked: { proofs: 2 } });
});

test("only the next prompt tells of an undecided proof, and its score stands beside the proven one", async () => {
  setBudgets(1, 1, 1);
  const finish = new AbortController();
  let turns = 0;
  const onRow = ({ type }) => type === "turn-ended" && ++turns === 3 && finish.abort();
  const lines = [
    `printf '%s\\0' "$PROMPT" >> prompts`,
    submit(good, 1),
    shell.waitFor("[ -e .jbench/notices/1.txt ]"),
    shell.emit({ type: "end", ending: { kind: "finished" } }),
  ];
  const chosen = { task: task.folder, agent: "streaming", keepGoing: true, prompt: "Begin." };
  const run = await rig.run(lines, chosen, { ...options(), onRow, finish: finish.signal });
  const prompts = readFileSync(join(run.folder, "workspace/prompts"), "utf8").split("\0").slice(0, -1);
  expect(prompts).toEqual([
    "Begin.",
    expect.stringMatching(/^Begin.\n\nNews of an earlier submission.*\n.*\nNo larger/),
    "Begin.",
  ]);
  expect([...readTranscript(run)].flatMap(({ kind, text }) => (kind === "prompt" ? [text] : []))).toEqual(
    prompts,
  );
  expect(proofsOf(run.folder)).toEqual([[1, "undecided"]]);
  expect(run).toMatchObject({ complete: true, best: 0, bestUndecided: run.submissions[0].undecidedScore });
  expect(run.bestUndecided).toBeGreaterThan(0);

  const shown = formatScore(run.bestUndecided, 3);
  const { stdout } = await jbench(["compare", run.folder]);
  expect(stdout).toContain("If undecided counted");
  expect(stdout).toContain(shown);
  const site = join(temporaryFolder(), "site");
  expect(await jbench(["publish", run.folder, "--out", site])).toMatchObject({ status: 0 });
  expect(filesWith(join(site, "runs"), `${shown} <small>does not count`)).toHaveLength(1);
  expect((await audit(site, grader)).failures).toEqual([]);
  forgeRun(run.folder, (rows) => {
    rows.find(({ type }) => type === "screened").result.score += 1;
  });
  expect((await audit(run.folder, grader)).failures).toEqual([
    expect.stringContaining("undecided with score"),
  ]);
});

test("a notice follows no link out of the workspace", () => {
  const [workspace, outside] = [temporaryFolder(), temporaryFolder()];
  leaveNotice(workspace, 1, "text");
  expect(existsSync(join(workspace, ".jbench/notices/1.txt"))).toBe(true);
  mkdirSync(join(workspace, "other/.jbench"), { recursive: true });
  symlinkSync(outside, join(workspace, "other/.jbench/notices"));
  leaveNotice(join(workspace, "other"), 1, "text");
  expect(readdirSync(outside)).toEqual([]);
});
