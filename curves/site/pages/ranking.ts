import type { Pen } from "../../chart.js";
import { rowsByTask } from "../../compare/by-task.js";
import type { LaneComparison } from "../../compare/compare.js";
import { TABLE_FORMATS } from "../../compare/exports.js";
import { type Row, rankOf, type Table } from "../../compare/table.js";
import {
  columnsOf,
  describeDifferences,
  describeMissing,
  knowsUse,
  runsFigure,
  scoreFigure,
} from "../../compare/words.js";
import type { AsideTag } from "../../curve.js";
import { type Content, html, type Markup } from "../../html.js";
import type { Estimate } from "../../statistics.js";
import type { Site } from "../site.js";
import { penOf, swatch, tiedTo } from "./charts.js";
import { contestantName, describeUse, downloads, figureCell, LANE_NOTES, notice, table } from "./parts.js";

const BAR_WIDTH = 80;

export function laneNotice({ lane }: LaneComparison): Content {
  const notes = lane.split(", ").flatMap((tag) => LANE_NOTES[tag as AsideTag] ?? []);
  return notes.length > 0 && notice(notes.join(" "));
}

function nameCell(row: Row, pen: Pen): Markup {
  return html`<th scope="row">${swatch(pen)}${contestantName(row)}</th>`;
}

/** `path` leads from the page to the files, and has no extension. */
export function tableFiles(path: string): Markup {
  return downloads(Object.values(TABLE_FORMATS).map(({ name, extension }) => [name, `${path}.${extension}`]));
}

export function rankingTable(site: Site, { lane }: LaneComparison, ranking: Table): Markup {
  const [ranked, ...others] = columnsOf(site.comparison.questions, ranking);
  const use = others.splice(0, knowsUse(ranking) ? 2 : 0);
  const bar = intervalBars(ranking.rows.flatMap((row) => row.measures?.score ?? []));
  const rows = ranking.rows.map((row) => {
    const { measures } = row;
    const pen = penOf(site, row);
    const runs = figureCell(runsFigure(row));
    const cells = measures
      ? html`${figureCell(ranked.figure(measures))}<td class="bar">${measures.score && bar(measures.score, pen)}</td>
          ${use.map(({ figure }) => figureCell(figure(measures)))}<td class="verdicts">${verdicts(row, ranking)}</td>${runs}${others.map(({ figure }) => figureCell(figure(measures)))}`
      : html`<td class="lacks" colspan="${3 + use.length}">${describeMissing(row, ranking)}</td>${runs}<td colspan="${others.length}"></td>`;
    return html`<tr ${tiedTo(pen, row)}><td>${rankOf(row, ranking)}</td>${nameCell(row, pen)}${cells}</tr>\n`;
  });
  const { rows: all } = ranking;
  const titles = [
    "#",
    "Model and agent",
    `>${ranked.title}`,
    all.some((row) => row.measures?.score?.interval) ? "95 % interval" : "",
    ...use.map(({ title }) => `>${title}`),
    all.some((row) => row.against.length > 0) ? "Difference" : "",
    ">Runs",
  ];
  return table(`Ranking: ${lane}`, [...titles, ...others.map(({ title }) => `>${title}`)], rows, "ranking");
}

/** Contestants in the order of `suite`, with a column for each of `tasks`. */
export function scoreGrid(
  site: Site,
  label: string,
  tables: Pick<LaneComparison, "suite" | "tasks">,
  titles: readonly Content[],
): Markup {
  const rows = rowsByTask(tables).map(({ row, tasks }) => {
    const cells = tasks.map((measures) => {
      if (!measures) return html`<td class="n lacks">none</td>`;
      const [value, interval] = scoreFigure(measures.score);
      const use = describeUse(measures).replace(" tokens", "");
      return html`<td class="n">${value} <small>${interval} n=${measures.runs}</small>${use && html`<small>${use}</small>`}</td>`;
    });
    return html`<tr ${tiedTo(penOf(site, row), row)}>${nameCell(row, penOf(site, row))}${cells}</tr>\n`;
  });
  return table(label, ["Model and agent", ...titles], rows, "by-task");
}

function verdicts(row: Row, ranking: Table): Content {
  const sized = describeDifferences(row, ranking, { sizes: true });
  const plain = describeDifferences(row, ranking);
  return sized === plain ? plain : html`<span data-tip="${sized}">${plain}</span>`;
}

/** Draws scores on one scale that holds them all, and the given's 0. */
function intervalBars(scores: readonly Estimate[]): (score: Estimate, pen: Pen) => Markup {
  const ends = scores.flatMap(({ mean, interval }) => (interval ? [interval.low, interval.high] : [mean]));
  const [low, high] = [Math.min(0, ...ends), Math.max(0.01, ...ends)];
  const x = (score: number) => (2 + ((score - low) / (high - low)) * (BAR_WIDTH - 4)).toFixed(1);
  return ({ mean, interval }, { colour }) =>
    html`<svg aria-hidden="true" color="${colour}"><path class="zero" d="M${x(0)} 0v20"/>${
      interval && html`<path class="interval" d="M${x(interval.low)} 10H${x(interval.high)}"/>`
    }<path d="M${x(mean)} 3v14"/></svg>`;
}
