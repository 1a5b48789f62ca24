import { formatDuration, formatScore } from "../../../base/format.js";
import { AXES } from "../../axis.js";
import { type ChartOptions, drawChart, type Pen } from "../../chart.js";
import type { LaneComparison } from "../../compare/compare.js";
import type { Curve } from "../../curve.js";
import { html, type Markup } from "../../html.js";
import { type Contestant, contestantKey, contestantLabel } from "../../labels.js";
import { SERIES_STYLES, seriesStyle } from "../../palette.js";
import { BAND_NOTE, describeRepeats, type Panel, panelOf } from "../../series.js";
import type { Site } from "../site.js";

export const REPEATS_NOTE = `A line and its final score are the median of the repeats. ${BAND_NOTE}`;

export type Pens = (contestant: Contestant) => Pen;

export function penAt(index: number, className?: string): Pen {
  const colour = `var(--series-${Math.min(index, SERIES_STYLES.length)})`;
  return { colour, dash: seriesStyle(index).dash, className };
}

/** A contestant has one colour on every page, by its rank in its lane, and one class for filtering. */
export function pensOf({ comparison }: Site, lane: LaneComparison): Pens {
  const rows = [lane.suite ?? [], lane.tasks].flat().flatMap((table) => table.rows);
  const ranks = new Map([...new Set(rows.map(contestantKey))].map((key, rank) => [key, rank]));
  return (contestant) => {
    const rank = ranks.get(contestantKey(contestant)) as number;
    return penAt(rank, `c${comparison.lanes.indexOf(lane)}-${rank}`);
  };
}

/** Attributes that tie a row or a legend's entry to a contestant's marks. */
export function tiedTo(pen: Pen, contestant: Contestant): Markup {
  return html`class="${pen.className}" data-who="${contestantLabel(contestant)}"`;
}

export function swatch({ colour, dash }: Pen): Markup {
  return html`<svg class="swatch" aria-hidden="true"><path d="M0 4h24" stroke="${colour}"${dash && html` stroke-dasharray="${dash}"`}/></svg>`;
}

export function timePanel(curves: readonly Curve[], title: string): Panel {
  return panelOf(curves, { axis: AXES.time, log: false }, title);
}

/** Two drawings, of which the style sheet shows one, since a scaled one would be unreadable on a phone. */
export function largeChart(panel: Panel, options: Pick<ChartOptions, "pen" | "dots" | "eachRun">): Markup {
  const draw = (width: number, height: number) =>
    drawChart(panel, { ...options, width, height, resolution: width });
  return html`<div class="chart wide">${draw(1040, 400)}</div><div class="chart narrow">${draw(360, 300)}</div>`;
}

export function smallChart(panel: Panel, pens: Pens): Markup {
  const options = { width: 340, height: 240, resolution: 80 };
  const chart = drawChart(panel, { ...options, pen: (series) => pens(series.curves[0]) });
  return html`<div class="chart" aria-hidden="true">${chart}</div>`;
}

export function legend({ series }: Panel, pens: Pens): Markup {
  const entries = series.map((one) => {
    const [curve] = one.curves;
    return html`<li ${tiedTo(pens(curve), curve)}>${swatch(pens(curve))}<span>${contestantLabel(curve)}</span>
      <b>${formatScore(one.final, 3)}</b> <small>${describeRepeats(one)}</small></li>`;
  });
  return html`<ul class="legend">${entries}</ul>`;
}

/** A large chart in which each run ends in a link to its page. `root` leads to the top of the site. */
export function linkedFigure(panel: Panel, pens: Pens, { root = "", eachRun = false } = {}): Markup {
  const dots = panel.series
    .flatMap((series) => series.curves)
    .map((curve) => ({
      x: curve.total.activeSeconds,
      score: curve.best,
      href: `${root}runs/${curve.run}.html`,
      label: `${contestantLabel(curve)}: ${formatScore(curve.best, 3)} after ${formatDuration(curve.total.activeSeconds)}`,
      pen: pens(curve),
    }));
  return html`<figure>${largeChart(panel, { pen: (series) => pens(series.curves[0]), eachRun, dots })}
    ${legend(panel, pens)}<figcaption class="note">${panel.series.length < dots.length && REPEATS_NOTE}
    Each run ends in a dot that opens it.</figcaption></figure>`;
}
