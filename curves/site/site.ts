import { existsSync } from "node:fs";
import type { Matrix } from "../../harness/matrix/plan.js";
import { type TranscriptFile, transcriptFiles } from "../../harness/run/read-transcript.js";
import { isInstanceName } from "../../tasks/machinery/families/names.js";
import type { Task } from "../../tasks/machinery/task.js";
import { type Asked, type Comparison, compare, questionsFor } from "../compare/compare.js";
import type { Table } from "../compare/table.js";
import { curvesOf, type Naming, UNNAMED_SUBMITTER } from "../contestants.js";
import { type Curve, homeLane } from "../curve.js";
import type { NamedRun } from "../curve-of-run.js";
import { type Results, slug } from "../find-runs.js";
import { compareText, groupByTask } from "../group.js";
import { seedOfLane } from "../headline.js";
import { type Contestant, taskLabel } from "../labels.js";
import { type Places, placesOf } from "../palette.js";
import { taskLoader } from "../task-of-run.js";
import type { MissingRun } from "./completeness.js";
import { type Copy, findCopies } from "./copies.js";
import type { RecordTiming } from "./manifest.js";

export interface SiteOptions extends Asked, Required<Naming> {
  title: string;
  transcripts: boolean;
  /** The only seed whose draws are ranked. */
  seed?: string;
  timings?: RecordTiming[];
}

export interface SiteRun {
  run: NamedRun;
  curve: Curve;
  /** The files of its transcript that are published. */
  transcripts: TranscriptFile[];
  copy?: Copy;
}

export interface SiteTask {
  task: Task;
  label: string;
  /** The path of its page in the site, without an extension. */
  path: string;
  /** Best first; among equals, whoever needed least time. */
  runs: SiteRun[];
}

/** All that the pages show. It depends on what the runs hold, never on where they lie or on the clock. */
export interface Site extends Required<Naming> {
  title: string;
  seed?: string;
  timings?: RecordTiming[];
  places: Places;
  runs: SiteRun[];
  tasks: SiteTask[];
  matrices: Matrix[];
  missing: MissingRun[];
  comparison: Comparison;
}

export function siteOf(results: Results, missing: MissingRun[], options: SiteOptions): Site {
  const ordered = results.runs.toSorted((a, b) => compareText(a.name, b.name));
  const copies = new Map(findCopies(ordered).map((copy) => [copy.run, copy]));
  const curves = curvesOf(ordered, options).map(
    (curve): Curve =>
      curve.family && seedOfLane(homeLane(curve)) !== options.seed
        ? { ...curve, lane: ["other-seed", ...curve.lane] }
        : curve,
  );
  const runs = ordered.map(
    (run, index): SiteRun => ({
      run,
      curve: curves[index],
      transcripts: transcriptFiles(run).filter(({ path }) => options.transcripts && existsSync(path)),
      copy: copies.get(run.name),
    }),
  );
  const taskOf = taskLoader();
  const timeToBest = ({ curve }: SiteRun) => curve.points.at(-1)?.activeSeconds ?? 0;
  const versions = groupByTask(curves).map(([first]) => first);
  const slugs = versions.map((version) => slug(taskLabel(version, versions)));
  const tasks = versions.map((first, index): SiteTask => {
    const own = runs.filter(({ curve }) => curve.taskDigest === first.taskDigest);
    const label = taskLabel(first, versions);
    // Names, and above all seeds, may differ only in case, or in a part that the slug drops.
    const isShared = slugs.indexOf(slugs[index]) !== slugs.lastIndexOf(slugs[index]);
    return {
      // Loading checks each run's claims, so it is done for all of them.
      task: own.map(({ run }) => taskOf(run))[0],
      label,
      path: `tasks/${slugs[index]}${isShared || isInstanceName(first.task) ? `-${first.taskDigest.slice(0, 8)}` : ""}`,
      // Of equal scores, the record is not the one that may be a copy.
      runs: own.sort(
        (a, b) =>
          b.curve.best - a.curve.best || Number(!b.copy) - Number(!a.copy) || timeToBest(a) - timeToBest(b),
      ),
    };
  });
  return {
    title: options.title,
    seed: options.seed,
    names: options.names,
    pool: options.pool,
    timings: options.timings,
    places: placesOf(curves),
    runs,
    tasks,
    matrices: results.matrices.toSorted((a, b) => compareText(a.sha256, b.sha256)),
    missing: missing.toSorted((a, b) => compareText(a.id, b.id) || compareText(a.reason, b.reason)),
    comparison: compare(curves, questionsFor(results, options)),
  };
}

/** As the run's row, but with its own submitter alone, even where rows are pooled. */
export function authorOf({ run, curve }: SiteRun): Contestant {
  return { ...curve, submitter: curve.submitter && (run.submitter ?? UNNAMED_SUBMITTER) };
}

/** The name and page of a table's one task, or of the family whose draws it covers. */
export function subjectOf(site: Site, { tasks }: Table): Pick<SiteTask, "label" | "path"> {
  const [{ family }] = tasks;
  return family ? { label: family, path: `tasks/${slug(family)}--family` } : siteTask(site, tasks[0]);
}

export function siteTask({ tasks }: Site, { taskDigest }: { taskDigest: string }): SiteTask {
  return tasks.find(({ task }) => task.digest === taskDigest) as SiteTask;
}

/**
 * The tasks whose given a published submission beats. Copying it is worth its score, even if its run is invalid.
 * A protocol's draws are left out: the next seed has others.
 */
export function beatenTasks({ tasks }: Site): SiteTask[] {
  return tasks.filter(({ runs }) => runs[0].curve.best > 0 && !runs[0].curve.family);
}

/** `data/results.json`: every figure of the tables. An audit by any later jbench must derive the same. */
export function resultsOf(site: Site): object {
  return {
    ...site.comparison,
    runs: site.runs.map(({ run, curve: { points: _points, settings: _settings, ...curve } }) => ({
      ...curve,
      head: run.head,
    })),
    missing: site.missing,
    copyingIsWorth: beatenTasks(site).map(({ label, runs: [{ curve }] }) => ({
      task: label,
      score: curve.best,
      run: curve.run,
    })),
    copies: site.runs.flatMap(({ copy }) => copy ?? []),
  };
}
