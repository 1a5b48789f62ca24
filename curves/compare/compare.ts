import { UsageError } from "../../base/errors.js";
import { idFrom } from "../../tasks/machinery/families/names.js";
import { taskNamesOf } from "../../tasks/machinery/protocols.js";
import { type Curve, homeLane, isCounted } from "../curve.js";
import type { Results } from "../find-runs.js";
import { compareText, groupBy, groupBySubject, groupByTask, tasksOfMean } from "../group.js";
import { absentTasks, compareLanes, protocolsAmong } from "../headline.js";
import { contestantKey, contestantLabel } from "../labels.js";
import type { Questions } from "./measures.js";
import { type Table, tableOf } from "./table.js";

/** A setting that is not the same in all the counted runs of a lane. */
export interface SettingDifference {
  setting: string;
  values: { value: string; runs: number; contestants: string[] }[];
}

export interface LaneComparison {
  lane: string;
  /** The mean over the lane's tasks, each in its newest version with a counted run. Null if there is only one. */
  suite: Table | null;
  /** In a headline's lane, its tasks without a counted run. With any, the mean is not the headline. */
  absentTasks: string[];
  /** One for each task version, or in the lane of a protocol's draws, for each family. */
  tasks: Table[];
  /** In such a lane, one for each draw. */
  draws?: Table[];
  differingSettings: SettingDifference[];
  /** The contestants whose runs are not all of one matrix, nor all of none. */
  mixedPlans: string[];
}

/** What `jbench compare --json` prints and a site stores, so fields may only be added. */
export interface Comparison {
  schema: 1;
  questions: Questions;
  /** The lanes of headlines come first. */
  lanes: LaneComparison[];
  /** The runs that count in no table. */
  uncounted: { run: string; task: string; contestant: string; cause: string }[];
}

export interface Asked {
  at?: number[];
  reach?: number[];
}

const DEFAULT_TARGET = 0.1;

/** A matrix fixed its headline metric before its first run, and nothing can be asked in its place. */
export function questionsFor({ runs, matrices }: Results, asked: Asked = {}): Questions {
  const plans = matrices.map((matrix) => matrix.plan);
  const metrics = new Set(plans.map((plan) => plan.headline.activeSeconds));
  if (metrics.size > 1) {
    const folders = matrices.map((matrix) => matrix.folder).join(", ");
    throw new UsageError(`The matrices ${folders} rank scores at different times. Take them one at a time.`);
  }
  const longest = runs
    .filter((run) => run.valid)
    .reduce((most, run) => Math.max(most, run.duration.activeSeconds), 0);
  const planned = plans.flatMap((plan) => plan.reportSeconds);
  const protocols = protocolsAmong(runs.map((run) => run.config));
  const usual =
    planned.length > 0
      ? planned
      : protocols.flatMap((protocol) => protocol.reportSeconds).filter((time) => time <= longest);
  const rising = (values: number[]) => [...new Set(values)].sort((a, b) => a - b);
  return {
    headlineSeconds: [...metrics][0] ?? null,
    times: rising(asked.at ?? usual),
    targets: rising(asked.reach ?? [DEFAULT_TARGET]),
    headlineTasks: protocols.flatMap(taskNamesOf),
  };
}

export function compare(curves: readonly Curve[], questions: Questions): Comparison {
  return {
    schema: 1,
    questions,
    lanes: groupBy(
      curves.filter(({ lane }) => !lane.includes("other-seed")),
      homeLane,
    )
      .map((runs) => compareLane(runs, questions))
      .sort((a, b) => compareLanes(a.lane, b.lane)),
    uncounted: curves
      .filter((curve) => !isCounted(curve))
      .map((curve) => ({
        run: curve.run,
        task: idFrom(curve.task, curve.taskVersion),
        contestant: contestantLabel(curve),
        cause: causeOf(curve),
      })),
  };
}

function causeOf({ lane, valid, invalidCause }: Curve): string {
  if (lane.includes("other-seed")) return "not drawn from the site's seed";
  return valid ? "unfinished" : `invalid (${invalidCause})`;
}

function compareLane(curves: readonly Curve[], questions: Questions): LaneComparison {
  const lane = homeLane(curves[0]);
  const counted = curves.filter(isCounted);
  const ofMean = tasksOfMean(curves);
  return {
    lane,
    suite: ofMean.length > 1 ? tableOf(ofMean, questions) : null,
    absentTasks: absentTasks(lane, counted),
    tasks: groupBySubject(curves).map((runs) => tableOf([tasksOfMean(runs)[0] ?? runs], questions)),
    ...(curves[0].family && { draws: groupByTask(curves).map((runs) => tableOf([runs], questions)) }),
    differingSettings: differingSettings(counted),
    mixedPlans: groupBy(counted, contestantKey)
      .filter((runs) => runs[0].submitter === null && runs.some(({ plan }) => plan !== runs[0].plan))
      .map(([first]) => contestantLabel(first)),
  };
}

export function differingSettings(curves: readonly Curve[]): SettingDifference[] {
  const names = new Set(curves.flatMap((curve) => Object.keys(curve.settings)));
  return [...names].sort(compareText).flatMap((setting) => {
    // A setting that belongs to one agent is compared among that agent's runs.
    const having = curves.filter(
      (curve) => setting in curve.settings || setting.startsWith(`${curve.agent} `),
    );
    const valueIn = (curve: Curve) => curve.settings[setting] ?? "none";
    const values = groupBy(having, valueIn).map((runs) => ({
      value: valueIn(runs[0]),
      runs: runs.length,
      contestants: [...new Set(runs.map(contestantLabel))],
    }));
    return values.length > 1 ? [{ setting, values }] : [];
  });
}
