// The fixture is a site of format 1 without its pages, which every later jbench must still audit.
// Only while no such site is public may it be made again: JBENCH_REWRITE_FIXTURES=1 npx vitest run curves/site/format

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
import { readManifest } from "./manifest.js";
import { publish } from "./publish.js";

const FIXTURE = packageFile("curves/site/fixtures/site-1");
const grader = new Grader();

beforeAll(async () => {
  if (!process.env.JBENCH_REWRITE_FIXTURES) return;
  const site = temporaryFolder();
  const runs = matrixOf({ scripted: await gradedRun(grader, [{ padding: 0 }]), never: null });
  stateReason(runs, "never", "It was never meant to run.");
  await publish([runs], site, { title: "A scripted fixture" });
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

test("a site of format 1 is audited, and says that another jbench made its pages", async () => {
  expect(await audit(FIXTURE, grader)).toMatchObject({
    failures: [],
    checked: { runs: 1, proofs: 1 },
    notes: [expect.stringContaining("Pages not rebuilt: the site was made by jbench 0.0.0")],
  });
});

test("it can be published again", async () => {
  expect(await publish([FIXTURE], temporaryFolder())).toMatchObject({ runs: 1, missingRuns: 1 });
});

test("a newer format is refused, by audit and as a site to replace", async () => {
  const site = temporaryFolder();
  cpSync(FIXTURE, site, { recursive: true });
  const path = join(site, "manifest.json");
  writeFileSync(path, readFileSync(path, "utf8").replace('"schema": 1', '"schema": 2'));
  await expect(audit(site, grader)).rejects.toThrow(
    "has schema 2, and this jbench reads schema 1. Upgrade jbench.",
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
