import { type Curve, laneLabel, type Spent } from "../curve.js";
import { oneLine } from "../labels.js";
import { meanTotal, type Panel, type Step, stepsOf } from "../series.js";

export type Cell = string | number | null | undefined;

const HEADER = [
  ...["run", "task", "taskVersion", "taskDigest", "agent", "model", "effort", "lane", "event"],
  ...["seconds", "activeSeconds", "tokens", "costUsd", "score", "moduleSha256", "submitter"],
];

/** A row for the start of each run, for each of its points, and for its end. */
export function curvesAsCsv(curves: readonly Curve[]): string {
  const lines = [HEADER.join(",")];
  for (const curve of curves) {
    const { run, task, taskVersion, taskDigest, agent, model, effort, total } = curve;
    const about = line([run, task, taskVersion, taskDigest, agent, model, effort, laneLabel(curve.lane)]);
    const add = (event: string, spent: Spent, score: number, module: Cell = null) => {
      const { seconds, activeSeconds, tokens, costUsd } = spent;
      lines.push(
        `${about},${line([event, seconds, activeSeconds, tokens, costUsd, score, module, curve.submitter])}`,
      );
    };
    const nothing = { seconds: 0, activeSeconds: 0, tokens: total.tokens && 0, costUsd: total.costUsd && 0 };
    add("start", nothing, curve.startScore);
    for (const point of curve.points) add("point", point, point.score, point.moduleSha256);
    add("end", total, curve.best);
  }
  return `${lines.join("\r\n")}\r\n`;
}

const RESOLUTION = 400;

/** What charts show: a row for each step of each line, or for each point of a panel of totals. */
export function panelsAsCsv(panels: readonly Panel[]): string {
  const rows = panels.flatMap(({ title, scale, series, totals }) =>
    series.flatMap((one) => {
      const { agent, model, effort, submitter, lane } = one.curves[0];
      const about = [title, one.label, agent, model, effort, submitter, laneLabel(lane), one.curves.length];
      const steps: Step[] = totals
        ? [{ ...one.final, x: meanTotal(one, scale.axis), isKnown: true }]
        : stepsOf(one, scale, RESOLUTION);
      return steps.map(({ x, mean, interval, isKnown }) => [
        ...about,
        ...[x, mean, interval?.low, interval?.high, String(!isKnown)],
      ]);
    }),
  );
  const about = ["chart", "name", "agent", "model", "effort", "submitter", "lane", "runs"];
  return csvOf([[...about, panels[0].scale.axis.of, "mean", "low", "high", "lowerBound"], ...rows]);
}

export function csvOf(rows: readonly (readonly Cell[])[]): string {
  return rows.map((cells) => `${line(cells)}\r\n`).join("");
}

function line(cells: readonly Cell[]): string {
  return cells.map((cell) => (typeof cell === "string" ? textCell(cell) : (cell ?? ""))).join(",");
}

function textCell(cell: string): string {
  // A spreadsheet runs a cell that starts like a formula, quoted or not. In some locales it splits at ";".
  const text = oneLine(cell).replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
