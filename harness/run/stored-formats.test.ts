import { expect, it } from "vitest";
import { packageFile } from "../../base/package.js";
import { readMatrix } from "../matrix/plan.js";
import { readStoredModule, readStoredSource } from "./folder.js";
import { readLedger } from "./ledger.js";
import { readRun } from "./read-run.js";
import { readTranscript } from "./read-transcript.js";
import { commandOf } from "./settings.js";
import { hashTranscript } from "./transcript.js";

// Both fixtures are made up, and belong to no real task. They stand for what users have stored: never rewrite them.
const RUN = packageFile("harness/run/fixtures/schema-1");
const MATRIX = packageFile("harness/matrix/fixtures/schema-1");

it("reads a run of schema 1, with every type of row", async () => {
  const run = readRun(RUN);
  expect(new Set(readLedger(RUN).rows.map(({ type }) => type)).size).toBe(17);
  expect(run).toMatchObject({
    complete: true,
    invalid: [{ cause: "dead-stream" }],
    points: [{ submission: 1, seconds: 10, score: 1, cost: 25, tokens: 100, costUsd: 0.5 }],
    submissions: [{ verdict: "proven" }, { verdict: "wrong" }, { verdict: "rejected" }],
    duration: { seconds: 30, activeSeconds: 25 },
    transcript: await hashTranscript(RUN),
  });
  expect(Buffer.from(readStoredSource(RUN, run.submissions[0]).bytes).toString()).toBe(";; made-up 1\n");
  expect(readStoredModule(RUN, run.points[0].moduleSha256).toString()).toBe("1 1");
  expect(commandOf(run.config)).toBe(
    "jbench run made-up@1 --agent command --command ./agent --model made-up --scripted --lang wat --max-time 60",
  );
});

it("reads a plan of schema 1, with its stated reasons", () => {
  expect(readMatrix(MATRIX)).toMatchObject({
    sha256: readRun(RUN).config.matrix?.planSha256,
    plan: { headline: { metric: "mean-score", activeSeconds: 60 }, reportSeconds: [30, 60] },
    entries: [
      { repeat: 1, folders: [], reason: null, skipped: false },
      { repeat: 2, folders: [], reason: "Out of credit.", skipped: true },
    ],
  });
});

it("reads the messages of a run against a mock, and the raw output of one from before there were any", () => {
  const run = readRun(packageFile("harness/run/fixtures/with-messages"));
  expect([...readTranscript(run)].map(({ kind }) => kind).join(" ")).toBe(
    "prompt reasoning message command output message note message note",
  );
  expect(commandOf(run.config)).toContain("--max-turns 9");
  expect([...readTranscript(readRun(RUN))]).toContainEqual(
    expect.objectContaining({ kind: "output", text: "made up\n", seconds: null }),
  );
});
