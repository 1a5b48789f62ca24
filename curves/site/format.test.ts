// Each fixture is a site without its pages, which every later jbench must still audit. Only the newest format's may be
// made again, and only while no such site is public: JBENCH_REWRITE_FIXTURES=1 npx vitest run curves/site/format

import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { prettyJson } from "../../base/files.js";
import { packageFile } from "../../base/package.js";
import { Grader } from "../../harness/grading/grader.js";
import { stateReason } from "../../harness/matrix/plan.js";
import { readRun } from "../../harness/run/read-run.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { givenOf } from "../../tasks/machinery/task.js";
import { temporaryFolder } from "../../testing/cli.js";
import { gradedRun } from "../../testing/graded-run.js";
import { matrixOf } from "../../testing/made-up-results.js";
import { audit } from "../audit/audit.js";
import { readManifest, SITE_FORMAT } from "./manifest.js";
import { publish } from "./publish.js";

const fixture = (name) => packageFile("curves/site/fixtures", name);
const FIXTURE = fixture(`site-${SITE_FORMAT}`);
const grader = new Grader();

beforeAll(async () => {
  if (!process.env.JBENCH_REWRITE_FIXTURES) return;
  const site = temporaryFolder();
  const runs = matrixOf({ scripted: await gradedRun(grader, [{ padding: 0 }]), never: null });
  stateReason(runs, "never", "It was never meant to run.");
  await publish([runs], site, { title: "A scripted fixture", names: { replay: "A script" } });
  const { manifest } = readManifest(site);
  const files = Object.fromEntries(
    Object.entries(manifest.files).filter(([file]) => file.startsWith("data/")),
  );
  rmSync(FIXTURE, { recursive: true, force: true });
  cpSync(join(site, "data"), join(FIXTURE, "data"), { recursive: true });
  writeFileSync(
    join(FIXTURE, "manifest.json"),
    prettyJson({ ...manifest, madeWith: { jbench: "0.0.0" }, files }),
  );
});
afterAll(() => grader.close());

test.each([1, 2])(
  "a site of format %i is audited, with a note that another jbench made its pages",
  async (format) => {
    expect(await audit(fixture(`site-${format}`), grader)).toMatchObject({
      failures: [],
      checked: { runs: 1, proofs: 1 },
      notes: [expect.stringContaining("Pages not rebuilt: the site was made by jbench 0.0.0")],
    });
  },
);

test.each([1, 2])("a site of format %i can be published again, over itself", async (format) => {
  const site = temporaryFolder();
  cpSync(fixture(`site-${format}`), site, { recursive: true });
  expect(await publish([site], site)).toMatchObject({ runs: 1, missingRuns: 1 });
  expect(readManifest(site).manifest).toMatchObject({ schema: SITE_FORMAT, title: "A scripted fixture" });
  expect(await audit(site, grader, { mode: "quick" })).toMatchObject({ failures: [], notes: [] });
});

// Made by jbench 0.1.0. A limit on cost ended one run, and the other is invalid, on a task that nobody else ran.
test("the tables of a site of format 1 are held to the rules of their day", async () => {
  expect(await audit(fixture("site-1-earlier-rules"), grader, { mode: "quick" })).toMatchObject({
    failures: [],
    checked: { runs: 2 },
  });
});

test("a newer format is refused, by audit and as a site to replace", async () => {
  const site = temporaryFolder();
  cpSync(FIXTURE, site, { recursive: true });
  const path = join(site, "manifest.json");
  writeFileSync(path, readFileSync(path, "utf8").replace(/"schema": \d/, '"schema": 99'));
  await expect(audit(site, grader)).rejects.toThrow(
    "has schema 99, and this jbench reads up to 2. Upgrade jbench.",
  );
  await expect(publish([FIXTURE], site)).rejects.toThrow("Upgrade jbench.");
});

// Made by jbench 0.1.0, and kept without its pages. Each run holds a task that 0.1.0 froze and certified.
const CUSTOM_TASKS = packageFile("curves/site/fixtures/site-1-custom-tasks");

test("runs of custom tasks of both kinds are audited, with every score as it was", async () => {
  expect(await audit(CUSTOM_TASKS, grader)).toMatchObject({
    failures: [],
    checked: { runs: 2, sources: 4, verdicts: 4, proofs: 1 },
    notes: [expect.stringContaining("Pages not rebuilt: the site was made by jbench 0.1.0")],
  });
});

test.each(["number", "string"])(
  "a certified %s task of 0.1.0 keeps its digest, and proves its given",
  async (kind) => {
    const { config } = readRun(join(CUSTOM_TASKS, "data/runs", kind));
    const folder = temporaryFolder();
    cpSync(join(CUSTOM_TASKS, "data/runs", kind, "task"), folder, { recursive: true });
    const task = loadTask(folder);
    expect(await grader.grade(task, givenOf(task).source)).toMatchObject({
      verdict: "proven",
      taskDigest: config.task.digest,
      cost: config.task.givenCost,
      score: 0,
    });
  },
);
