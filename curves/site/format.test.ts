// The fixture is a site of format 1 without its pages, which every later jbench must still audit.
// Only while no such site is public may it be made again: JBENCH_REWRITE_FIXTURES=1 npx vitest run curves/site/format

import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { prettyJson } from "../../base/files.js";
import { packageFile } from "../../base/package.js";
import { Grader } from "../../harness/grading/grader.js";
import { stateReason } from "../../harness/matrix/plan.js";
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
