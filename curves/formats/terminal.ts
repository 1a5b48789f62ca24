import { formatScore } from "../../base/format.js";
import { amountAt, type Scale, scaleTitle, shareOf, ticksOf } from "../axis.js";
import { oneLine } from "../labels.js";
import { describeRepeats, endOf, type Panel, type Series, type Step, scoreRange, stepAt } from "../series.js";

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

type Paint = (series: Series, text: string) => string;

const strokeOf = ({ place }: Series): number => place % STROKES.length;

export function drawInTerminal(panels: readonly Panel[], style: TerminalStyle): string {
  return `${panels.map((panel) => drawPanel(panel, style)).join("\n\n")}\n`;
}

function drawPanel(panel: Panel, style: TerminalStyle): string {
  const width = Math.max(24, Math.min(style.width, 100) - MARGIN - 3);
  const paint: Paint = (series, text) =>
    style.colour ? `\x1b[${COLOURS[strokeOf(series)]}m${text}\x1b[39m` : text;
  const { low, high } = scoreRange(panel);
  const rowOf = (score: number) =>
    Math.round(Math.min(1, Math.max(0, (high - score) / (high - low))) * (HEIGHT - 1));

  const grid = Array.from({ length: HEIGHT }, (_, row) => Array(width).fill(row === rowOf(0) ? "·" : " "));
  // The best series is drawn last, so that it lies on top, and every line lies above every band.
  const drawn = panel.series.filter(
    (series) => panel.series.find((other) => strokeOf(other) === strokeOf(series)) === series,
  );
  const traces = drawn.map((series) => ({ series, columns: sample(series, panel.scale, width) })).reverse();
  for (const { series, columns } of traces) {
    for (const [x, { interval }] of columns.entries()) {
      if (!interval) continue;
      for (let row = rowOf(interval.high); row <= rowOf(interval.low); row++)
        grid[row][x] = paint(series, BAND);
    }
  }
  for (const { series, columns } of traces) {
    const strokes = [...STROKES[strokeOf(series)]];
    const [level, upright, lowerCorner, upperCorner] = strokes.map((char) => paint(series, char));
    let before = rowOf(stepAt(series, panel.scale, -1).mean);
    for (const [x, { mean }] of columns.entries()) {
      const now = rowOf(mean);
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
  const legend = [...drawLegend(panel, drawn, paint), ...panel.omissions];
  return [heading, "", ...rows, ...drawAxis(panel.scale, width), "", ...legend].join("\n");
}

/** The score at the right edge of each column, up to the column in which the longest run ends. */
function sample(series: Series, scale: Scale, width: number): Step[] {
  const end = endOf(series, scale);
  const length = Math.max(1, Math.ceil(shareOf(scale, end) * width));
  return Array.from({ length }, (_, x) =>
    stepAt(series, scale, x === length - 1 ? end : amountAt(scale, (x + 1) / width)),
  );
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

function drawLegend({ series }: Panel, drawn: readonly Series[], paint: Paint): string[] {
  return series.map((one) => {
    const key = drawn.includes(one) ? paint(one, STROKES[strokeOf(one)][0].repeat(3)) : "   ";
    const { mean, interval } = one.final;
    const notes = [
      describeRepeats(one),
      interval && `${BAND} 95 % interval ${formatScore(interval.low)} to ${formatScore(interval.high)}`,
      !drawn.includes(one) && "not drawn",
      ...new Set(one.curves.map((curve) => curve.invalidCause && oneLine(curve.invalidCause))),
    ];
    return `  ${key} ${formatScore(mean).padStart(7)}  ${one.label}: ${notes.filter(Boolean).join(", ")}`;
  });
}
