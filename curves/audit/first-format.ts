// A site of format 1 is true if its results.json is what the rules of its day give. They differ from today's in
// three ways: only a limit on time cut a run short, any run could level off, and a mean took in every task that had
// a run, even one that counts nowhere.

import { compare } from "../compare/compare.js";
import { type Table, tableOf } from "../compare/table.js";
import { type Curve, hasLevelledOff, homeLane, isCounted } from "../curve.js";
import { groupBy, groupByTask } from "../group.js";
import { absentTasks } from "../headline.js";
import { contestantKey } from "../labels.js";
import type { Site } from "../site/site.js";

export function underFirstRules(site: Site): Site {
  const runs = site.runs.map((siteRun) => {
    const { curve } = siteRun;
    const isOtherLimit = curve.endReason === "max-cost" || curve.endReason === "max-idle";
    return { ...siteRun, curve: { ...curve, cutShort: curve.cutShort && !isOtherLimit } };
  });
  const curves = runs.map(({ curve }) => curve);
  const comparison = compare(curves, site.comparison.questions);
  for (const lane of comparison.lanes) {
    const own = curves.filter((curve) => homeLane(curve) === lane.lane);
    const newest = groupBy(groupByTask(own), ([curve]) => curve.task).map(([first]) => first);
    lane.suite = newest.length > 1 ? tableOf(newest, comparison.questions) : null;
    lane.absentTasks = absentTasks(lane.lane, own);
    for (const table of [lane.suite ?? [], lane.tasks].flat()) countAllThatLevelledOff(table, own);
  }
  return { ...site, runs, comparison };
}

function countAllThatLevelledOff({ tasks, rows }: Table, curves: readonly Curve[]): void {
  const level = curves
    .filter((curve) => tasks.some(({ taskDigest }) => taskDigest === curve.taskDigest))
    .filter((curve) => isCounted(curve) && hasLevelledOff(curve))
    .map(contestantKey);
  for (const row of rows) {
    if (row.measures) row.measures.levelledOffRuns = level.filter((key) => key === contestantKey(row)).length;
  }
}
