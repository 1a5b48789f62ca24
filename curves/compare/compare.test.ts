import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { SUITE_1 } from "../../harness/matrix/protocols.js";
import { jbench } from "../../testing/cli.js";
import { folderOfRuns, matrixOf, runWith } from "../../testing/made-up-results.js";
import { curvesOf } from "../contestants.js";
import { findRuns } from "../find-runs.js";
import { compare, questionsFor } from "./compare.js";
import { TABLE_FORMATS } from "./exports.js";
import { comparisonAsText } from "./text.js";

function compared(folder, asked = {}) {
  const results = findRuns([folder], asked.from);
  const comparison = compare(curvesOf(results.runs, asked), questionsFor(results, asked));
  return {
    ...comparison,
    text: comparisonAsText(comparison, (rows) => rows.map((row) => row.join(" | ")).join("\n")),
  };
}

/** One run for each final score. */
function repeats(model, name, finals, version = 1) {
  const task = { name, version, digest: Buffer.from(`${name}${version}`.padEnd(32)).toString("hex") };
  return Object.fromEntries(
    finals.map((score, i) => [`${model}-${name}-${version}-${i}`, runWith([score], model, { task })]),
  );
}

test("the headline is the mean over all headline tasks, beside a row for each", () => {
  const names = SUITE_1.tasks.map((id) => id.split("@")[0]);
  const runs = Object.assign({}, ...names.map((name, i) => repeats("a", name, [i + 1])));
  const { lanes, text } = compared(folderOfRuns(runs));
  expect(lanes[0].suite.rows[0].measures.score).toEqual({ mean: 4.5, interval: null, runs: 8 });
  expect(lanes[0].tasks).toHaveLength(8);
  expect(text).toContain("Headline: mean over 8 tasks");
  expect(text).not.toContain("Warning");
});

test("a missing task is never filled in, and part of the suite is not called the headline", () => {
  const { lanes, text } = compared(
    folderOfRuns({
      ...repeats("a", "expf", [1]),
      ...repeats("a", "sinf", [2]),
      ...repeats("b", "expf", [9]),
    }),
  );
  expect(lanes[0].suite.rows).toMatchObject([
    { model: "a", measures: { score: { mean: 1.5 } } },
    { model: "b", measures: null, missingTasks: ["sinf@1"], against: [] },
  ]);
  expect(text).toContain("This is not the whole headline: nobody ran int-print");
  expect(text).not.toContain("Headline: mean");
});

test("versions of a task are never mixed", () => {
  const { lanes, text } = compared(
    folderOfRuns({
      ...repeats("a", "expf", [9]),
      ...repeats("a", "expf", [1], 2),
      ...repeats("a", "sinf", [2]),
    }),
  );
  expect(lanes[0].tasks.map(({ rows }) => rows[0].measures.score.mean)).toEqual([1, 9, 2]);
  expect(lanes[0].suite.rows[0].measures.score.mean).toBe(1.5);
  expect(text).toContain("in several versions");
});

test("only a gap beyond the spread is a difference, and one run a side claims nothing", () => {
  const { text } = compared(
    folderOfRuns({
      ...repeats("a", "expf", [1, 1.1, 1.2]),
      ...repeats("b", "expf", [0.95, 1.05, 1.15]),
      ...repeats("c", "expf", [0.3, 0.4, 0.5]),
      ...repeats("d", "expf", [0.01]),
    }),
  );
  expect(text).toContain("#1 basic · a | 3 | +1.100 ±0.248");
  expect(text).toContain("#2: not distinguishable from #1 [-0.050 ±0.227]");
  expect(text).toContain("#3: below #1 [-0.700 ±0.227], #2");
  expect(text).toContain("#4 basic · d | 1 | +0.010 | never");
  expect(text).toContain("#4: too few runs to compare with #1");
});

test("other kinds of run stay in lanes of their own, and invalid ones are counted in view", () => {
  const { lanes, uncounted, text } = compared(
    folderOfRuns({
      fair: runWith([0.1]),
      broken: runWith([9], "made-up", {
        events: [{ type: "invalid", cause: "wrong-model", detail: "Another." }],
      }),
      going: runWith([9], "made-up", { complete: false }),
      person: runWith([9], "made-up", { config: { author: "human" } }),
      script: runWith([9], "made-up", { config: { author: "scripted" } }),
      plain: runWith([9], "made-up", { settings: { start: "plain" } }),
      warm: runWith([9], "made-up", { task: { name: "color-hex", headline: false } }),
      own: runWith([9], "made-up", { task: { official: false } }),
    }),
  );
  const names = ["headline", "custom-task", "human", "plain-start", "scripted", "warm-up"];
  expect(lanes.map(({ lane }) => lane)).toEqual(names);
  expect(uncounted.map(({ cause }) => cause)).toEqual(["invalid (wrong-model: Another.)", "unfinished"]);
  expect(text).toContain("#1 basic · made-up | 1 +1 invalid +1 unfinished | +0.100");
});

test("it warns of each setting that differs, but not of two agents' own versions", () => {
  const { lanes } = compared(
    folderOfRuns({
      a: runWith([1], "a", { settings: { maxSeconds: 600, agentOptions: { login: true } } }),
      b: runWith([1], "b", { settings: { prompt: "Try harder." } }),
      c: runWith([1], "c", { settings: { agent: "codex" } }),
    }),
  );
  const settings = lanes[0].differingSettings.map(({ setting }) => setting);
  expect(settings).toEqual(["basic login", "maxSeconds", "prompt"]);
});

test("scores at chosen times, times to chosen scores, and levelling off", () => {
  const folder = folderOfRuns({ rising: runWith([0.1, 0.2, 0.3, 0.6]), level: runWith([0.3, 0.3, 0.305]) });
  const [row] = compared(folder, { at: [120, 9999], reach: [0.3, 0.5] }).lanes[0].tasks[0].rows;
  expect(row.measures).toMatchObject({
    at: [{ score: { mean: expect.closeTo(0.25) } }, { score: { mean: expect.closeTo(0.4525) } }],
    reach: [
      { reachedRuns: 2, seconds: { mean: expect.closeTo(Math.sqrt(180 * 60)) } },
      { reachedRuns: 1, seconds: null },
    ],
    levelledOffRuns: 1,
  });
});

test.each(["max-time", "max-cost", "max-idle", "stopped"])(
  "a run that ended with %s has no later score, and has not levelled off",
  (endReason) => {
    const folder = folderOfRuns({ cut: runWith([0.1], "made-up", { endReason }) });
    const { lanes, text } = compared(folder, { at: [120, 600] });
    expect(lanes[0].tasks[0].rows[0].measures).toMatchObject({
      at: [{ score: { mean: 0.1 } }, { score: null }],
      levelledOffRuns: 0,
    });
    expect(text).toContain("+0.100 | cut short | 1 min 0 s | cut short");
  },
);

test("a run that its time limit ended as planned can have levelled off", () => {
  const folder = folderOfRuns({ whole: runWith([0.1], "made-up", { endReason: "max-time" }) });
  expect(compared(folder, { at: [120] }).lanes[0].tasks[0].rows[0].measures.levelledOffRuns).toBe(1);
});

test("an invalid run on a task or a version that nobody else ran changes no mean", () => {
  const runs = { ...repeats("a", "expf", [1]), ...repeats("a", "sinf", [2]) };
  const events = [{ type: "invalid", cause: "dead-stream", detail: "" }];
  const invalid = (task) => runWith([9], "a", { task, events, endSeconds: 4000 });
  const before = compared(folderOfRuns(runs));
  const after = compared(
    folderOfRuns({
      ...runs,
      lone: invalid({ name: "int-print" }),
      newer: invalid({ name: "expf", version: 2 }),
    }),
  );
  expect(after.lanes[0].suite).toEqual(before.lanes[0].suite);
  expect(after.text).toContain("no run counts on int-print");
});

test("another's runs get a row of their own, and are pooled only on request", () => {
  const own = folderOfRuns({
    ...repeats("a", "expf", [1, 1.1, 1.2]),
    ...repeats("b", "expf", [0.1, 0.2, 0.3]),
  });
  const from = [["Alice", folderOfRuns(repeats("a", "expf", [0]))]];
  const { text } = compared(own, { from });
  expect(text).toContain("#1 basic · a (from the publisher) | 3 | +1.100");
  expect(text).toContain("#3 basic · a (from Alice) | 1 | 0.000");
  expect(text).toContain("which is beyond chance.");
  const pooled = compared(own, { from, pool: true }).text;
  expect(pooled).toContain("#1 basic · a (from Alice and the publisher) | 4 | +0.825");
  expect(pooled).toContain("which could be chance.");
});

test("a run that joins a matrix's row unannounced draws a warning", async () => {
  const [matrix, other] = [matrixOf({ planned: runWith([1]) }), folderOfRuns({ stray: runWith([0]) })];
  expect((await jbench(["compare", matrix, other])).stdout).toContain("are not all of one matrix");
  const { stdout } = await jbench(["compare", matrix, "--from", `Alice=${other}`]);
  expect(stdout).toContain("(from Alice)");
  expect(stdout).not.toContain("are not all of one matrix");
});

test("one sentence says who leads, by how much, and whether that is beyond chance", () => {
  const lead = (runs) => compared(folderOfRuns(runs)).text.split("\n")[1];
  expect(lead({ ...repeats("a", "expf", [1.5]), ...repeats("b", "expf", [0.5]) })).toBe(
    "On expf@1, a (basic) leads b (basic) by 1.000, or 100 % in counted speed, but fewer than 3 runs a task cannot rule out chance.",
  );
  expect(lead({ ...repeats("a", "expf", [1]), ...repeats("b", "expf", [1]) })).toContain("are level.");
  expect(lead(repeats("a", "expf", [1]))).toContain("scores +1.000, and nobody else");
});

test("tokens and dollars stand beside each score, and an unknown cost is never $0", () => {
  const using = (model, score, tokens, costUsd) =>
    runWith([], model, { submissions: [{ seconds: 1, score, tokens, costUsd }] });
  const { text } = compared(
    folderOfRuns({
      a1: using("a", 3, 1000, 1),
      a2: using("a", 3, 3000, 2),
      b: using("b", 2, 9000, 9),
      c1: using("c", 1, 500, 1),
      c2: using("c", 1, 500),
    }),
  );
  expect(text).toContain("#1 basic · a | 2 | +3.000 | 2K | $1.50");
  expect(text).toContain("#3 basic · c | 2 | +1.000 | 500 | unknown");
  expect(text).toContain("#2 basic · b | $9.00 | +2.000 | #1 has a higher mean for no more");
});

test("display names stay distinct, and one that fits no run is refused", () => {
  const folder = folderOfRuns({
    high: runWith([2], "a", { settings: { effort: "high" } }),
    low: runWith([1], "a", { settings: { effort: "low" } }),
  });
  expect(compared(folder, { names: { a: "A" } }).text).toMatch(/#1 A · high .*\n#2 A · low /);
  expect(compared(folder, { names: { a: "A", "a,low": "Lazy" } }).text).toMatch(/#1 A \|.*\n#2 Lazy /);
  expect(() => compared(folder, { names: { b: "B" } })).toThrow("--name b fits no run. Give one of: a.");
});

test("names stay text in CSV, Markdown and LaTeX", async () => {
  const name = String.raw`=a_b|*c* <i>[x](y) $5 & 10% #{~^}\input`;
  const folder = folderOfRuns({ a: runWith([-0.5], "a", { start: { score: -1 } }) });
  const comparison = compared(folder, { names: { a: name } });
  expect(TABLE_FORMATS.csv.write(comparison)).toContain(`headline,expf@1,1,'${name},basic,a,,,1,0,0,-0.5,`);
  const markdown = new MarkdownIt({ html: true });
  expect(markdown.render(TABLE_FORMATS.markdown.write(comparison))).toContain(
    `<td>${markdown.utils.escapeHtml(name)}</td>`,
  );
  expect((await jbench(["compare", folder, "--latex", "--name", `a=${name}`])).stdout).toContain(
    String.raw`1 & =a\_b\textbar{}*c* \textless{}i\textgreater{}[x](y) \$5 \& 10\% \#\{\textasciitilde{}\textasciicircum{}\}\textbackslash{}input & 1 & `,
  );
});

test("a matrix is ranked by the metric that its plan froze", () => {
  const folder = matrixOf({ late: runWith([0.1, 0.9], "late"), early: runWith([0.5], "early") }, 60);
  const { lanes, text } = compared(folder);
  expect(lanes[0].tasks[0].rows.map(({ model }) => model)).toEqual(["early", "late"]);
  expect(text).toContain("Score at 1 min | Final score");
});

test("the command takes times with units, and refuses others", async () => {
  const folder = folderOfRuns({ a: runWith([0.1, 0.4]) });
  const { stdout } = await jbench(["compare", folder, "--at", "90s,1h", "--reach", "0.25"]);
  expect(stdout).toMatch(/At 1 min 30 s +At 1 h +Time to \+0.25.*\n.*\+0.100 +\+0.400 +2.0 min/);
  expect((await jbench(["compare", folder, "--at", "soon"])).status).toBe(2);
});

test("equal scores share a rank, and all who lead are called level", () => {
  const runs = ["a", "b", "c", "d"].map((model) => repeats(model, "expf", [model === "d" ? 0 : 1]));
  const comparison = compared(folderOfRuns(Object.assign({}, ...runs)));
  expect(comparison.text).toContain("a (basic) and 2 others are level.");
  expect(comparison.text.match(/^#\d/gm)).toEqual(["#1", "#1", "#1", "#4"]);
  expect(comparison.text).toContain("#4: too few runs to compare with #1\n");
  expect(TABLE_FORMATS.csv.write(comparison).match(/(?<=expf@1,)\d/g)).toEqual(["1", "1", "1", "4"]);
});

test("the table of models and tasks comes first in each format, and fills nothing in", () => {
  const comparison = compared(
    folderOfRuns({
      ...repeats("b", "expf", [1]),
      ...repeats("b", "int-print", [2]),
      ...repeats("a_", "expf", [9]),
    }),
  );
  const { csv, markdown, latex } = TABLE_FORMATS;
  expect(markdown.write(comparison).match(/^\|.*/gm).slice(0, 4)).toEqual([
    "| Model and agent | Mean | expf@1 | int-print@1 |",
    "| --- | --: | --: | --: |",
    "| basic · b | +1.500 | +1.000 | +2.000 |",
    "| basic · a\\_ | none | +9.000 | none |",
  ]);
  expect(latex.write(comparison).split("\\end{tabular}")[0]).toContain(
    String.raw`a\_ & none & +9.000 & none \\`,
  );
  expect(csv.write(comparison)).toMatch(/^.*,expf@1,int-print@1\r\n.*,1,2\r\n.*,9,\r\n/);
  expect(csv.writeByTask(comparison.lanes[0])).toBe(
    "name,mean,meanLow,meanHigh,expf@1,int-print@1\r\nbasic · b,1.5,,,1,2\r\nbasic · a_,,,,9,\r\n",
  );
});
