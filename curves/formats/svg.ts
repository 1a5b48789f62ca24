import { UsageError } from "../../base/errors.js";
import { drawChart, type Pen } from "../chart.js";
import { scoreFigure } from "../compare/words.js";
import { isCounted } from "../curve.js";
import { html, type Markup } from "../html.js";
import { OTHER_STYLE, SERIES_STYLES, seriesStyle } from "../palette.js";
import { describeRepeats, notesOf, type Panel, type Series } from "../series.js";

/** Of a whole figure, in CSS pixels, of which 96 make an inch. Text is 9 pt at any size. */
export interface Size {
  width: number;
  /** By default, whatever suits the width. */
  height?: number;
}

const LINE = 16;
const LEAST_CHART = { width: 220, height: 150 };
/** A further lane of a contestant that a panel already shows. */
const SECOND_DASH = "1 2";

/** SVG cannot measure text. These are upper bounds for Inter and its fallbacks, in em. */
function widthOf(text: string, fontSize: number): number {
  const emOf = (char: string) => {
    if (/[ .,:;·()'|!ijlft]/.test(char)) return 0.34;
    if (/[mwMW@%]|[^\0-\u04ff]/.test(char)) return 1;
    return /[A-Z]/.test(char) ? 0.72 : 0.6;
  };
  return [...text].reduce((sum, char) => sum + emOf(char), 0) * fontSize;
}

/** Names often differ only at their ends, so none is ever cut: it breaks, after a space or hyphen if it can. */
function wrap(text: string, room: number, fontSize = 12): string[] {
  const words = text
    .split(/(?<=[ /_-])/)
    .flatMap((word) => (widthOf(word, fontSize) > room ? [...word] : word));
  const lines = [""];
  for (const word of words) {
    if (widthOf((lines.at(-1) + word).trimEnd(), fontSize) > room) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  return lines;
}

/** Markup that begins at y = 0, and its height. */
type Block = { markup: Markup; height: number };

function paragraph(text: string, room: number, fontSize = 12, style = html``): Block {
  const leading = Math.round((fontSize * LINE) / 12);
  const lines = wrap(text, room, fontSize).map(
    (line, index) => html`<tspan x="0" y="${fontSize + index * leading}">${line}</tspan>`,
  );
  return {
    markup: html`<text font-size="${fontSize}" ${style}>${lines}</text>`,
    height: lines.length * leading,
  };
}

const space = (height: number): Block => ({ markup: html``, height });

function stack(blocks: readonly Block[]): Block {
  let height = 0;
  const parts = blocks.map((block) => {
    height += block.height;
    return (
      block.markup.text && html`<g transform="translate(0,${height - block.height})">${block.markup}</g>`
    );
  });
  return { markup: html`${parts}`, height };
}

function sideBySide(blocks: readonly Block[], step: number): Block {
  return {
    markup: html`${blocks.map(({ markup }, index) => html`<g transform="translate(${index * step},0)">${markup}</g>`)}`,
    height: Math.max(...blocks.map(({ height }) => height)),
  };
}

const BOLD = html`font-weight="600"`;
const QUIET = html`fill-opacity="0.7"`;

function penOf(series: Series, panel: Panel): Pen {
  if (!isCounted(series.curves[0])) return { colour: OTHER_STYLE.light, dash: SECOND_DASH };
  const { light, dash } = seriesStyle(series.place);
  const isFirst = panel.series.find(({ place }) => place === series.place) === series;
  return { colour: light, dash: isFirst ? dash : SECOND_DASH };
}

function legendOf(panel: Panel, width: number): Block {
  const columns = panel.series.length > 4 && width > 700 ? 2 : 1;
  const step = (width + 32) / columns;
  const right = Math.min(step - 32, 560);
  const left = panel.series.length > 1 ? 18 : 0;
  const hasIntervals = panel.series.some(({ final }) => final.interval);
  const scoreEnd = right - (hasIntervals ? 42 : 0);
  const entries = panel.series.map((series, index): Block => {
    const { colour, dash } = penOf(series, panel);
    const [score, interval] = scoreFigure(series.final);
    const name = paragraph(series.label, scoreEnd - 48 - left - 34);
    const key = panel.totals
      ? html`<circle cx="${left + 14}" cy="8" r="4" fill="${colour}"/>`
      : html`<path d="M${left},8h28" stroke="${colour}" stroke-width="2" stroke-dasharray="${dash || "none"}"/>`;
    const markup = html`${left > 0 && html`<text x="13" y="12" text-anchor="end" font-size="11" ${BOLD}>${index + 1}</text>`}
      ${key}<g transform="translate(${left + 34},0)">${name.markup}</g>
      <text x="${scoreEnd}" y="12" text-anchor="end" ${BOLD}>${score}</text>
      <text x="${scoreEnd + 4}" y="12" font-size="11" ${QUIET}>${interval.startsWith("(") ? "tied" : interval}</text>`;
    return { markup, height: name.height + 1 };
  });
  const perColumn = Math.ceil(entries.length / columns);
  return sideBySide(
    Array.from({ length: columns }, (_, i) => stack(entries.slice(i * perColumn, (i + 1) * perColumn))),
    step,
  );
}

function describeRuns({ series }: Panel): string {
  const counts = series.map(({ curves }) => curves.length);
  const [least, most] = [Math.min(...counts), Math.max(...counts)];
  if (counts.length === 0 || most === 1)
    return counts.length === 1 ? `${describeRepeats(series[0])}.` : "One run each.";
  return `${least < most ? `${least} to ` : ""}${most} runs${counts.length > 1 ? " each" : ""}.`;
}

/** One figure with a chart for each panel, on white, that needs no other file. */
export function drawSvg(
  panels: readonly Panel[],
  { title, size, isMean }: { title?: string; size?: Size; isMean?: boolean } = {},
): string {
  const width = Math.round(size?.width ?? (panels.length === 1 ? 808 : 1192));
  const padding = width < 500 ? 6 : 24;
  const columns = Math.min(width < 640 ? 1 : 2, panels.length);
  const step = (width - padding) / columns;
  const inner = step - padding;
  const rows = Math.ceil(panels.length / columns);

  const layOut = (chartHeight: number, isDrawn: boolean): Block => {
    const blocks = panels.map((panel) => {
      const options = {
        width: inner,
        height: chartHeight,
        pen: (series: Series) => penOf(series, panel),
        resolution: Math.round(inner / 2),
        numbered: panel.series.length > 1,
      };
      return stack([
        paragraph(panel.title, inner, title || width < 500 ? 13 : 16, BOLD),
        { markup: isDrawn ? drawChart(panel, options) : html``, height: chartHeight + 6 },
        legendOf(panel, inner),
        space(4),
        paragraph([describeRuns(panel), ...notesOf(panel)].join(" "), inner, 11, QUIET),
        space(padding),
      ]);
    });
    return stack([
      space(padding),
      ...(title ? [paragraph(title, width - 2 * padding, width < 500 ? 15 : 19, BOLD), space(6)] : []),
      ...Array.from({ length: rows }, (_, i) =>
        sideBySide(blocks.slice(i * columns, (i + 1) * columns), step),
      ),
    ]);
  };

  // Each number at a line's end needs room.
  const numbered = Math.min(SERIES_STYLES.length, Math.max(...panels.map(({ series }) => series.length)));
  const textHeight = layOut(0, false).height;
  const chartHeight = size?.height
    ? (Math.round(size.height) - textHeight) / rows
    : Math.round(Math.max(inner * 0.3 + 150, 110 + LINE * numbered));
  if (inner < LEAST_CHART.width || chartHeight < LEAST_CHART.height) {
    const least =
      inner < LEAST_CHART.width
        ? `a width of at least ${LEAST_CHART.width + 2 * padding}`
        : `a height of at least ${textHeight + rows * LEAST_CHART.height}`;
    const fewer =
      inner >= LEAST_CHART.width && panels.length > 1 && !isMean
        ? `, or add --mean to draw the mean in place of ${panels.length} charts`
        : "";
    throw new UsageError(
      `The figure and its legend do not fit in that size. Give --size ${least} pixels${fewer}.`,
    );
  }
  const figure = layOut(chartHeight, true);
  const height = Math.round(figure.height);
  return html`<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${width}" height="${height}"
    viewBox="0 0 ${width} ${height}" font-family="Inter, 'Helvetica Neue', Arial, sans-serif" font-size="12"
    color="#1b1f24" fill="currentColor">
    <title>${title ?? `Best proven score: ${panels.map((panel) => panel.title).join(", ")}`}</title>
    <rect width="${width}" height="${height}" fill="#fff"/>
    <g transform="translate(${padding},0)">${figure.markup}</g></svg>\n`.text;
}
