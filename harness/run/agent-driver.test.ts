import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { temporaryFolder } from "../../testing/cli.js";
import { forgeRun } from "../../testing/make-run.js";
import { RunRig, shell } from "../../testing/run-rig.js";
import { parseDuration } from "./duration.js";
import { readLedger } from "./ledger.js";
import { readRun } from "./read-run.js";
import { resumeRun } from "./run.js";
import { DEFAULT_SETTINGS } from "./settings.js";

const rig = new RunRig();
afterAll(() => rig.grader.close());

const { emit } = shell;
const session = { type: "session", id: "talk" };
const finished = { type: "end", ending: { kind: "finished" } };
const call = (costUsd) => ({
  type: "call",
  id: "1",
  tokens: { input: 90, cacheRead: 0, cacheWrite: 0, output: 10 },
  costUsd,
});
const streaming = (lines, settings = {}, options = {}) =>
  rig.run(lines, { agent: "streaming", ...settings }, options);
const kinds = (run) => run.disclosures.map(({ kind }) => kind);
const turns = (run) => readLedger(run.folder).rows.filter(({ type }) => type === "turn-started");

/** Starts a run, and interrupts it at the first row of a type. */
async function interrupted(lines, type, settings = {}) {
  const folder = join(temporaryFolder(), "run");
  const stop = new AbortController();
  const onRow = (row) => row.type === type && stop.abort();
  await expect(streaming(lines, { folder, ...settings }, { signal: stop.signal, onRow })).rejects.toThrow(
    /aborted/,
  );
  return folder;
}

describe("budgets", () => {
  it("keeps the same conversation going until the cost is reached", async () => {
    const lines = ['echo "$SESSION:$PROMPT" >> turns', emit(session, call(0.4), finished)];
    const run = await streaming(lines, { keepGoing: true, maxCostUsd: 1 });
    const { prompt, continuePrompt } = DEFAULT_SETTINGS;
    expect(readFileSync(join(run.folder, "workspace", "turns"), "utf8")).toBe(
      `:${prompt}\n${`talk:${continuePrompt}\n`.repeat(2)}`,
    );
    expect(run).toMatchObject({ valid: true, endReason: "max-cost" });
    expect(run.usage.at(-1)).toMatchObject({
      tokens: { input: 270, output: 30 },
      costUsd: expect.closeTo(1.2),
    });
  });

  it("does not keep going under a limit on a cost that is unknown", async () => {
    const run = await streaming([emit(session, call(undefined), finished)], {
      keepGoing: true,
      maxCostUsd: 1,
    });
    expect(turns(run)).toHaveLength(1);
    expect(run.usage.at(-1)).toMatchObject({ costUsd: null, costSource: "unknown" });
    expect(kinds(run)).toContain("unknown-cost");
  });

  it.each([
    ["max-time", { maxSeconds: 0.5 }],
    ["max-idle", { maxIdleSeconds: 0.5 }],
  ])("ends a run at %s and leaves it valid", async (endReason, settings) => {
    const run = await streaming(["sleep 1000"], settings);
    expect(run).toMatchObject({ complete: true, valid: true, endReason });
    expect(run.duration.seconds).toBeGreaterThanOrEqual(0.5);
    expect(kinds(run)).toEqual(expect.arrayContaining(["budget", "budget-reached"]));
  });

  it.each([
    ["the model's reply", []],
    ["the command `make`", [{ type: "said", said: { kind: "command", text: "make", call: "1" } }]],
  ])("says that a run which ended idle was waiting for %s", async (what, events) => {
    const run = await streaming([emit(session, ...events), "sleep 1000"], { maxIdleSeconds: 3 });
    expect(run.disclosures).toContainEqual({ kind: "idle", detail: expect.stringContaining(what) });
  });

  it("reads times as people write them", () => {
    expect(["90", "1.5s", "15m", "1h30m", "2h 5min"].map(parseDuration)).toEqual([90, 1.5, 900, 5400, 7500]);
    for (const text of ["", "0", "-1", "5ms", "h", "1h30", "soon"])
      expect(parseDuration(text)).toBeUndefined();
  });
});

describe("rate limits", () => {
  it("are waited out, recorded, and taken out of the active time", async () => {
    const limited = { type: "end", ending: { kind: "rate-limited", detail: "429", retryAfterSeconds: 1 } };
    const run = await streaming([
      `if [ -z "$SESSION" ]; then ${emit(session, limited)}; exit 1; fi`,
      shell.drop({ padding: 3 }),
      emit(finished),
    ]);
    expect(run.valid).toBe(true);
    expect(run.points[0].seconds - run.points[0].activeSeconds).toBeGreaterThan(0.99);
    expect(kinds(run)).toContain("waits");
  });

  it("that the agent sleeps through stop the active clock only until it submits", async () => {
    const run = await streaming([
      emit({ type: "wait", seconds: 9999, reason: "overloaded" }),
      shell.waitFor("grep -q wait-started ../events.jsonl"),
      shell.drop({ padding: 3 }),
      shell.waitFor("grep -q submitted ../events.jsonl"),
      emit(finished),
    ]);
    const rows = readLedger(run.folder).rows.filter(({ type }) => /^wait|submitted/.test(type));
    expect(rows.map(({ type }) => type)).toEqual(["wait-started", "wait-ended", "submitted"]);
    expect(rows[1].seconds).toBeGreaterThan(rows[1].activeSeconds);
  });
});

describe("validity", () => {
  it.each([
    ["dead-stream", [emit(session)], /exited with code 0 before/],
    [
      "truncated",
      [emit({ type: "end", ending: { kind: "failed", cause: "truncated", detail: "cut" } })],
      /cut/,
    ],
    ["wrong-model", [emit({ type: "served", model: "small" }), "sleep 1000"], /was large, but small/],
    [
      "wrong-effort",
      [emit({ type: "served", model: "large", effort: "low" }, finished)],
      /was high, but low/,
    ],
  ])("ends with %s as the cause", async (cause, lines, detail) => {
    const run = await streaming(lines, { model: "large", effort: "high", keepGoing: true });
    expect(run).toMatchObject({ complete: true, valid: false, endReason: "failed" });
    expect(run.invalid).toEqual([{ cause, detail: expect.stringMatching(detail) }]);
  });
});

describe("a resume", () => {
  const firstTurn = `if [ ! -e began ]; then touch began; ${emit(session, call(0.4))}; sleep 1000; fi`;

  it("takes up the conversation and keeps what was spent", async () => {
    const folder = await interrupted(
      [firstTurn, `[ "$SESSION" = talk ] && ${emit(call(0.1), finished)}`],
      "usage",
    );
    expect(readRun(folder)).toMatchObject({ complete: false, usage: [{ costUsd: 0.4 }] });
    const run = await resumeRun(folder, rig.options());
    expect(run).toMatchObject({ complete: true, valid: true, usage: [{ costUsd: 0.4 }, { costUsd: 0.5 }] });
    expect(kinds(run)).toContain("resumed");
    expect((await resumeRun(folder, rig.options())).head).toBe(run.head);
  });

  it("starts a new conversation if the old one is gone, and says so", async () => {
    const folder = await interrupted([firstTurn, `[ -z "$SESSION" ] && ${emit(finished)}`], "usage");
    const run = await resumeRun(folder, rig.options());
    expect(turns(run).map(({ prompt }) => prompt)).toEqual(["prompt", "continuePrompt", "prompt"]);
    expect(run.valid).toBe(true);
    expect(kinds(run)).toContain("new-conversation");
  });

  it("voids a run that was killed just as the wrong model answered", async () => {
    const folder = await interrupted([emit({ type: "served", model: "small" }), "sleep 1000"], "served", {
      model: "large",
    });
    forgeRun(folder, (rows) => rows.splice(rows.findIndex(({ type }) => type === "served") + 1));
    expect(readRun(folder).valid).toBe(true);
    const run = await resumeRun(folder, rig.options());
    expect(run.invalid).toMatchObject([{ cause: "wrong-model" }]);
    expect(turns(run)).toHaveLength(1);
  });

  it("does not start an agent that had finished", async () => {
    const folder = await interrupted([emit(finished)], "turn-ended");
    expect(turns(await resumeRun(folder, rig.options()))).toHaveLength(1);
  });

  it("can settle a run without its agent", async () => {
    const folder = await interrupted([shell.drop({ padding: 3 }), "sleep 1000"], "submitted", {
      keepGoing: true,
    });
    const run = await resumeRun(folder, { ...rig.options(), finish: AbortSignal.abort() });
    expect(run).toMatchObject({ complete: true, endReason: "stopped", points: [{ submission: 1 }] });
    expect(turns(run)).toHaveLength(1);
  });
});
