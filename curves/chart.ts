import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { formatScore } from "../base/format.js";
import { scaleTitle, ticksOf } from "./axis.js";
import { groupBy } from "./group.js";
import { Markup } from "./html.js";
import { type Panel, type Series, scoreRange, stepsOf } from "./series.js";

export interface Pen {
  colour: string;
  dash: string;
  /** Goes on every mark of the series. */
  className?: string;
}

/** A point that links to its submission. */
export interface Dot {
  x: number;
  score: number;
  href: string;
  /** Plain text. */
  label: string;
  pen: Pen;
}

export interface ChartOptions {
  width: number;
  height: number;
  pen(series: Series, index: number): Pen;
  /** Into how many places the x axis is cut. It bounds the size of the markup. */
  resolution: number;
  /** Also draw each repeat, as a thin line. */
  eachRun?: boolean;
  dots?: readonly Dot[];
}

const { document } = parseHTML("<!doctype html><html></html>");
const NARROW = 480;

/** A panel as an `<svg>` element. Text and rules take the current colour, so that they follow a theme. */
export function drawChart(panel: Panel, options: ChartOptions): Markup {
  const { width, height, dots = [] } = options;
  const { scale } = panel;
  const { low, high } = scoreRange(panel);
  const isNarrow = width < NARROW;
  const scoreTicks = { ticks: roundScores(low, high, height / 50) };
  const decimals = Math.max(1, -Math.floor(Math.log10(scoreTicks.ticks[1] - scoreTicks.ticks[0]) + 1e-9));
  const quiet = { tickSize: 0, tickPadding: 8, label: null, fillOpacity: 0.72 };
  const caption = { fillOpacity: 0.72, dy: -26 };

  const svg = Plot.plot({
    document,
    width,
    height,
    marginTop: 36,
    marginBottom: 44,
    marginLeft: 46,
    marginRight: isNarrow ? 18 : 54,
    x: { type: scale.log ? "log" : "linear", domain: [scale.min, scale.max] },
    y: { domain: [scoreTicks.ticks[0], scoreTicks.ticks.at(-1)] },
    marks: [
      Plot.gridY({ ...scoreTicks, strokeOpacity: 0.1 }),
      Plot.ruleY([0], { strokeOpacity: 0.45 }),
      Plot.axisY({ ...scoreTicks, ...quiet, tickFormat: (score) => formatScore(score, decimals) }),
      Plot.text(["Score (0 is the given)"], { ...caption, frameAnchor: "top-left", dx: -42 }),
      !isNarrow && [
        Plot.axisY({
          ...scoreTicks,
          ...quiet,
          anchor: "right",
          tickFormat: (score) => `${(2 ** score).toFixed(Math.max(2, decimals))}×`,
        }),
        Plot.text(["Speed-up"], { ...caption, frameAnchor: "top-right", dx: 50 }),
      ],
      Plot.axisX(ticksOf(scale, width / (isNarrow ? 72 : 100)), {
        ...quiet,
        tickSize: 4,
        tickPadding: 5,
        strokeOpacity: 0.45,
        text: (tick: number) => (tick === 0 ? "0" : scale.axis.format(tick)),
      }),
      Plot.text([scaleTitle(scale)], { ...caption, frameAnchor: "bottom", dy: 38 }),
      panel.series.map((series, index) => seriesMarks(series, index, panel, options)).reverse(),
      groupBy(dots, (dot) => dot.pen.className ?? "").map((group) =>
        Plot.dot(group, {
          x: (dot: Dot) => Math.max(dot.x, scale.min),
          y: "score",
          href: "href",
          ariaLabel: (dot: Dot) => escapeAttribute(dot.label),
          fill: group[0].pen.colour,
          r: dots.length > 60 ? 3 : 4.5,
          className: group[0].pen.className,
        }),
      ),
    ].filter(Boolean) as Plot.Markish[],
  });
  return finish(svg);
}

function seriesMarks(series: Series, index: number, { scale }: Panel, options: ChartOptions): Plot.Markish {
  const { colour, dash, className } = options.pen(series, index);
  const { resolution } = options;
  const steps = stepsOf(series.curves, scale, resolution);
  const shape = { x: "x", curve: "step-after", className } as const;
  const line = { ...shape, y: "median", stroke: colour, strokeLinecap: "butt" };
  const hasRepeats = series.curves.length > 1;
  return [
    hasRepeats
      ? Plot.areaY(steps, { ...shape, y1: "low", y2: "high", fill: colour, fillOpacity: 0.12 })
      : null,
    (hasRepeats && options.eachRun ? series.curves : []).map((curve) =>
      Plot.line(stepsOf([curve], scale, resolution), { ...line, strokeWidth: 0.8, strokeOpacity: 0.5 }),
    ),
    Plot.line(steps, { ...line, strokeWidth: 2, strokeDasharray: dash || undefined }),
  ];
}

/** Evenly spaced round scores that enclose a range, with about `gaps` gaps at most. */
function roundScores(low: number, high: number, gaps: number): number[] {
  const least = (high - low) / gaps;
  const unit = 10 ** Math.floor(Math.log10(least));
  const step = unit * ([1, 2, 5].find((digit) => digit * unit >= least) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

/** linkedom escapes only the quotes in an attribute. */
function escapeAttribute(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

function finish(svg: Element): Markup {
  // Plot's own style sheet assumes a white page, and a page's content policy refuses it.
  svg.querySelector("style")?.remove();
  for (const name of ["class", "font-family"]) svg.removeAttribute(name);
  svg.setAttribute("font-size", "12");
  // Plot names its groups of marks for its own use. Read aloud, those names are noise.
  for (const group of svg.querySelectorAll("g[aria-label]")) group.removeAttribute("aria-label");
  // A link's name belongs on the link. Its dot is only a picture.
  for (const dot of svg.querySelectorAll("a > circle")) {
    dot.parentElement?.setAttribute("aria-label", dot.getAttribute("aria-label") ?? "");
    dot.removeAttribute("aria-label");
  }
  for (const element of svg.querySelectorAll("[d], [transform], [cx], [x1]")) {
    for (const name of ["d", "transform", "cx", "cy", "y1", "y2"]) {
      const value = element.getAttribute(name);
      if (value) element.setAttribute(name, value.replace(/(\.\d)\d+/g, "$1"));
    }
  }
  return new Markup(svg.outerHTML);
}
