import { expect, onTestFinished, test } from "vitest";
import { loadTask, officialTasks } from "../tasks/machinery/load.js";
import { PROTOCOLS, SUITE_1 } from "../tasks/machinery/protocols.js";
import { summaryOf } from "../tasks/machinery/summary.js";
import { folderOfRuns, identityOf, runWith } from "../testing/made-up-results.js";
import { compare, questionsFor } from "./compare/compare.js";
import { laneTitle, suiteTitle } from "./compare/words.js";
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
