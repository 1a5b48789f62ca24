import { formatScore } from "../../base/format.js";
import { drawChart } from "../chart.js";
import { html, type Markup } from "../html.js";
import { contestantLabel, laneLabel, shorten } from "../labels.js";
import { seriesStyle } from "../palette.js";
import { BAND_NOTE, describeRepeats, type Panel, type Series } from "../series.js";

const PADDING = 24;
const TITLE_HEIGHT = 26;
const LEGEND_ROW = 20;
// SVG cannot measure text. At 12 px, Inter and its fallbacks stay under this width on average.
const CHAR_WIDTH = 6.6;

/** One figure with a chart for each task version, on white, that needs no other file. */
export function drawSvg(panels: readonly Panel[], title?: string): string {
  const columns = Math.min(2, panels.length);
  const size = columns === 1 ? { width: 760, height: 380 } : { width: 560, height: 320 };
  const width = columns * (size.width + PADDING) + PADDING;
  // A contestant keeps its colour from chart to chart.
  const labels = [...new Set(panels.flatMap((panel) => panel.series.map((series) => series.label)))];
  const pen = (series: Series) => {
    const { light, dash } = seriesStyle(labels.indexOf(series.label));
    return { colour: light, dash };
  };

  let top = PADDING + (title ? TITLE_HEIGHT + 8 : 0);
  const charts: Markup[] = [];
  for (let first = 0; first < panels.length; first += columns) {
    const row = panels.slice(first, first + columns);
    for (const [column, panel] of row.entries()) {
      const legend = panel.series.map((series, index) => {
        const { colour, dash } = pen(series);
        return html`<g transform="translate(46,${TITLE_HEIGHT + size.height + (index + 0.7) * LEGEND_ROW})">
          <path d="M0,-4h30" stroke="${colour}" stroke-width="2" stroke-dasharray="${dash || "none"}"/>
          <text x="80" text-anchor="end" font-weight="600">${formatScore(series.final, 3)}</text>
          ${legendText(series, (size.width - 136) / CHAR_WIDTH)}</g>`;
      });
      charts.push(html`<g transform="translate(${PADDING + column * (size.width + PADDING)},${top})">
        <text x="4" y="14" font-size="${title ? 14 : 16}" font-weight="600">${panel.title}</text>
        <g transform="translate(0,${TITLE_HEIGHT})">${drawChart(panel, { ...size, pen, resolution: size.width * 2 })}</g>
        ${legend}</g>`);
    }
    const legendRows = Math.max(...row.map((panel) => panel.series.length));
    top += TITLE_HEIGHT + size.height + legendRows * LEGEND_ROW + PADDING;
  }

  if (panels.some((panel) => panel.series.some((series) => series.curves.length > 1))) {
    charts.push(html`<text x="${PADDING + 4}" y="${top}" fill-opacity="0.65">${BAND_NOTE}</text>`);
    top += PADDING;
  }

  return html`<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${width}" height="${top}"
    viewBox="0 0 ${width} ${top}" font-family="Inter, 'Helvetica Neue', Arial, sans-serif" font-size="12"
    color="#1b1f24" fill="currentColor">
    <title>${title ?? `Best proven score on ${panels.map((panel) => panel.title).join(", ")}`}</title>
    <rect width="${width}" height="${top}" fill="#fff"/>
    ${title && html`<text x="${PADDING + 4}" y="${PADDING + 16}" font-size="19" font-weight="600">${title}</text>`}
    ${charts}</svg>\n`.text;
}

/** A long name is cut short, but never the lane, which says what kind of run this was. */
function legendText(series: Series, room: number): Markup {
  const [curve] = series.curves;
  const lane = curve.lane.length > 0 ? ` (${laneLabel(curve.lane)})` : "";
  const note = describeRepeats(series);
  const name = shorten(contestantLabel(curve), Math.max(12, Math.floor(room) - lane.length - note.length));
  return html`<text x="90">${name}${lane}<tspan dx="8" fill-opacity="0.65">${note}</tspan></text>`;
}
