import { formatScore } from "../../base/format.js";
import { formatRoundTime } from "../axis.js";
import { type Contestant, countOf, oneLine, taskLabel } from "../labels.js";
import { type Difference, MIN_RUNS } from "../statistics.js";
import type { LaneComparison } from "./compare.js";
import type { Questions } from "./measures.js";
import { type Row, rankOf, type Table } from "./table.js";

/** The table that a lane is judged by: its mean, or else its one task on which a run counts. */
export function leadTable({ suite, tasks }: LaneComparison): Table {
  return suite ?? tasks.find(({ rows }) => rows.some((row) => row.measures)) ?? tasks[0];
}

const CHANCE_WORDS = {
  higher: "which is beyond chance",
  lower: "which is beyond chance",
  "not distinguishable": "which could be chance",
  "too few runs": `but fewer than ${MIN_RUNS} runs a task cannot rule out chance`,
};

/** A name that reads well in a sentence: "model (agent, effort)". */
function nameOf({ agent, model, effort, submitter, displayName }: Contestant): string {
  const details = [
    ...(displayName === null ? [model && agent, effort] : []),
    submitter && `from ${submitter}`,
  ];
  const rest = details.filter(Boolean).join(", ");
  return oneLine(`${displayName ?? (model || agent)}${rest && ` (${rest})`}`);
}

/** `gap` is between the scores of the two rows, either way round. The sentence lacks its full stop. */
export function describeGap(above: Row, below: Row, gap: Difference): string {
  const [first, second] = [above, below].map(nameOf);
  const size = Math.abs(gap.mean);
  if (size === 0) return `${first} and ${second} are level`;
  const percent = (2 ** size - 1) * 100;
  const amount =
    size < 0.0005
      ? "less than 0.001"
      : `${size.toFixed(3)}, or ${percent.toFixed(percent < 9.95 ? 1 : 0)} % in counted speed`;
  return `${first} leads ${second} by ${amount}, ${CHANCE_WORDS[gap.verdict]}`;
}

/** One sentence: who leads, by how much, and whether that is beyond chance. */
export function describeLead(lane: LaneComparison, { headlineSeconds }: Questions): string {
  const table = leadTable(lane);
  const { tasks, rows } = table;
  const [first, second] = rows;
  const where = tasks.length > 1 ? `Over ${countOf(tasks)}` : `On ${taskLabel(tasks[0])}`;
  const scope = `${where}${headlineSeconds === null ? "" : ` at ${formatRoundTime(headlineSeconds)}`}`;
  const leaders = rows.filter((row) => rankOf(row, table) === 1).length;
  if (leaders > 2) return `${scope}, ${nameOf(first)} and ${leaders - 1} others are level.`;
  if (second?.against.length > 0) return `${scope}, ${describeGap(first, second, second.against[0])}.`;
  const score = first.measures?.score;
  if (!score) return `${scope}, nobody has a score that counts.`;
  return `${scope}, ${nameOf(first)} scores ${formatScore(score.mean, 3)}, and nobody else has a score to compare.`;
}
