import { formatDuration, formatScore } from "../../base/format.js";
import { isInstanceName } from "../../tasks/machinery/families/names.js";
import { formatDollars, formatRoundTime, formatTokens } from "../axis.js";
import { LEVEL_GAIN } from "../curve.js";
import { groupBy } from "../group.js";
import { meanTitle, protocolOfLane, seedOfLane } from "../headline.js";
import { oneLine, plural, shorten } from "../labels.js";
import { type Estimate, MIN_RUNS } from "../statistics.js";
import type { LaneComparison, SettingDifference } from "./compare.js";
import type { Measures, Questions } from "./measures.js";
import { type Row, rankOf, type Table } from "./table.js";

// The terminal and the site say the same things, in the words of this file.

/** A figure and its interval, which is empty where there is none. */
export type Figure = readonly [value: string, interval: string];

export interface Column {
  title: string;
  figure(measures: Measures): Figure;
}

/** Longer lists are only counted. The JSON has them whole. */
const LISTED = 3;

export const HOW_TO_READ =
  `Figures are means with 95 % intervals, given from ${MIN_RUNS} runs a task. Tokens and dollars are those of a whole run. ` +
  'Times leave out rate-limit waits. A time to a score is given only if every run got there. "Below #1" means that the gap to the first row is beyond chance. ' +
  `A run has levelled off if it gained under ${LEVEL_GAIN} in the last third of its time.`;

export function scoreFigure(score: Pick<Estimate, "mean" | "interval"> | null): Figure {
  if (!score) return ["cut short", ""];
  const { mean, interval } = score;
  // Runs that tie show no spread, which is not to say that the next would tie too.
  if (interval && interval.low === interval.high) return [formatScore(mean, 3), "(no spread)"];
  return [formatScore(mean, 3), interval ? `±${(interval.high - mean).toFixed(3)}` : ""];
}

/** Two digits in one unit, so that an interval stays short. */
function briefTime(seconds: number): string {
  if (seconds < 90) return seconds < 60 ? formatDuration(seconds) : `${Math.round(seconds)} s`;
  const [amount, unit] = seconds < 5400 ? [seconds / 60, "min"] : [seconds / 3600, "h"];
  return `${amount.toFixed(amount < 9.95 ? 1 : 0)} ${unit}`;
}

function reachFigure({ reachedRuns, seconds }: Measures["reach"][number], runs: number): Figure {
  if (!seconds) return reachedRuns === 0 ? ["never", ""] : [`${reachedRuns} of ${runs}`, "got there"];
  const { mean, interval } = seconds;
  return [briefTime(mean), interval ? `(${briefTime(interval.low)} to ${briefTime(interval.high)})` : ""];
}

function levelFigure({ levelledOffRuns, cutShortRuns, runs }: Measures): Figure {
  if (cutShortRuns === runs) return ["cut short", ""];
  return [`${levelledOffRuns} of ${runs}`, cutShortRuns > 0 ? `(${cutShortRuns} cut short)` : ""];
}

const USE_COLUMNS: Column[] = [
  { title: "Tokens", figure: ({ tokens }) => [formatTokens(tokens), ""] },
  { title: "Dollars", figure: ({ costUsd }) => [formatDollars(costUsd), ""] },
];

const UNDECIDED_COLUMN: Column = {
  title: "If undecided counted",
  figure: ({ withUndecided }) => [withUndecided === undefined ? "-" : formatScore(withUndecided, 3), ""],
};

/** False of a table of scripts or people, whose columns for tokens and dollars would say nothing. */
export function knowsUse({ rows }: Table): boolean {
  return rows.some(({ measures }) => (measures?.tokens ?? measures?.costUsd ?? null) !== null);
}

export function rankedBy({ headlineSeconds }: Questions): string {
  return headlineSeconds === null ? "Final score" : `Score at ${formatRoundTime(headlineSeconds)}`;
}

/** The first is what the rows are ranked by. */
export function columnsOf(questions: Questions, table: Table): Column[] {
  const { headlineSeconds, times, targets } = questions;
  const final: Column = { title: "Final score", figure: (measures) => scoreFigure(measures.final) };
  return [
    { title: rankedBy(questions), figure: (measures) => scoreFigure(measures.score) },
    ...(knowsUse(table) ? USE_COLUMNS : []),
    ...times.flatMap((seconds, i): Column[] =>
      seconds === headlineSeconds
        ? []
        : [{ title: `At ${formatRoundTime(seconds)}`, figure: ({ at }) => scoreFigure(at[i].score) }],
    ),
    ...(headlineSeconds === null ? [] : [final]),
    ...(table.rows.some(({ measures }) => measures?.withUndecided !== undefined) ? [UNDECIDED_COLUMN] : []),
    ...targets.map(
      (score, i): Column => ({
        title: `Time to ${score > 0 ? "+" : ""}${score}`,
        figure: ({ reach, runs }) => reachFigure(reach[i], runs),
      }),
    ),
    { title: "Levelled off", figure: levelFigure },
  ];
}

export function runsFigure({ measures, invalidRuns, unfinishedRuns }: Row): Figure {
  const others = [
    invalidRuns > 0 && `+${invalidRuns} invalid`,
    unfinishedRuns > 0 && `+${unfinishedRuns} unfinished`,
  ];
  return [measures ? String(measures.runs) : "-", others.filter(Boolean).join(" ")];
}

export function describeMissing({ missingTasks }: Row, table: Table): string {
  if (table.tasks.length === 1) return "no counted run";
  return `no mean: lacks ${missingTasks.length > LISTED ? plural(missingTasks.length, "task") : missingTasks.join(", ")}`;
}

const VERDICT_WORDS = {
  higher: "above",
  lower: "below",
  "not distinguishable": "not distinguishable from",
  "too few runs": "too few runs to compare with",
};

/** How a row stands to others, which are named by their ranks. With `sizes`, each gap follows in brackets. */
export function describeDifferences({ against }: Row, table: Table, { sizes = false } = {}): string {
  const rank = (gap: Row["against"][number]) => rankOf(table.rows[gap.row], table);
  // Where the row above ties with the first, "#1" stands for the first alone.
  const distinct = against.filter((gap, index) => index === 0 || rank(gap) !== rank(against[0]));
  const rival = (gap: Row["against"][number]) =>
    `#${rank(gap)}${sizes && gap.interval ? ` [${scoreFigure(gap).join(" ")}]` : ""}`;
  return groupBy(distinct, (gap) => gap.verdict)
    .map((gaps) => `${VERDICT_WORDS[gaps[0].verdict]} ${gaps.map(rival).join(", ")}`)
    .join("; ");
}

export function suiteTitle({ lane, suite }: LaneComparison): string {
  return meanTitle(lane, suite?.tasks ?? []);
}

export function laneTitle({ lane }: LaneComparison): string {
  if (lane === "headline") return "Headline tasks";
  const [protocol, seed] = [protocolOfLane(lane), seedOfLane(lane)];
  if (!protocol) return `Outside the headline: ${lane}`;
  return seed === undefined
    ? `Headline tasks of ${lane}`
    : `${protocol.name}, on draws from the seed ${seed}`;
}

/** Draws are many, and have long names. */
function listed(names: readonly string[]): string {
  return names.length > LISTED && isInstanceName(names[0]) ? plural(names.length, "draw") : names.join(", ");
}

export function warningsOf({ absentTasks, tasks, differingSettings, mixedPlans }: LaneComparison): string[] {
  const versions = tasks.flatMap((table) => table.tasks);
  const hasVersions = new Set(versions.map(({ task }) => task)).size < versions.length;
  const [unrun, uncounted] = [false, true].map((isThere) =>
    listed(absentTasks.filter((name) => versions.some(({ task }) => task === name) === isThere)),
  );
  const lacks = [unrun && `nobody ran ${unrun}`, uncounted && `no run counts on ${uncounted}`].filter(
    Boolean,
  );
  const mixed = mixedPlans.length > LISTED ? plural(mixedPlans.length, "row") : mixedPlans.join(", ");
  return [
    lacks.length > 0 && `This is not the whole headline: ${lacks.join(", and ")}.`,
    hasVersions && "A task is here in several versions, which are never mixed. A mean takes only the newest.",
    mixed !== "" &&
      `The runs of ${mixed} are not all of one matrix. If some are another person's, --from keeps them apart.`,
    ...differingSettings.map(describeSetting),
  ].filter((warning) => warning !== false);
}

export function describeSetting({ setting, values }: SettingDifference): string {
  const uses = values.slice(0, LISTED).map(({ value, runs, contestants }) => {
    const who = contestants.length > LISTED ? "" : ` (${contestants.join(", ")})`;
    return `"${shorten(value, 60)}" in ${plural(runs, "run")}${who}`;
  });
  if (values.length > LISTED) uses.push(`and ${plural(values.length - LISTED, "other value")}`);
  const advice = setting === "command" ? " Commands share a row unless each is given a model's name." : "";
  return oneLine(`The runs differ in ${setting}: ${uses.join("; ")}.${advice}`);
}
