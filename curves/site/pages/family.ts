import { loadFamily } from "../../../tasks/machinery/families/registry.js";
import type { LaneComparison } from "../../compare/compare.js";
import type { Table } from "../../compare/table.js";
import { HOW_TO_READ, laneTitle, rankedBy } from "../../compare/words.js";
import { type Content, html } from "../../html.js";
import { tablesPath, taskFigures } from "../figures.js";
import { type Site, siteTask, subjectOf } from "../site.js";
import { figureViews } from "./charts.js";
import { renderPage } from "./layout.js";
import { FILTER, notice } from "./parts.js";
import { laneNotice, rankingTable, scoreGrid, tableFiles } from "./ranking.js";

/** `table` is the family's, in any lane. */
export async function familyPage(site: Site, table: Table): Promise<string> {
  const { label, path } = subjectOf(site, table);
  const { goal, members } = await loadFamily(label.split("@")[0], table.tasks[0].taskVersion);
  const body = html`<p class="eyebrow">Family</p><h1>${label}</h1>
    <p class="lede">${goal}</p>
    ${notice(`Each draw is a format of its own, and every model had the same ones. Their solutions are on this site, so a
      later run from the seed ${site.seed} could copy them. They are wrong for the draws of any other seed.`)}
    ${FILTER}
    ${site.comparison.lanes.map((lane) => laneSection(site, lane, label, members))}`;
  return renderPage(site, { path: `${path}.html`, title: label, body });
}

function laneSection(site: Site, lane: LaneComparison, family: string, members: readonly string[]): Content {
  const isOwn = ({ tasks }: Table) => tasks[0].family === family;
  const ranking = lane.tasks.find(isOwn);
  if (!ranking) return null;
  const draws = lane.draws?.filter(isOwn) ?? [];
  // The members of scripted draws are the scripted ones, and so on.
  const membersLane = lane.lane.replace(/[^ ]+$/, "member");
  const beside = site.comparison.lanes
    .flatMap((other) => (other.lane === membersLane ? other.tasks : []))
    .filter(({ tasks }) => members.includes(tasks[0].task));
  const titles = [...draws, ...beside].map(({ tasks: [task] }) => {
    const { path, label } = siteTask(site, task);
    return html`<a href="../${path}.html">${task.family ? task.task.split(":").at(-1) : label}</a>`;
  });
  return html`<section><h2>${laneTitle(lane)}</h2>${laneNotice(lane)}
    ${figureViews(taskFigures(site, lane, ranking), { root: "../", eachRun: true })}
    ${rankingTable(site, lane, ranking)}
    <p class="note caption"><span>${HOW_TO_READ}</span>${tableFiles(`../${tablesPath(lane)}`)}</p>
    <h3>${rankedBy(site.comparison.questions)} on each draw${beside.length > 0 && " and member"}</h3>
    ${scoreGrid(site, `Scores by draw: ${lane.lane}`, { suite: ranking, tasks: [...draws, ...beside] }, titles)}
    ${
      beside.length > 0 &&
      html`<p class="note">Members are real formats, and count in no headline. A model that does far better on one than
      on the draws, compared with other models, has probably memorised it.</p>`
    }</section>`;
}
