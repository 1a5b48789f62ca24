import { expect, onTestFinished, test } from "vitest";
import { canonicalJson, sha256 } from "../base/hash.js";
import { loadTask, officialTasks } from "../tasks/machinery/load.js";
import { drawsOfRepeat, PROTOCOLS, QUICK_1, SUITE_1, SUITE_2 } from "../tasks/machinery/protocols.js";
import { summaryOf } from "../tasks/machinery/summary.js";
import { folderOfRuns, identityOf, runWith } from "../testing/made-up-results.js";
import { compare, questionsFor } from "./compare/compare.js";
import { laneTitle, suiteTitle, warningsOf } from "./compare/words.js";
import { curveOf } from "./curve-of-run.js";
import { findRuns } from "./find-runs.js";

function addProtocol(tasks) {
  PROTOCOLS.push({ ...SUITE_1, name: "made-up@2", tasks, reportSeconds: [45] });
  onTestFinished(() => PROTOCOLS.pop());
}

function compared(runs) {
  const results = findRuns([folderOfRuns(runs)]);
  return compare(results.runs.map(curveOf), questionsFor(results));
}

test("the headline tasks are those that a protocol lists, whatever task.json says", () => {
  const headlineIds = () => officialTasks().flatMap((task) => (summaryOf(task).headline ? task.id : []));
  expect(headlineIds()).toEqual(PROTOCOLS.flatMap(({ tasks }) => tasks).sort());
  addProtocol(["color-hex@1"]);
  expect(loadTask("color-hex@1").definition.headline).toBe(false);
  expect(headlineIds()).toContain("color-hex@1");
});

test("a later protocol is one value: it gets its own lane, mean and times, and the first does not move", () => {
  const first = { a: runWith([1]), b: runWith([3], "made-up", { task: identityOf("sinf@1") }) };
  const before = compared(first);
  addProtocol(["color-hex@1", "other@1"]);
  const warm = runWith([10], "made-up", { task: identityOf("color-hex@1") });
  const other = runWith([20], "made-up", { task: { name: "other" } });

  expect(compared(first)).toEqual(before);
  expect(compared({ warm })).toMatchObject({
    questions: { times: [45], headlineTasks: ["color-hex", "other"] },
    lanes: [{ lane: "made-up@2", absentTasks: ["other"] }],
  });
  const { lanes } = compared({ ...first, warm, other });
  expect(
    lanes.map((lane) => [laneTitle(lane), suiteTitle(lane), lane.suite.rows[0].measures.score.mean]),
  ).toEqual([
    ["Headline tasks", "Mean over 2 tasks", 2],
    ["Headline tasks of made-up@2", "Headline: mean over 2 tasks", 15],
  ]);
});

/** Made-up runs of suite@2, with a score for each family and repeat. */
function drawnRuns(model, scoreOf, seed = "s") {
  const runs = [1, 2, 3, 4, 5].flatMap((repeat) =>
    drawsOfRepeat(SUITE_2, seed, repeat).map((id, family) => {
      const task = {
        name: id.replace("@1", ""),
        version: 1,
        digest: sha256(id),
        official: false,
        headline: false,
      };
      const matrix = { planSha256: sha256(model), id: "made-up", repeat, protocol: "suite@2" };
      const made = runWith([scoreOf(family, repeat)], model, { task, config: { matrix } });
      return [`${model}-${family}-${repeat}`, made];
    }),
  );
  return Object.fromEntries(runs);
}

const byDraw = (family, repeat) => 1 + family / 5 + ((repeat * 7 + family) % 5) / 4;

test("suite@2 is a mean over families, whose interval comes from the draws, and whose comparisons are paired", () => {
  const behind = drawnRuns("behind", byDraw);
  const ahead = drawnRuns("ahead", (family, repeat) => byDraw(family, repeat) + 0.02 + repeat / 1000);
  const [lane] = compared({ ...behind, ...ahead }).lanes;
  expect([laneTitle(lane), suiteTitle(lane), lane.tasks.length, lane.draws.length]).toEqual([
    "suite@2, on draws from the seed s",
    "Headline: mean over 6 families",
    6,
    30,
  ]);
  const { measures, against } = lane.suite.rows[1];
  // Each family's draws have a variance of 0.15625, and Student's t for 24 degrees of freedom is 2.0639.
  expect(measures.score.mean).toBeCloseTo(2);
  expect(measures.score.interval.high - 2).toBeCloseTo(2.0639 * Math.sqrt(0.15625 / 30), 4);
  expect(against).toMatchObject([{ mean: expect.closeTo(-0.023), verdict: "lower" }]);
});

test("a row that lacks a draw has no mean, and a run on a draw that its repeat should not have is no part of the suite", () => {
  const picky = drawnRuns("picky", byDraw);
  picky["picky-2-3"].task = picky["picky-2-4"].task;
  const { lanes } = compared({ ...drawnRuns("whole", byDraw), ...picky });
  expect(lanes.map(({ lane }) => lane)).toEqual(["suite@2:s", "fresh-draw"]);
  expect(lanes[0].suite.rows[1]).toMatchObject({ measures: null, missingTasks: ["scanner@1:medium:s-3"] });
  expect(warningsOf(compared(picky).lanes[0])).toEqual([
    "This is not the whole headline: nobody ran scanner:medium:s-3.",
  ]);
  expect(compared(drawnRuns("early", byDraw, "pilot")).lanes.map(({ lane }) => lane)).toEqual(["fresh-draw"]);
});

test("the protocols of draws are as they were published", () => {
  expect(sha256(canonicalJson([SUITE_2, QUICK_1]))).toBe(
    "2fb39d12c657962072ff64ab8d1f4b55ca53a02f479c4a6a6b5210274e70ddf9",
  );
});
