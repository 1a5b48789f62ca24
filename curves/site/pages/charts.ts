import { formatScore } from "../../../base/format.js";
import { type ChartOptions, type Dot, drawChart, type Pen } from "../../chart.js";
import { scoreFigure } from "../../compare/words.js";
import { groupBy } from "../../group.js";
import { type Content, html, type Markup } from "../../html.js";
import { type Contestant, contestantLabel } from "../../labels.js";
import { SERIES_STYLES, seriesStyle } from "../../palette.js";
import { notesOf, type Panel, type Series } from "../../series.js";
import type { Figure } from "../figures.js";
import type { Site } from "../site.js";
import { describeUse, downloads } from "./parts.js";

/** A contestant has one colour on every page, and one class, by which a reader picks it. */
export function penOf({ places }: Site, contestant: Contestant): Pen {
  return penAt(places(contestant));
}

function penAt(place: number): Pen {
  const colour = `var(--series-${Math.min(place, SERIES_STYLES.length)})`;
  return { colour, dash: seriesStyle(place).dash, className: `c${place}` };
}

const pen = ({ place }: Series): Pen => penAt(place);

/** Attributes that tie a row or a legend's entry to a contestant's marks. */
export function tiedTo({ className }: Pen, contestant: Contestant): Markup {
  return html`class="${className}" data-who="${contestantLabel(contestant)}"`;
}

export function swatch({ colour, dash }: Pen): Markup {
  return html`<svg class="swatch" aria-hidden="true"><path d="M0 4h24" stroke="${colour}"${dash && html` stroke-dasharray="${dash}"`}/></svg>`;
}

export function figureFiles({ path, extensions }: Pick<Figure, "path" | "extensions">, root = ""): Markup {
  return downloads(extensions.map((extension) => [extension.toUpperCase(), `${root}${path}.${extension}`]));
}

/** Two drawings, of which the style sheet shows one, since a scaled one would be unreadable on a phone. */
export function largeChart(
  panel: Panel,
  options: Partial<Pick<ChartOptions, "dots" | "linkOf" | "pen">> = {},
): Markup {
  // One run is drawn to the pixel. Means have many more steps, and a page holds many of them.
  const pixelsPerPlace = panel.series.length > 1 ? 6 : 1;
  const draw = (width: number, height: number) =>
    drawChart(panel, { pen, ...options, width, height, resolution: Math.round(width / pixelsPerPlace) });
  return html`<div class="chart wide">${draw(1040, 400)}</div><div class="chart narrow">${draw(360, 300)}</div>`;
}

export function smallChart(panel: Panel): Markup {
  const chart = drawChart(panel, { width: 340, height: 240, resolution: 40, pen });
  return html`<div class="chart" aria-hidden="true">${chart}</div>`;
}

/** Each contestant once. The page's script makes the boxes work. */
export function legend(series: readonly Series[], { scores = true } = {}): Markup {
  const distinct = groupBy(series, ({ place }) => String(place)).map(([first]) => first);
  const entries = distinct.map((one) => {
    const [curve] = one.curves;
    const [score, interval] = scoreFigure(one.final);
    return html`<li ${tiedTo(pen(one), curve)}><label>${distinct.length > 1 && html`<input type="checkbox" hidden>`}
      ${swatch(pen(one))}<span>${contestantLabel(curve)}</span>${scores && html` <b>${score}</b> <small>${interval}</small>`}</label></li>`;
  });
  return html`<ul class="legend" aria-label="Pick models to compare">${entries}</ul>`;
}

/** A dot for each run, on the last level stretch of its line. */
function runDots({ series, scale: { axis } }: Panel, root: string): Dot[] {
  return series.flatMap((one) =>
    one.curves.map((curve) => ({
      x: curve.points.at(-1)?.[axis.of] ?? 0,
      furthest: curve.total[axis.of] ?? 0,
      score: curve.best,
      href: `${root}runs/${curve.run}.html`,
      label: `${contestantLabel(curve)}: ${[formatScore(curve.best, 3), describeUse(curve.total), curve.run].filter(Boolean).join(" · ")}`,
      pen: pen(one),
    })),
  );
}

/**
 * The views of some runs, of which a reader chooses one, over one legend. With `eachRun`, every run is drawn, and
 * leads to its page. `root` leads to the top of the site.
 */
export function figureViews(figures: readonly Figure[], { root = "", eachRun = false } = {}): Content {
  if (figures.length === 0) return null;
  const choices = figures.map(
    ({ name }, index) =>
      html`<label><input type="radio" name="${figures[0].path}" value="${index}"${index === 0 && " checked"}>${name}</label>`,
  );
  const views = figures.map((figure, index) => {
    const { panel } = figure;
    const hasRuns = eachRun && !panel.totals;
    const runs: Partial<ChartOptions> = hasRuns
      ? { dots: runDots(panel, root), linkOf: ({ run }) => `${root}runs/${run}.html` }
      : {};
    const notes = [
      ...notesOf(panel),
      ...(figures[0].panel.series.length > 1 ? ["Tick models to compare them."] : []),
      ...(hasRuns ? ["Each run is a thin line with a dot, and opens on a click."] : []),
    ];
    return html`<div data-view="${index}">${largeChart(panel, runs)}
      <p class="note caption"><span>${notes.join(" ")}</span>${figureFiles(figure, root)}</p></div>`;
  });
  return html`<figure class="views">
    ${figures.length > 1 && html`<div class="switch" role="radiogroup" aria-label="View">${choices}</div>`}
    ${views}${legend(figures[0].panel.series)}</figure>`;
}
