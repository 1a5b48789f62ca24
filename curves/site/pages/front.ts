import { formatCount, formatScore } from "../../../base/format.js";
import { hasTasks } from "../../compare/by-task.js";
import type { LaneComparison } from "../../compare/compare.js";
import { describeGap, describeLead, leadTable } from "../../compare/lead.js";
import { scoresAt } from "../../compare/measures.js";
import type { Table } from "../../compare/table.js";
import { HOW_TO_READ, laneTitle, rankedBy, suiteTitle, warningsOf } from "../../compare/words.js";
import { compareNames, hasDraws } from "../../group.js";
import { type Content, html, type Markup } from "../../html.js";
import { oneLine, plural, shorten } from "../../labels.js";
import { difference } from "../../statistics.js";
import {
  byTaskPath,
  type Figure,
  leadersOf,
  leadFigures,
  leadLane,
  tablesPath,
  taskFigureFiles,
  timePanel,
} from "../figures.js";
import { authorOf, beatenTasks, type Site, subjectOf } from "../site.js";
import { figureFiles, figureViews, legend, penOf, smallChart } from "./charts.js";
import { renderPage } from "./layout.js";
import { badges, contestantName, FILTER, facts, figureCell, notice, speedUp, table } from "./parts.js";
import { laneNotice, rankingTable, scoreGrid, tableFiles } from "./ranking.js";

export function frontPage(site: Site): string {
  const { lanes, uncounted, questions } = site.comparison;
  const lead = leadLane(site);
  const figures = leadFigures(site);
  const points = site.runs.reduce((sum, { curve }) => sum + curve.points.length, 0);
  const body = html`<h1>${oneLine(site.title)}</h1>
    ${laneNotice(lead)}
    <p class="lead">${describeLead(lead, questions)}</p>
    ${figureViews(figures, { eachRun: !lead.suite })}
    <div class="gaps" aria-live="polite">${figures.length > 0 && gaps(site, leadTable(lead), figures[0])}</div>
    <p class="note">Each task hands an agent a primitive and asks for a faster one. Speed is counted in weighted
    instructions, <a href="method.html">not timed</a>: a score of 0 is the code it was given, and +1 is half its count. Only submissions that are proven right on every input count.</p>
    ${[lead, ...lanes.filter((lane) => lane !== lead)].map((lane) => laneSection(site, lane, lane === lead))}
    ${copyingSection(site)}
    ${uncountedSection(site)}
    <section><h2>The evidence</h2>
    ${facts(
      [
        ["Runs", formatCount(site.runs.length)],
        ["Invalid", uncounted.length > 0 ? html`<a href="#uncounted">${uncounted.length}</a>` : "0"],
        ["Missing", site.missing.length > 0 && html`<a href="#uncounted">${site.missing.length}</a>`],
        ["Proven points", formatCount(points)],
        ["Check it yourself", html`<a href="data.html"><code>jbench audit</code></a>`],
      ],
      "tiles",
    )}</section>`;
  return renderPage(site, { path: "index.html", body });
}

/** A sentence for each pair that a reader can pick. The page's script shows those that are picked. */
function gaps(site: Site, { rows }: Table, { panel }: Figure): Content {
  const paired = panel.series[0]?.byTask.map(hasDraws);
  const scored = rows.flatMap((row) => {
    const series = panel.series.find(({ place }) => place === site.places(row));
    const samples = series && scoresAt(series.byTask, site.comparison.questions.headlineSeconds);
    return samples ? [{ row, samples, name: penOf(site, row).className }] : [];
  });
  return scored.map((above, index) =>
    scored.slice(index + 1).map((below) => {
      const sentence = describeGap(above.row, below.row, difference(above.samples, below.samples, paired));
      return html`<p data-pair="${above.name} ${below.name}" hidden>${sentence}.</p>\n`;
    }),
  );
}

function taskLink(site: Site, table: Table): Markup {
  const { path, label } = subjectOf(site, table);
  return html`<a href="${path}.html">${label}</a>`;
}

function laneSection(site: Site, lane: LaneComparison, isLead: boolean): Markup {
  const ranking = leadTable(lane);
  return html`<section>
    <h2>${laneTitle(lane)}</h2>
    ${!isLead && laneNotice(lane)}${warningsOf(lane).map(notice)}
    <div class="heading"><h3>${lane.suite ? suiteTitle(lane) : taskLink(site, ranking)}</h3>${isLead && FILTER}</div>
    ${rankingTable(site, lane, ranking)}
    <p class="note caption"><span>${isLead && HOW_TO_READ}</span>${tableFiles(tablesPath(lane))}</p>
    ${
      hasTasks(lane) &&
      html`<h3>${rankedBy(site.comparison.questions)} on each task</h3>${taskTable(site, lane)}
    <p class="note caption"><span></span>${tableFiles(byTaskPath(lane))}</p>`
    }
    ${isLead && hasTasks(lane) && taskCharts(site, lane)}
    </section>`;
}

function taskTable(site: Site, lane: LaneComparison): Markup {
  const links = lane.tasks.map((task) => taskLink(site, task));
  return scoreGrid(site, `Scores by task: ${lane.lane}`, lane, links);
}

function taskCharts(site: Site, lane: LaneComparison): Content {
  const charts = lane.tasks
    .map((ranking) => ({ ranking, panel: timePanel(site, lane, leadersOf(ranking)) }))
    .filter(({ panel }) => panel.series.length > 0);
  const figures = charts.map(({ ranking, panel }) => {
    const more = ranking.rows.length - leadersOf(ranking).rows.length;
    return html`<figure><figcaption class="caption"><span>${taskLink(site, ranking)}
      ${more > 0 && html`<small>${more} more on its page</small>`}</span>
      ${figureFiles(taskFigureFiles(site, lane, ranking))}</figcaption>${smallChart(panel)}</figure>`;
  });
  const series = charts.flatMap(({ panel }) => panel.series).sort((a, b) => a.place - b.place);
  return (
    charts.length > 0 &&
    html`<h3>Mean score over time on each task</h3>${legend(series, { scores: false })}<div class="grid">${figures}</div>`
  );
}

function copyingSection(site: Site): Content {
  const rows = beatenTasks(site).map(({ path, label, runs }) => {
    const [{ curve }] = runs;
    const copies = runs.filter(({ copy }) => copy).length;
    return html`<tr><th scope="row"><a href="${path}.html">${label}</a></th>
      ${figureCell([formatScore(curve.best, 3), speedUp(curve.best)])}
      <td><a href="runs/${curve.run}.html">${contestantName(authorOf(runs[0]))}</a> ${badges(runs[0])}</td>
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
    ...uncounted
      .toSorted((a, b) => compareNames(a.run, b.run))
      .map(({ run, task, cause }) =>
        row(html`<a href="runs/${run}.html">${run}</a>`, task, shorten(cause, 200)),
      ),
    ...missing
      .toSorted((a, b) => compareNames(a.id, b.id))
      .map(({ id, task, reason }) => row(id, task, `missing (${reason})`)),
  ];
  return (
    rows.length > 0 &&
    html`<section id="uncounted"><h2>Runs that count nowhere</h2>
      ${table("Invalid and missing runs", ["Run", "Task", "Why"], rows)}</section>`
  );
}
