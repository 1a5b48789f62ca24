import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { formatScore } from "../base/format.js";
import { scaleTitle, ticksOf } from "./axis.js";
import { type Frame, inFrame, roundScores, shifted, spreadDots, spreadLabels } from "./chart-frame.js";
import { finishChart, inAttribute } from "./chart-markup.js";
import type { Curve } from "./curve.js";
import { groupBy } from "./group.js";
import type { Markup } from "./html.js";
import { SERIES_STYLES } from "./palette.js";
import {
  endOf,
  meanTotal,
  type Panel,
  type Series,
  type Step,
  scoreRange,
  stepAt,
  stepsOf,
} from "./series.js";

export interface Pen {
  colour: string;
  dash: string;
  /** Goes on every mark of the series. */
  className?: string;
}

/** A point that is a link. */
export interface Dot {
  x: number;
  /** It may move right as far as this, along a level line, to get clear of other dots. */
  furthest?: number;
  score: number;
  href: string;
  /** Plain text. */
  label: string;
  isRinged?: boolean;
  pen: Pen;
}

export interface ChartOptions {
  width: number;
  height: number;
  pen(series: Series): Pen;
  /** Into how many places the x axis is cut. It bounds the size of the markup. */
  resolution: number;
  /** With this, each run is also drawn as a thin line that leads there. */
  linkOf?(curve: Curve): string;
  dots?: readonly Dot[];
  /** Writes each series' number at its end, for readers who see no colour. */
  numbered?: boolean;
}

const { document } = parseHTML("<!doctype html><html></html>");
const NARROW = 480;
const BAR_ROOM = 5;
const LEADER = 10;
/** More bands than this hide each other, and each series then shows one interval alone, as a bar. */
const MOST_BANDS = 4;

/** A panel as an `<svg>` element. Text and rules take the current colour, so that they follow a theme. */
export function drawChart(panel: Panel, options: ChartOptions): Markup {
  const { width, height, dots = [], numbered } = options;
  const { scale } = panel;
  const isNarrow = width < NARROW;
  const hasSpeedUps = !isNarrow && !numbered;
  const margins = {
    marginTop: 36,
    marginBottom: 44,
    marginLeft: 46,
    marginRight: hasSpeedUps ? 54 : numbered ? 30 : 18,
  };
  const range = scoreRange(
    panel,
    dots.map((dot) => dot.score),
  );
  const ticks = roundScores(range.low, range.high, Math.max(6, height / 50));
  const [low, high] = [ticks[0], ticks[ticks.length - 1]];
  const frame: Frame = {
    scale,
    width: width - margins.marginLeft - margins.marginRight,
    low,
    high,
    pixelsPerScore: (height - margins.marginTop - margins.marginBottom) / (high - low),
  };
  const decimals = Math.max(1, -Math.floor(Math.log10(ticks[1] - ticks[0]) + 1e-9));
  const quiet = { tickSize: 0, tickPadding: 8, label: null, fillOpacity: 0.72 };
  const caption = { fillOpacity: 0.72, dy: -26 };
  const layers = panel.series
    .toReversed()
    .map((series) =>
      panel.totals ? totalMarks(series, frame, options) : curveMarks(series, panel, frame, options),
    );

  const svg = Plot.plot({
    document,
    width,
    height,
    ...margins,
    x: { type: scale.log ? "log" : "linear", domain: [scale.min, scale.max] },
    y: { domain: [low, high] },
    marks: [
      Plot.gridY({ ticks, strokeOpacity: 0.1 }),
      Plot.ruleY([0], { strokeOpacity: 0.45 }),
      Plot.axisY({ ticks, ...quiet, tickFormat: (score) => formatScore(score, decimals) }),
      Plot.text([`${panel.totals ? "Final score" : "Score"} (0 is the given)`], {
        ...caption,
        frameAnchor: "top-left",
        dx: -42,
      }),
      hasSpeedUps && [
        Plot.axisY({
          ticks,
          ...quiet,
          anchor: "right",
          tickFormat: (score) => `${(2 ** score).toFixed(Math.max(2, decimals))}×`,
        }),
        Plot.text(["Speed-up"], { ...caption, frameAnchor: "top-right", dx: 50 }),
      ],
      Plot.axisX(ticksOf(scale, width / (isNarrow ? 64 : 100)), {
        ...quiet,
        tickSize: 4,
        tickPadding: 5,
        strokeOpacity: 0.45,
        text: (tick: number) => (tick === 0 ? "0" : scale.axis.format(tick)),
      }),
      Plot.text([scaleTitle(scale, panel.totals)], { ...caption, frameAnchor: "bottom", dy: 38 }),
      layers.map(({ below }) => below),
      dotMarks(dots, frame),
      // Above the dots, of which there may be enough to hide a line.
      layers.map(({ above }) => above),
      numbered && numberMarks(panel, frame),
    ].filter(Boolean) as Plot.Markish[],
  });
  return finishChart(svg);
}

type Layers = { below: Plot.Markish; above: Plot.Markish };

function curveMarks(series: Series, panel: Panel, frame: Frame, options: ChartOptions): Layers {
  const { scale } = frame;
  const { resolution, linkOf } = options;
  const pen = options.pen(series);
  const { colour, dash, className } = pen;
  const steps = stepsOf(series, scale, resolution);
  const known = steps.filter((step) => step.isKnown);
  const bound = steps.slice(Math.max(0, known.length - 1));
  const shape = { x: "x", curve: "step-after", className } as const;
  const line = { ...shape, y: "mean", stroke: colour, strokeLinecap: "butt" };
  const thick = { ...line, strokeWidth: 2, strokeDasharray: dash || undefined };
  const edge = (side: "low" | "high") => (step: Step) => inFrame(frame, step.interval?.[side] ?? step.mean);
  const isCrowded = panel.series.length > MOST_BANDS;
  const ofEachRun = (linkOf ? series.curves : []).flatMap((curve) =>
    stepsOf({ curves: [curve], byTask: [[curve]] }, scale, resolution).map((step) => ({
      ...step,
      href: linkOf?.(curve),
    })),
  );
  // A page's script shows the bands of a crowded chart once a few series are picked.
  const hasBand = series.final.interval && (!isCrowded || className);
  const last = steps[steps.length - 1];
  // Lines often end together, so each bar stands a little before that of the series above.
  const barAt = shifted(frame, last.x, -BAR_ROOM * (panel.series.indexOf(series) % 6));
  const barStep = stepAt(series, scale, Math.max(scale.min, barAt));
  // On a page, a single task's wide intervals wait to be asked for.
  const hasBar = isCrowded && barStep.isKnown && (series.byTask.length > 1 || !className);
  return {
    below: [
      hasBand
        ? Plot.areaY(known, {
            ...shape,
            y1: edge("low"),
            y2: edge("high"),
            fill: colour,
            fillOpacity: isCrowded ? 0 : 0.13,
            className: className && `${className}-band`,
          })
        : null,
      linkOf
        ? Plot.line(ofEachRun, { ...line, z: "href", href: "href", strokeWidth: 0.8, strokeOpacity: 0.45 })
        : null,
    ],
    above: [
      Plot.line(known, thick),
      bound.length > 1 ? Plot.line(bound, { ...thick, strokeOpacity: 0.35 }) : null,
      hasBar ? barMark(barStep, frame, pen) : null,
      // The end is marked, since a gain there has no level line after it.
      options.dots?.length ? null : Plot.dot([[last.x, last.mean]], { fill: colour, r: 2.5, className }),
    ],
  };
}

function totalMarks(series: Series, frame: Frame, options: ChartOptions): Layers {
  const x = Math.max(frame.scale.min, meanTotal(series, frame.scale.axis));
  const pen = options.pen(series);
  const dot = Plot.dot([[x, series.final.mean]], {
    fill: pen.colour,
    r: 5,
    className: pen.className,
    ariaLabel: () => inAttribute(series.label),
  });
  return { below: barMark({ ...series.final, x }, frame, pen), above: dot };
}

function barMark({ x, interval }: Pick<Step, "x" | "interval">, frame: Frame, pen: Pen): Plot.Markish {
  if (!interval) return null;
  const [y1, y2] = [inFrame(frame, interval.low), inFrame(frame, interval.high)];
  return Plot.ruleX([x], { y1, y2, stroke: pen.colour, strokeOpacity: 0.7, className: pen.className });
}

function dotMarks(dots: readonly Dot[], frame: Frame): Plot.Markish {
  const placed = spreadDots(dots, frame);
  const links = groupBy(placed, (dot) => dot.pen.className ?? "").map((group) =>
    Plot.dot(group, {
      x: "x",
      y: "score",
      href: "href",
      ariaLabel: (dot: Dot) => inAttribute(dot.label),
      fill: group[0].pen.colour,
      r: dots.length > frame.width / 16 ? 2.5 : 4.5,
      className: group[0].pen.className,
    }),
  );
  const ringed = placed.filter((dot) => dot.isRinged);
  const ring = { x: "x", y: "score", r: 9, stroke: "currentColor", className: "ring" };
  return [links, ringed.length > 0 ? Plot.dot(ringed, ring) : null];
}

/** A number that had to give way is tied to its line's end by a hairline. */
function numberMarks({ series, totals }: Panel, frame: Frame): Plot.Markish {
  const { scale } = frame;
  const ends = series.slice(0, SERIES_STYLES.length).map((one, index) => {
    const x = Math.max(scale.min, totals ? meanTotal(one, scale.axis) : endOf(one, scale));
    return { x, beside: shifted(frame, x, LEADER), score: one.final.mean, text: String(index + 1) };
  });
  const labels = spreadLabels(ends, frame);
  const style = { fontSize: 11, fontWeight: 600, fill: "currentColor", stroke: "#fff", strokeWidth: 3 };
  return [
    Plot.text(labels, { x: "beside", y: "y", text: "text", textAnchor: "start", dx: 2, ...style }),
    Plot.link(labels, { x1: "x", y1: "score", x2: "beside", y2: "y", strokeWidth: 0.5 }),
  ];
}
