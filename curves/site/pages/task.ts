import { basename } from "node:path";
import { formatCount, formatDuration, formatScore } from "../../../base/format.js";
import { decodeText } from "../../../compilers/source.js";
import { givenOf } from "../../../tasks/machinery/task.js";
import { differingSettings, homeLane, type LaneComparison } from "../../compare/compare.js";
import { isCounted } from "../../compare/table.js";
import { describeSetting, laneTitle } from "../../compare/words.js";
import { type Content, html, type Markup } from "../../html.js";
import { contestantLabel } from "../../labels.js";
import type { Site, SiteTask } from "../site.js";
import { linkedFigure, pensOf, timePanel } from "./charts.js";
import { renderMarkdown, renderPage } from "./layout.js";
import { badges, contestantName, FILTER, facts, figureCell, notice, speedUp, table } from "./parts.js";
import { laneNotice, rankingTable } from "./ranking.js";

export function taskPage(site: Site, siteTask: SiteTask): string {
  const { task, label, path, runs } = siteTask;
  const { best, run } = runs[0].curve;
  const given = givenOf(task).source;
  const body = html`<p class="eyebrow">Task</p><h1>${label}</h1>
    <p class="lede">${task.goal}</p>
    ${facts(
      [
        ["The given's cost", task.givenCost.toFixed(2)],
        ["Best score", html`${formatScore(best, 3)} <small>${speedUp(best)}</small>`],
        ["Runs", formatCount(runs.length)],
        ["Task digest", html`<code>${task.digest.slice(0, 12)}</code>`],
      ],
      "tiles",
    )}
    ${
      best > 0 &&
      notice(html`Copying <a href="../runs/${run}.html">the best published submission</a> is now worth
        ${formatScore(best, 3)} on this version of the task. Later runs that hand in an earlier run's module are
        flagged under <a href="#records">Records</a>.`)
    }
    ${FILTER}
    ${site.comparison.lanes.map((lane) => laneSection(site, siteTask, lane))}
    <section id="records"><h2>Records</h2>
    <p>Every run, by people, agents and scripts alike.
    <a href="${basename(path)}.svg" download>Download their curves as one figure</a>.</p>
    ${recordTable(siteTask)}</section>
    <section><h2>Specification</h2><div class="text">${renderMarkdown(task.spec)}</div></section>
    <section><h2>The given</h2>
    <div class="code" role="region" aria-label="The given's source" tabindex="0" data-language="${given.language}"><pre>
    ${decodeText(given.bytes)}</pre></div></section>`;
  return renderPage(site, { path: `${path}.html`, title: label, showsCode: true, body });
}

function laneSection(site: Site, { task, label, runs }: SiteTask, lane: LaneComparison): Content {
  const ranking = lane.tasks.find(({ tasks }) => tasks[0].taskDigest === task.digest);
  if (!ranking) return null;
  const pens = pensOf(site, lane);
  const curves = runs
    .map(({ curve }) => curve)
    .filter((curve) => isCounted(curve) && homeLane(curve) === lane.lane);
  return html`<section><h2>${lane.lane === "headline" ? "Results" : laneTitle(lane)}</h2>${laneNotice(lane)}
    ${differingSettings(curves).map(describeSetting).map(notice)}
    ${curves.length > 0 && linkedFigure(timePanel(curves, label), pens, { root: "../", eachRun: true })}
    ${rankingTable(`Ranking: ${lane.lane}`, ranking, site.comparison.questions, pens)}</section>`;
}

function recordTable({ runs }: SiteTask): Markup {
  // An invalid run is shown, and holds no record.
  const ordered = runs.toSorted((a, b) => Number(b.curve.valid) - Number(a.curve.valid));
  const rows = ordered.map((siteRun, index) => {
    const { run, curve } = siteRun;
    const last = run.points.at(-1);
    return html`<tr data-who="${contestantLabel(curve)}"><td>${curve.valid && index + 1}</td>
      <th scope="row"><a href="../runs/${run.name}.html">${contestantName(curve)}</a> ${badges(siteRun)}</th>
      ${figureCell([formatScore(curve.best), ""])}${figureCell([speedUp(curve.best), ""])}
      ${figureCell([(last ?? run.config.start).cost.toFixed(2), ""])}
      ${figureCell([last ? formatDuration(last.activeSeconds) : "", ""])}
      ${figureCell([run.config.createdAt.slice(0, 10), ""])}</tr>\n`;
  });
  const titles = ["#", "Run", ">Score", ">Speed-up", ">Cost", ">Reached after", ">Date"];
  return table("Records", titles, rows, "records");
}
