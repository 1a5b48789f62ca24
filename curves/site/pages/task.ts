import { formatCount, formatDuration, formatScore } from "../../../base/format.js";
import { LANGUAGES } from "../../../compilers/languages.js";
import { decodeText } from "../../../compilers/source.js";
import { givenOf } from "../../../tasks/machinery/task.js";
import { formatDollars, formatTokens } from "../../axis.js";
import { differingSettings, type LaneComparison } from "../../compare/compare.js";
import { describeSetting, HOW_TO_READ, laneTitle } from "../../compare/words.js";
import { homeLane, isCounted } from "../../curve.js";
import { type Content, html, type Markup } from "../../html.js";
import { tablesPath, taskFigures } from "../figures.js";
import { authorOf, type Site, type SiteTask, subjectOf } from "../site.js";
import { figureViews, penOf, tiedTo } from "./charts.js";
import { renderMarkdown, renderPage } from "./layout.js";
import {
  badges,
  contestantName,
  costUnit,
  FILTER,
  facts,
  figureCell,
  notice,
  speedUp,
  table,
} from "./parts.js";
import { laneNotice, rankingTable, tableFiles } from "./ranking.js";
import { timingSection } from "./timing.js";

export function taskPage(site: Site, siteTask: SiteTask): string {
  const { task, label, path, runs } = siteTask;
  const { best, run } = runs[0].curve;
  const record = runs.find(({ curve }) => curve.valid)?.curve;
  const given = givenOf(task).source;
  const body = html`<p class="eyebrow">${familyLink(site, siteTask) || "Task"}</p><h1>${label}</h1>
    <p class="lede">${task.goal}</p>
    ${facts(
      [
        [
          "Best score",
          record
            ? html`${formatScore(record.best, 3)} <small>${speedUp(record.best)}</small>`
            : "no valid run",
        ],
        ["The given's cost", html`${task.givenCost.toFixed(2)} <small>${costUnit(task)}</small>`],
        ["Runs", formatCount(runs.length)],
        ["Task digest", html`<code>${task.digest.slice(0, 12)}</code>`],
      ],
      "tiles",
    )}
    ${
      best > 0 &&
      notice(html`Copying <a href="../runs/${run}.html">the best published submission</a>${!runs[0].curve.valid && ", whose run is invalid,"} is now worth
        ${formatScore(best, 3)} on this version of the task. Later runs that hand in an earlier run's module are
        flagged under <a href="#records">Records</a>.`)
    }
    ${FILTER}
    ${site.comparison.lanes.map((lane) => laneSection(site, siteTask, lane))}
    <section id="records"><h2>Records</h2>
    <p>Every run, by people, agents and scripts alike. Instructions are the ${costUnit(task)} of its best submission.</p>
    ${recordTable(site, siteTask)}</section>${timingSection(site, siteTask)}
    <section><h2>Specification</h2><div class="text">${renderMarkdown(task.spec)}</div></section>
    <section><h2>The given</h2>
    <div class="code" role="region" aria-label="The given's source" tabindex="0" data-grammar="${given.language === "wasm" ? "" : LANGUAGES[given.language].grammar}"><pre>
    ${decodeText(given.bytes)}</pre></div></section>`;
  return renderPage(site, { path: `${path}.html`, title: label, scripts: ["code"], body });
}

function familyLink(site: Site, { task }: SiteTask): Content {
  const draws = site.comparison.lanes.flatMap((lane) => lane.draws ?? []);
  const table = draws.find(({ tasks }) => tasks[0].taskDigest === task.digest);
  const family = table && subjectOf(site, table);
  return family && html`A draw of <a href="../${family.path}.html">${family.label}</a>`;
}

function laneSection(site: Site, { task, runs }: SiteTask, lane: LaneComparison): Content {
  const ranking = (lane.draws ?? lane.tasks).find(({ tasks }) => tasks[0].taskDigest === task.digest);
  if (!ranking) return null;
  const curves = runs
    .map(({ curve }) => curve)
    .filter((curve) => isCounted(curve) && homeLane(curve) === lane.lane);
  return html`<section><h2>${lane.lane === "headline" ? "Results" : laneTitle(lane)}</h2>${laneNotice(lane)}
    ${differingSettings(curves).map(describeSetting).map(notice)}
    ${figureViews(taskFigures(site, lane, ranking), { root: "../", eachRun: true })}
    ${rankingTable(site, lane, ranking)}
    <p class="note caption"><span>${HOW_TO_READ}</span>${tableFiles(`../${tablesPath(lane)}`)}</p></section>`;
}

function recordTable(site: Site, { runs }: SiteTask): Markup {
  // An invalid run is shown, and holds no record.
  const ordered = runs.toSorted((a, b) => Number(b.curve.valid) - Number(a.curve.valid));
  const rows = ordered.map((siteRun, index) => {
    const { run, curve } = siteRun;
    const last = run.points.at(-1);
    return html`<tr ${tiedTo(penOf(site, curve), curve)}><td>${curve.valid && index + 1}</td>
      <th scope="row"><a href="../runs/${run.name}.html">${contestantName(authorOf(siteRun))}</a> ${badges(siteRun)}</th>
      ${figureCell([formatScore(curve.best), ""])}${figureCell([speedUp(curve.best), ""])}
      ${figureCell([(last ?? run.config.start).cost.toFixed(2), ""])}
      ${figureCell([formatTokens(curve.total.tokens), ""])}${figureCell([formatDollars(curve.total.costUsd), ""])}
      ${figureCell([last ? formatDuration(last.activeSeconds) : "", ""])}
      ${figureCell([run.config.createdAt.slice(0, 10), ""])}</tr>\n`;
  });
  const titles = [
    "#",
    "Run",
    ">Score",
    ">Speed-up",
    ">Instructions",
    ">Tokens",
    ">Dollars",
    ">Reached after",
    ">Date",
  ];
  return table("Records", titles, rows, "records");
}
