import { formatCount, formatScore } from "../../../base/format.js";
import { homeLane, type LaneComparison } from "../../compare/compare.js";
import { isCounted, type Row, type Table } from "../../compare/table.js";
import {
  HOW_TO_READ,
  laneTitle,
  rankedBy,
  scoreFigure,
  suiteTitle,
  warningsOf,
} from "../../compare/words.js";
import { type Content, html, type Markup } from "../../html.js";
import { contestantKey, oneLine, plural, shorten } from "../../labels.js";
import { SERIES_STYLES } from "../../palette.js";
import { beatenTasks, type Site, siteTask } from "../site.js";
import {
  legend,
  linkedFigure,
  type Pens,
  pensOf,
  REPEATS_NOTE,
  smallChart,
  tiedTo,
  timePanel,
} from "./charts.js";
import { renderPage } from "./layout.js";
import { badges, contestantName, FILTER, facts, figureCell, notice, speedUp, table } from "./parts.js";
import { laneNotice, nameCell, rankingTable } from "./ranking.js";

export function frontPage(site: Site): string {
  const { lanes, uncounted } = site.comparison;
  const points = site.runs.reduce((sum, { curve }) => sum + curve.points.length, 0);
  const body = html`<h1>${oneLine(site.title)}</h1>
    <p class="lede">Each task hands an agent a primitive and asks for a faster one. A score of 0 is the code it was
    given, and +1 is twice as fast. Only submissions that are proven right on every input count.</p>
    ${facts(
      [
        ["Runs", formatCount(site.runs.length)],
        ["Invalid", uncounted.length > 0 ? html`<a href="#uncounted">${uncounted.length}</a>` : "0"],
        ["Missing", site.missing.length > 0 && html`<a href="#uncounted">${site.missing.length}</a>`],
        ["Proven points", formatCount(points)],
        ["Check it yourself", html`<a href="data.html"><code>jbench audit .</code></a>`],
      ],
      "tiles",
    )}
    ${FILTER}
    ${lanes.map((lane) => laneSection(site, lane))}
    ${copyingSection(site)}
    ${uncountedSection(site)}`;
  return renderPage(site, { path: "index.html", body });
}

function taskLink(site: Site, { tasks: [version] }: Table): Markup {
  const { path, label } = siteTask(site, version);
  return html`<a href="${path}.html">${label}</a>`;
}

function laneSection(site: Site, lane: LaneComparison): Markup {
  const { lanes, questions } = site.comparison;
  const pens = pensOf(site, lane);
  const [first] = lane.tasks;
  return html`<section>
    <h2>${laneTitle(lane)}</h2>
    ${laneNotice(lane)}${warningsOf(lane).map(notice)}
    <h3>${lane.suite ? suiteTitle(lane) : taskLink(site, first)}</h3>
    ${rankingTable(`Ranking: ${lane.lane}`, lane.suite ?? first, questions, pens)}
    ${lane === lanes[0] && html`<p class="note">${HOW_TO_READ}</p>`}
    ${lane.tasks.length > 1 && html`<h3>${rankedBy(questions)} on each task</h3>${taskTable(site, lane, pens)}`}
    ${lane === lanes[0] && curveCharts(site, lane, pens)}
    </section>`;
}

function taskTable(site: Site, lane: LaneComparison, pens: Pens): Markup {
  const byContestant = (rows: Row[]) => new Map(rows.map((row) => [contestantKey(row), row]));
  const columns = lane.tasks.map(({ rows }) => byContestant(rows));
  const everyone = byContestant([lane.suite ?? [], lane.tasks].flat().flatMap(({ rows }) => rows));
  const rows = [...everyone].map(([key, row]) => {
    const cells = columns.map((column) => {
      const measures = column.get(key)?.measures;
      if (!measures) return html`<td class="n lacks">none</td>`;
      const [value, interval] = scoreFigure(measures.score);
      return figureCell([value, `${interval} n=${measures.runs}`.trim()]);
    });
    return html`<tr ${tiedTo(pens(row), row)}>${nameCell(row, pens(row))}${cells}</tr>\n`;
  });
  const titles = ["Model and agent", ...lane.tasks.map((task) => taskLink(site, task))];
  return table(`Scores by task: ${lane.lane}`, titles, rows, "by-task");
}

/** Only the first lane, and only its leaders, so that the page stays small however many runs there are. */
function curveCharts(site: Site, lane: LaneComparison, pens: Pens): Content {
  const charts = lane.tasks.flatMap((ranking) => {
    const { runs, label } = siteTask(site, ranking.tasks[0]);
    const leaders = ranking.rows.slice(0, SERIES_STYLES.length).map(contestantKey);
    const curves = runs
      .map(({ curve }) => curve)
      .filter(
        (curve) =>
          isCounted(curve) && homeLane(curve) === lane.lane && leaders.includes(contestantKey(curve)),
      );
    const more = ranking.rows.length - leaders.length;
    const caption = html`${taskLink(site, ranking)} ${more > 0 && html`<small>${more} more on its page</small>`}`;
    return curves.length > 0 ? [{ panel: timePanel(curves, label), caption }] : [];
  });
  if (charts.length === 0) return null;
  const heading = html`<h3>Best proven score over time</h3>`;
  if (charts.length === 1)
    return html`${heading}<p>${charts[0].caption}</p>${linkedFigure(charts[0].panel, pens)}`;
  const figures = charts.map(
    ({ panel, caption }) =>
      html`<figure><figcaption>${caption}</figcaption>${smallChart(panel, pens)}${legend(panel, pens)}</figure>`,
  );
  return html`${heading}<div class="grid">${figures}</div><p class="note">${REPEATS_NOTE}</p>`;
}

function copyingSection(site: Site): Content {
  const rows = beatenTasks(site).map(({ path, label, runs }) => {
    const [{ curve }] = runs;
    const copies = runs.filter(({ copy }) => copy).length;
    return html`<tr><th scope="row"><a href="${path}.html">${label}</a></th>
      ${figureCell([formatScore(curve.best, 3), speedUp(curve.best)])}
      <td><a href="runs/${curve.run}.html">${contestantName(curve)}</a> ${badges(runs[0])}</td>
      <td class="n">${copies > 0 ? html`<a href="${path}.html#records">${plural(copies, "run")}</a>` : "none"}</td></tr>`;
  });
  const titles = ["Task", ">A copy scores", "Published by", ">Later runs with an earlier module"];
  return (
    rows.length > 0 &&
    html`<section><h2>What copying is worth now</h2>
      <p>These submissions beat their task's given, and their sources are on this site. Anyone can hand one in and get
      its score, until it becomes the given of the task's next version.</p>
      ${table("What copying is worth", titles, rows)}</section>`
  );
}

function uncountedSection({ comparison: { uncounted }, missing }: Site): Content {
  const row = (run: Content, task: string, cause: string) =>
    html`<tr><th scope="row">${run}</th><td>${oneLine(task)}</td><td class="prose">${oneLine(cause)}</td></tr>\n`;
  const rows = [
    ...uncounted.map(({ run, task, cause }) =>
      row(html`<a href="runs/${run}.html">${run}</a>`, task, shorten(cause, 200)),
    ),
    ...missing.map(({ id, task, reason }) => row(id, task, `missing (${reason})`)),
  ];
  return (
    rows.length > 0 &&
    html`<section id="uncounted"><h2>Runs that count nowhere</h2>
      ${table("Invalid and missing runs", ["Run", "Task", "Why"], rows)}</section>`
  );
}
