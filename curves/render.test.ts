import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { jbench, jbenchJson, temporaryFolder } from "../testing/cli.js";
import { folderOfRuns, identityOf, runWith } from "../testing/made-up-results.js";
import { AXES, fitScale, ticksOf } from "./axis.js";
import { scoreAt } from "./curve.js";
import { placesOf } from "./palette.js";
import { drawRuns, FORMATS, readCurves } from "./render.js";
import { meanPanelsOf, panelsOf, stepsOf } from "./series.js";

const paid = {
  submissions: [
    { seconds: 10, score: 0.2, tokens: 1000, costUsd: 0.5 },
    { seconds: 20, score: 0.9, verdict: "wrong", tokens: 2000, costUsd: 1 },
    { seconds: 30, score: 0.1, tokens: 3000, costUsd: 1.5 },
    { seconds: 90, activeSeconds: 40, score: 0.5, tokens: 4000, costUsd: 2 },
  ],
};

test("--json lists the proven improvements, in order", async () => {
  const moduleSha256 = expect.stringMatching(/^[0-9a-f]{64}$/);
  expect(await jbenchJson(["curve", folderOfRuns({ paid })])).toMatchObject({
    status: 0,
    runs: [
      {
        task: "int-print",
        valid: true,
        best: 0.5,
        points: [
          { seconds: 10, score: 0.2, moduleSha256 },
          { seconds: 90, activeSeconds: 40, score: 0.5, moduleSha256, tokens: 4000, costUsd: 2 },
        ],
      },
    ],
  });
});

test("the terminal shows a rising curve on each axis", () => {
  const folder = folderOfRuns({ paid });
  const lines = drawRuns([folder]).split("\n");
  const rises = lines.filter((line) => line.includes("┏")).map((line) => line.indexOf("┏"));
  expect(rises).toHaveLength(2);
  expect(rises[0]).toBeGreaterThan(rises[1]);
  expect(lines.at(-2)).toContain("+0.5000  basic · test-model: 1 run");
  expect(drawRuns([folder])).toContain("40 s");
  expect(drawRuns([folder], { x: "wall" })).toContain("1 min");
  expect(drawRuns([folder], { x: "tokens" })).toContain("4K");
  expect(drawRuns([folder], { x: "dollars", log: true })).toMatch(/logarithmic[\s\S]*\$0.50 +\$1 +\$2/);
});

test("an unknown cost is refused as an axis, and never drawn as $0", () => {
  const folder = folderOfRuns({ paid, free: runWith([0.1]) });
  expect(() => drawRuns([folder], { x: "dollars" })).toThrow("The run free has no record of its cost");
});

test("a point whose cost was reported only later counts from that report", () => {
  const submissions = [
    { seconds: 10, score: 0.2, tokens: 1000 },
    { seconds: 20, score: 0.1, tokens: 2000, costUsd: 3 },
  ];
  expect(readCurves([folderOfRuns({ late: { submissions } })])[0].points).toMatchObject([
    { tokens: 1000, costUsd: 3 },
  ]);
});

test.each([false, true])("runs without a point or without time can be drawn (log: %s)", async (log) => {
  const folder = folderOfRuns({ idle: {}, below: runWith([-0.5], "other", { start: { score: -2 } }) });
  expect(drawRuns([folder], { log })).not.toMatch(/NaN|undefined/);
  expect(await FORMATS.svg(readCurves([folder]), { log })).not.toMatch(/NaN|undefined/);
});

test("repeats give a mean with its interval, and other lanes and versions stay apart", () => {
  const curves = readCurves([
    folderOfRuns({
      a: runWith([0.1, 0.9]),
      b: runWith([0.2]),
      c: runWith([0.3, 0.4]),
      script: runWith([5], "made-up", { config: { author: "scripted" } }),
      newer: runWith([7], "made-up", { task: { name: "expf", version: 2 } }),
    }),
  ]);
  const [newer, older] = panelsOf(curves, { axis: AXES.time, log: false }, placesOf(curves));
  expect([newer.title, older.title]).toEqual(["expf@2", "expf@1"]);
  expect(older.series.map((series) => series.label)).toEqual([
    "basic · made-up",
    "basic · made-up (scripted)",
  ]);
  const near = (value) => expect.closeTo(value);
  expect(stepsOf(older.series[0], older.scale, 3)).toMatchObject([
    { x: 0, mean: 0, interval: { low: 0, high: 0 } },
    { x: 60, mean: near(0.2), interval: { low: near(0.2 - 0.248), high: near(0.2 + 0.248) } },
    { x: 120, mean: near(0.5) },
    { x: 180, mean: near(0.5) },
  ]);
});

const sinf = { task: identityOf("sinf@1") };

test("--mean weighs each task the same, on any axis, and fills in nothing", async () => {
  const priced = (score, model, more) =>
    runWith([], model, { ...more, submissions: [{ seconds: 60, score, tokens: 1000, costUsd: score }] });
  const folder = folderOfRuns({
    a1: priced(1, "a"),
    a2: priced(3, "a"),
    a3: priced(6, "a", sinf),
    lacking: priced(9, "b"),
  });
  const { stdout } = await jbench([
    "curve",
    folder,
    "--mean",
    "--x",
    "dollars",
    "--csv",
    "--name",
    "a=Model A",
  ]);
  const rows = stdout
    .trim()
    .split("\r\n")
    .map((line) => line.split(","));
  expect(rows.map((row) => row[1])).toEqual(["name", ...Array(4).fill("Model A")]);
  expect(rows.map((row) => row[9])).toEqual(["mean", "0", "0.25", "1", "4"]);
  expect(drawRuns([folder], { mean: true })).toContain(
    "Not drawn, for lack of a run on every task: basic · b.",
  );
});

test("a mean is only a lower bound from where a run was cut short", () => {
  const cut = runWith([0.1], "a", { endReason: "max-cost" });
  const curves = readCurves([folderOfRuns({ cut, whole: runWith([0.1, 0.2, 0.3], "a") })]);
  const [{ series, scale }] = meanPanelsOf(curves, { axis: AXES.time, log: false }, placesOf(curves));
  expect(stepsOf(series[0], scale, 4).map(({ x, isKnown }) => [x, isKnown])).toEqual([
    [0, true],
    [60, true],
    [120, true],
    [180, false],
    [240, false],
  ]);
});

test("a logarithmic axis has two ticks however narrow its range, and room after a gain on the last call", async () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1e9 }), (tokens) => {
      const scale = fitScale(AXES.tokens, true, [tokens, tokens * 1.01]);
      expect(ticksOf(scale, 4).length).toBeGreaterThan(1);
      expect(scale.max).toBeGreaterThan(tokens * 1.01);
    }),
  );
  for (let tokens = 120_000; tokens < 120_020; tokens++) {
    const curve = { startScore: 0, points: [{ tokens, score: 1 }], total: { tokens } };
    const scale = fitScale(AXES.tokens, true, [tokens]);
    expect(stepsOf({ curves: [curve], byTask: [[curve]] }, scale, 300).at(-1).mean).toBe(1);
  }
  const late = folderOfRuns({ late: { submissions: [{ seconds: 9, score: 1, tokens: 120_000 }] } });
  expect(drawRuns([late], { x: "tokens", log: true })).toMatch(/┏[\s\S]*100K +200K/);
});

test("a model keeps its colour in every panel and on every axis, and long names are never cut", async () => {
  const [first, second] = ["01", "02"].map((end) => `${"made-up-long-name-".repeat(6)}${end}`);
  const curves = readCurves([
    folderOfRuns({
      a: runWith([9], first),
      b: runWith([1], second),
      c: runWith([1], first, sinf),
      d: runWith([2], second, sinf),
    }),
  ]);
  for (const options of [{}, { x: "wall", size: { width: 317 } }, { mean: true }]) {
    const entries = [...(await FORMATS.svg(curves, options)).matchAll(/h28" stroke="(#\w+)".*?<\/text>/gs)];
    const colours = entries.map(([entry, colour]) => `${entry.replace(/^[^>]*>|<[^>]*>/g, "")} ${colour}`);
    expect(new Set(colours)).toEqual(new Set([`basic · ${first} #0072b2`, `basic · ${second} #d55e00`]));
  }
});

test("--size gives the whole figure's size, or says what it needs", async () => {
  const [folder, file] = [folderOfRuns({ paid }), join(temporaryFolder(), "curve.svg")];
  await jbench(["curve", folder, "--out", file, "--size", "3.5x3in"]);
  expect(readFileSync(file, "utf8")).toMatch(/^<svg [^>]*width="336" height="288"/);
  await expect(FORMATS.svg(readCurves([folder]), { size: { width: 336, height: 90 } })).rejects.toThrow(
    /Give --size a height of at least \d+/,
  );
  expect((await jbench(["curve", folder, "--out", file, "--size", "wide"])).status).toBe(2);
  expect((await jbench(["curve", folder, "--out", file, "--size", "3.3"])).stderr).toContain(
    "3.3in or 3.3cm",
  );
  const two = readCurves([folderOfRuns({ paid, other: runWith([1]) })]);
  await expect(FORMATS.svg(two, { size: { width: 336, height: 300 } })).rejects.toThrow("or add --mean");
});

test("a coarse drawing never shows a score early, and ends at the best", () => {
  const times = fc.uniqueArray(fc.double({ min: 0.001, max: 1e5, noNaN: true }), { minLength: 1 });
  fc.assert(
    fc.property(times, fc.boolean(), fc.integer({ min: 1, max: 300 }), (seconds, log, resolution) => {
      const points = seconds
        .sort((a, b) => a - b)
        .map((activeSeconds, i) => ({ activeSeconds, score: i + 1 }));
      const curve = { startScore: 0, points, total: points.at(-1) };
      const steps = stepsOf(
        { curves: [curve], byTask: [[curve]] },
        fitScale(AXES.time, log, seconds),
        resolution,
      );
      for (const { x, mean } of steps) expect(mean).toBe(scoreAt(curve, x));
      expect(steps.at(-1).mean).toBe(points.length);
    }),
  );
});

test("a run that is given twice, or copied, counts once", () => {
  const folder = folderOfRuns({ a: runWith([0.1]) });
  cpSync(join(folder, "a"), join(folder, "copy"), { recursive: true });
  expect(readCurves([folder, join(folder, "a")])).toHaveLength(1);
});

test("formulas stay text in CSV, and negative scores stay numbers", async () => {
  const hostile = { settings: { agent: "@SUM(1)", effort: "x;=2\n-3" }, start: { score: -1 } };
  const csv = await FORMATS.csv(
    readCurves([folderOfRuns({ a: runWith([0.5], ' =HYPERLINK("x"),y', hostile) })]),
  );
  const lines = csv.split("\r\n");
  expect(lines).toHaveLength(5);
  expect(lines[1]).toContain(`,'@SUM(1),"' =HYPERLINK(""x""),y","x;'=2\\u{a}-3",headline,start,0,0,,,-1,`);
});

test.each(["curve", "compare"])("escape codes stay text in the output of %s", async (command) => {
  const codes = "\x1b]0;title\x07\x1b[2J\x9b31m\r\u202e";
  const events = [{ type: "invalid", cause: "dead-stream", detail: codes }];
  const folder = folderOfRuns({
    a: runWith([0.1], codes, { settings: { prompt: codes } }),
    b: runWith([0.2], "other"),
    c: runWith([0.3], "other", { events, task: { name: codes } }),
  });
  const { status, stdout } = await jbench([command, folder]);
  expect(status).toBe(0);
  expect(stdout).toContain("\\u{1b}[2J");
  expect(stdout.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
});

test("--out writes a PNG in which the text is drawn", async () => {
  const [folder, file] = [folderOfRuns({ paid }), join(temporaryFolder(), "new folder", "curve.PNG")];
  expect((await jbench(["curve", folder, "--out", file, "--title", "One"])).status).toBe(0);
  const png = readFileSync(file);
  expect(png.toString("latin1", 1, 4)).toBe("PNG");
  expect(png.readUInt32BE(16)).toBe(2424);
  const pixelsPerInch = png.readUInt32BE(png.indexOf("pHYs") + 4) * 0.0254;
  expect(pixelsPerInch).toBeCloseTo(3 * 96, 1);
  expect(png.equals(await FORMATS.png(readCurves([folder]), { title: "Two" }))).toBe(false);
});

test("bad input names its fix", async () => {
  expect(() => readCurves([join(temporaryFolder(), "none")])).toThrow(
    "does not exist. Give the folder of a run.",
  );
  expect(() => readCurves([temporaryFolder()])).toThrow("holds no run");
  expect(await jbench(["curve", folderOfRuns({ paid }), "--out", "curve.pdf"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("End it in .svg, .png, .csv or .json."),
  });
});
