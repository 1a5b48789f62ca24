import { AXES } from "../axis.js";
import type { LaneComparison } from "../compare/compare.js";
import { leadTable } from "../compare/lead.js";
import type { Table } from "../compare/table.js";
import { suiteTitle } from "../compare/words.js";
import { type Curve, homeLane, isCounted } from "../curve.js";
import { slug } from "../find-runs.js";
import { groupBy } from "../group.js";
import { contestantKey } from "../labels.js";
import { SERIES_STYLES } from "../palette.js";
import { type Panel, panelOf, type View } from "../series.js";
import { type Site, type SiteRun, type SiteTask, siteTask, subjectOf } from "./site.js";

/** A chart of a page, which is also there to take away. */
export interface Figure {
  /** What its view is called. */
  name: string;
  /** Of its files in the site, without an extension. */
  path: string;
  extensions: readonly ("svg" | "png" | "csv")[];
  panel: Panel;
}

const VIEWS: Record<string, View> = {
  "By time": { axis: AXES.time, log: false },
  "By tokens": { axis: AXES.tokens, log: true },
  "By dollars": { axis: AXES.dollars, log: true },
  "Score against dollars": { axis: AXES.dollars, log: true, totals: true },
};

/** The runs that count in a table, a list for each of its tasks or families. */
function runsOf(site: Site, lane: LaneComparison, { tasks, rows }: Table): Curve[][] {
  const shown = new Set(rows.map(contestantKey));
  return groupBy(tasks, ({ family, taskDigest }) => family ?? taskDigest).map((versions) =>
    versions
      .flatMap((task) => siteTask(site, task).runs.map(({ curve }) => curve))
      .filter(
        (curve) => isCounted(curve) && homeLane(curve) === lane.lane && shown.has(contestantKey(curve)),
      ),
  );
}

/** As many rows as there are colours, which also keeps the front page small however many runs there are. */
export function leadersOf(table: Table): Table {
  return { ...table, rows: table.rows.slice(0, SERIES_STYLES.length) };
}

export function timePanel(site: Site, lane: LaneComparison, table: Table): Panel {
  return panelOf(runsOf(site, lane, table), VIEWS["By time"], subjectOf(site, table).label, site.places);
}

/** Each view in which there is something to draw. The first has the path itself. */
function figuresOf(
  site: Site,
  runs: Curve[][],
  title: string,
  files: Pick<Figure, "path" | "extensions">,
): Figure[] {
  return Object.entries(VIEWS).flatMap(([name, view], index) => {
    const panel = panelOf(runs, view, title, site.places);
    // No slug has two hyphens in a row, so no other task or lane can come by this path.
    const path = index === 0 ? files.path : `${files.path}--${slug(name)}`;
    return panel.series.length > (view.totals ? 1 : 0) ? [{ ...files, name, path, panel }] : [];
  });
}

/** The lane that opens the site: the first in which a run counts. */
export function leadLane({ comparison: { lanes } }: Site): LaneComparison {
  return lanes.find((lane) => leadTable(lane).rows.some((row) => row.measures)) ?? lanes[0];
}

export function leadFigures(site: Site): Figure[] {
  const lane = leadLane(site);
  const table = leadTable(lane);
  const title = lane.suite ? suiteTitle(lane) : subjectOf(site, table).label;
  const files = { path: "assets/figures/mean", extensions: ["svg", "png", "csv"] } as const;
  return figuresOf(site, runsOf(site, lane, leadersOf(table)), title, files);
}

/** Where one of a lane's tables is shown: that of a task, a family or a draw. */
function pageOf(site: Site, lane: LaneComparison, table: Table): Pick<SiteTask, "label" | "path"> {
  return lane.draws?.some(({ tasks }) => tasks === table.tasks)
    ? siteTask(site, table.tasks[0])
    : subjectOf(site, table);
}

export function tablesOf({ tasks, draws = [] }: LaneComparison): Table[] {
  return [...tasks, ...draws];
}

export function taskFigureFiles(
  site: Site,
  lane: LaneComparison,
  table: Table,
): Pick<Figure, "path" | "extensions"> {
  const { path } = pageOf(site, lane, table);
  const first = site.comparison.lanes.find((other) =>
    tablesOf(other).some(
      (one) => pageOf(site, other, one).path === path && one.rows.some((row) => row.measures),
    ),
  );
  return { path: lane === first ? path : `${path}--${slug(lane.lane)}`, extensions: ["svg", "csv"] };
}

export function taskFigures(site: Site, lane: LaneComparison, table: Table): Figure[] {
  const { label } = pageOf(site, lane, table);
  return figuresOf(site, runsOf(site, lane, table), label, taskFigureFiles(site, lane, table));
}

export function runFigure(site: Site, { curve }: SiteRun): Figure {
  const panel = panelOf([[curve]], VIEWS["By time"], siteTask(site, curve).label, site.places);
  return { name: "By time", path: `assets/figures/runs/${curve.run}`, extensions: ["svg", "csv"], panel };
}

/** Of a lane's tables in the site, without an extension. */
export function tablesPath({ lane }: LaneComparison): string {
  return `assets/tables/${slug(lane)}`;
}

/** Likewise, of its table of models and tasks. */
export function byTaskPath(lane: LaneComparison): string {
  return `${tablesPath(lane)}--by-task`;
}
