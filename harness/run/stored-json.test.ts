import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jbench, temporaryFolder } from "../../testing/cli.js";
import { identityOf } from "../../testing/made-up-results.js";
import { makeRun } from "../../testing/make-run.js";

const SPECIAL = {
  pipe: (path) => execFileSync("mkfifo", [path]),
  device: (path) => symlinkSync("/dev/null", path),
  "huge file": (path) => {
    writeFileSync(path, "");
    truncateSync(path, 2 ** 30);
  },
};

test.each([
  ["resume", "pipe", "events.jsonl"],
  ["resume", "pipe", "transcript.log"],
  ["promote", "device", "seal.json"],
  ["promote", "huge file", "events.jsonl"],
])("%s refuses a run with a %s as %s, and names it", async (command, kind, file) => {
  const run = makeRun(temporaryFolder(), { task: identityOf("color-hex@1"), complete: false });
  rmSync(join(run, file));
  SPECIAL[kind](join(run, file));
  const { status, stderr } = await jbench([command, run]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(`${file}: .*Restore it`)]);
});
