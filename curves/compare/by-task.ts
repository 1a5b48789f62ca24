// The table of models and tasks, with their mean.

import { groupBy } from "../group.js";
import { contestantKey, contestantLabel, subjectLabel } from "../labels.js";
import type { LaneComparison } from "./compare.js";
import type { Measures, Questions } from "./measures.js";
import type { Row, Table } from "./table.js";
import { rankedBy, scoreFigure, suiteTitle } from "./words.js";

export interface RowByTask {
  row: Row;
  mean: Measures | null;
  /** In the order of the lane's tasks. Null where no run counts. */
  tasks: (Measures | null)[];
}

/** A lane of one task has no such table. */
export function hasTasks({ tasks }: LaneComparison): boolean {
  return tasks.length > 1;
}

export function taskLabelsOf({ tasks }: LaneComparison): string[] {
  const versions = tasks.map((table) => table.tasks[0]);
  return versions.map((version) => subjectLabel(version, versions));
}

/** Everyone in the lane, in the order of the mean. */
export function rowsByTask({ suite, tasks }: Pick<LaneComparison, "suite" | "tasks">): RowByTask[] {
  const everyone = [suite ?? [], tasks].flat().flatMap(({ rows }) => rows);
  return groupBy(everyone, contestantKey).map((same) => {
    const measuresIn = (table: Table | null) =>
      same.find((row) => table?.rows.includes(row))?.measures ?? null;
    return { row: same[0], mean: measuresIn(suite), tasks: tasks.map(measuresIn) };
  });
}

export function byTaskTitle(lane: LaneComparison, questions: Questions): string {
  return `${rankedBy(questions)} on each task${lane.suite ? `. ${suiteTitle(lane)}` : ""}`;
}

/** A header and rows: the name, the mean, and each task. Only the mean has its interval, so that a page holds them. */
export function cellsByTask(lane: LaneComparison): string[][] {
  const rows = rowsByTask(lane).map(({ row, mean, tasks }) => [
    contestantLabel(row),
    mean ? scoreFigure(mean.score).join(" ").trim() : "none",
    ...tasks.map((measures) => (measures ? scoreFigure(measures.score)[0] : "none")),
  ]);
  return [["Model and agent", "Mean", ...taskLabelsOf(lane)], ...rows];
}
