import * as Plot from "@observablehq/plot";
import { plotAsSvg } from "../support/manual.js";
import { HELD_OUT } from "./corpus.js";
import type { Point } from "./measure.js";
import { byTask, type Measure, realTime } from "./statistics.js";

const COLUMNS = 4;
const DOTS = "#0b62c4";

/** A panel for each family, on white: each implementation's score against its real gain over the given. */
export function drawScatter(points: readonly Point[], cost: Measure): string {
  const families = [...new Set(points.map(({ family }) => family))];
  const panel = {
    fx: ({ family }: { family: string }) => families.indexOf(family) % COLUMNS,
    fy: ({ family }: { family: string }) => Math.floor(families.indexOf(family) / COLUMNS),
  };
  const dots = byTask(points).flatMap(([given, ...others]) =>
    others.map((point) => ({
      family: point.family,
      score: Math.log2(cost(given) / cost(point)),
      real: Math.log2(realTime(given) / realTime(point)),
    })),
  );
  const axis = {
    domain: [-5, 3],
    clamp: true,
    grid: true,
    tickSize: 0,
    labelArrow: false,
    labelAnchor: "center",
  } as const;

  return plotAsSvg({
    width: 840,
    height: 460,
    marginBottom: 44,
    x: { ...axis, label: "Score", labelOffset: 38 },
    y: { ...axis, label: "log2 of the real speed-up" },
    fx: { axis: null, padding: 0.08 },
    fy: { axis: null, padding: 0.08 },
    marks: [
      Plot.link(
        families.map((family) => ({ family })),
        { ...panel, x1: -5, y1: -5, x2: 3, y2: 3, strokeOpacity: 0.3 },
      ),
      Plot.text(
        families.map((family) => ({
          family,
          title: HELD_OUT.includes(family) ? `${family}, held out` : family,
        })),
        { ...panel, text: "title", frameAnchor: "top-left", dx: 8, dy: 8, fontWeight: 600 },
      ),
      Plot.dot(dots, { ...panel, x: "score", y: "real", r: 2.5, stroke: DOTS }),
    ],
  });
}
