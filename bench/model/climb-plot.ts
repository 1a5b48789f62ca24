import * as Plot from "@observablehq/plot";
import { SERIES_STYLES } from "../../curves/palette.js";
import { plotAsSvg } from "../support/manual.js";
import type { Climb } from "./climbs.js";

export interface ScoredClimb extends Climb {
  /** The versions that beat all before them under today's table. */
  points: { minute: number; score: number }[];
}

export function drawClimbs(climbs: readonly ScoredClimb[]): string {
  const lines = climbs.map(({ family, points, minutes }) =>
    [{ minute: 0, score: 0 }, ...points, { minute: minutes, score: points.at(-1)?.score ?? 0 }].map(
      (point) => ({ ...point, family }),
    ),
  );
  const ends = lines.map((line) => line[line.length - 1]).sort((a, b) => a.score - b.score);
  // Names keep a line's height between them.
  const room = ends[ends.length - 1].score / 20;
  for (const [index, end] of ends.entries())
    ends[index] = { ...end, score: Math.max(end.score, (ends[index - 1]?.score ?? -room) + room) };
  return plotAsSvg({
    width: 760,
    height: 380,
    marginTop: 56,
    marginRight: 110,
    marginBottom: 40,
    x: { label: "Minutes", labelAnchor: "center", labelArrow: false },
    y: { label: null, grid: true, nice: true, tickFormat: "+.1f" },
    color: { range: SERIES_STYLES.map(({ light }) => light) },
    marks: [
      Plot.text(["Best proven score on a fresh draw of each family: single runs of one coding model"], {
        frameAnchor: "top-left",
        dx: -30,
        dy: -40,
        fontSize: 14,
        fontWeight: 600,
      }),
      Plot.line(lines.flat(), {
        x: "minute",
        y: "score",
        stroke: "family",
        curve: "step-after",
        strokeWidth: 2,
      }),
      Plot.text(ends, {
        x: "minute",
        y: "score",
        text: "family",
        fill: "family",
        textAnchor: "start",
        dx: 8,
        fontWeight: 600,
      }),
    ],
  });
}
