import { formatScore } from "../../base/format.js";
import { amountAt, type Scale, scaleTitle, shareOf, ticksOf } from "../axis.js";
import { scoreAt } from "../curve.js";
import { oneLine } from "../labels.js";
import { describeRepeats, type Panel, type Series, scoreRange } from "../series.js";
import { median } from "../statistics.js";

export interface TerminalStyle {
  width: number;
  colour: boolean;
}

const HEIGHT = 13;
const MARGIN = 8;
const BAND = "░";
// Level, upright, and the lower and upper corner of a rise. Shapes differ so that colour is never needed.
const STROKES = ["━┃┛┏", "─│╯╭", "═║╝╔", "╌╎┘┌", "╍╏┛┏", "┈┊╯╭"];
const COLOURS = [36, 33, 35, 32, 34, 31];

type Paint = (series: number, text: string) => string;

export function drawInTerminal(panels: readonly Panel[], style: TerminalStyle): string {
  return `${panels.map((panel) => drawPanel(panel, style)).join("\n\n")}\n`;
}

function drawPanel(panel: Panel, style: TerminalStyle): string {
  const width = Math.max(24, Math.min(style.width, 100) - MARGIN - 3);
  const paint: Paint = (series, text) => (style.colour ? `\x1b[${COLOURS[series]}m${text}\x1b[39m` : text);
  const { low, high } = scoreRange(panel);
  const rowOf = (score: number) => Math.round(((high - score) / (high - low)) * (HEIGHT - 1));

  const grid = Array.from({ length: HEIGHT }, (_, row) => Array(width).fill(row === rowOf(0) ? "·" : " "));
  // The best series is drawn last, so that it lies on top, and every line lies above every band.
  const traces = panel.series
    .slice(0, STROKES.length)
    .map((series, index) => ({ index, columns: sample(series, panel.scale, width) }))
    .reverse();
  for (const { index, columns } of traces) {
    for (const [x, scores] of columns.entries()) {
      const [top, bottom] = [rowOf(Math.max(...scores)), rowOf(Math.min(...scores))];
      for (let row = top; row <= bottom; row++) grid[row][x] = paint(index, BAND);
    }
  }
  for (const { index, columns } of traces) {
    const [level, upright, lowerCorner, upperCorner] = [...STROKES[index]].map((char) => paint(index, char));
    let before = rowOf(median(panel.series[index].curves.map((curve) => curve.startScore)));
    for (const [x, scores] of columns.entries()) {
      const now = rowOf(median(scores));
      for (let row = now + 1; row < before; row++) grid[row][x] = upright;
      grid[before][x] = now === before ? level : lowerCorner;
      if (now < before) grid[now][x] = upperCorner;
      before = now;
    }
  }

  const rows = grid.map((cells, row) => {
    const score = row === rowOf(0) ? 0 : high - (row / (HEIGHT - 1)) * (high - low);
    const isLabelled = row === rowOf(0) || (row % 3 === 0 && Math.abs(row - rowOf(0)) > 1);
    const label = isLabelled ? `${formatScore(score, high - low < 0.2 ? 3 : 2)} ┤` : "│";
    return (label.padStart(MARGIN + 1) + cells.join("")).trimEnd();
  });
  const heading = `${panel.title}: best proven score by ${scaleTitle(panel.scale).toLowerCase()}`;
  return [heading, "", ...rows, ...drawAxis(panel.scale, width), "", ...drawLegend(panel, paint)].join("\n");
}

/** The repeats' scores at the right edge of each column, up to the column in which the longest ends. */
function sample({ curves }: Series, scale: Scale, width: number): number[][] {
  const { of } = scale.axis;
  const end = Math.max(...curves.map((curve) => curve.total[of] ?? 0));
  const length = Math.max(1, Math.ceil(shareOf(scale, end) * width));
  return Array.from({ length }, (_, x) => {
    const amount = x === length - 1 ? end : amountAt(scale, (x + 1) / width);
    return curves.map((curve) => scoreAt(curve, amount, of));
  });
}

function drawAxis(scale: Scale, width: number): string[] {
  const line = ["└", ..."─".repeat(width)];
  let labels = "";
  for (const tick of ticksOf(scale, width / 10)) {
    const x = Math.round(shareOf(scale, tick) * width);
    const text = tick === 0 ? "0" : scale.axis.format(tick);
    if (x > 0) line[x] = "┬";
    labels = labels.padEnd(MARGIN + Math.min(x - (text.length >> 1), width + 1 - text.length)) + text;
  }
  return [" ".repeat(MARGIN) + line.join(""), labels];
}

function drawLegend({ series }: Panel, paint: Paint): string[] {
  return series.map((one, index) => {
    const key = index < STROKES.length ? paint(index, STROKES[index][0].repeat(3)) : "   ";
    const finals = one.curves.map((curve) => curve.best);
    const notes = [
      describeRepeats(one),
      finals.length > 1 &&
        `${BAND} ${formatScore(Math.min(...finals))} to ${formatScore(Math.max(...finals))}`,
      index >= STROKES.length && "not drawn",
      ...new Set(one.curves.map((curve) => curve.invalidCause && oneLine(curve.invalidCause))),
    ];
    return `  ${key} ${formatScore(one.final).padStart(7)}  ${one.label}: ${notes.filter(Boolean).join(", ")}`;
  });
}
