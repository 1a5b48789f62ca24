import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { assembleWat } from "../../compilers/wat/compile.js";
import { Grader } from "../../harness/grading/grader.js";
import { temporaryFolder } from "../../testing/cli.js";
import { gradedRun } from "../../testing/graded-run.js";
import { makeRun } from "../../testing/make-run.js";
import { audit } from "../audit/audit.js";
import { readManifest } from "./manifest.js";
import { publish } from "./publish.js";

const grader = new Grader({ blocking: true });
afterAll(() => grader.close());

async function runWith(change = {}) {
  const made = await gradedRun(grader, [{ padding: 0 }]);
  return makeRun(join(temporaryFolder(), "run"), {
    ...made,
    submissions: [{ ...made.submissions[0], ...change }],
  });
}

test("a record's timing names the machine, passes an audit, and outlasts publishing again", async () => {
  const site = temporaryFolder();
  await publish([await runWith()], site, { time: true });
  const { timings, files } = readManifest(site).manifest;
  expect(timings).toMatchObject([
    {
      machine: expect.stringContaining(process.arch),
      measured: expect.arrayContaining([expect.objectContaining({ engine: "v8" })]),
    },
  ]);
  const page = Object.keys(files).find((file) => /^tasks\/.*\.html$/.test(file));
  expect(readFileSync(join(site, page), "utf8")).toContain(`${process.arch}, Node`);
  expect(await audit(site, grader, { mode: "quick" })).toMatchObject({
    failures: [],
    notes: [expect.stringContaining("timings")],
  });
  await publish([site], site);
  expect(readManifest(site).manifest.timings).toEqual(timings);
});

test("a record that never ends is not run", async () => {
  const module = await assembleWat(
    '(module (func (export "run") (param i32 i32) (result i32) (loop (br 0)) (i32.const 0)))',
  );
  await expect(publish([await runWith({ module })], temporaryFolder(), { time: true })).rejects.toThrow(
    /cannot be timed/,
  );
});
