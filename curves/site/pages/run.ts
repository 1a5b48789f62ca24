import { formatCount, formatDuration, formatScore } from "../../../base/format.js";
import { formatDollars, formatTokens } from "../../axis.js";
import { hasLevelledOff } from "../../curve.js";
import { html, Markup } from "../../html.js";
import { contestantLabel, oneLine } from "../../labels.js";
import { type Site, type SiteRun, siteTask } from "../site.js";
import { largeChart, penAt, timePanel } from "./charts.js";
import { renderPage } from "./layout.js";
import { badges, facts, notice, speedUp, table } from "./parts.js";
import { receipt, transcriptExcerpt } from "./receipt.js";

export function runPagePath({ run }: SiteRun): string {
  return `runs/${run.name}.html`;
}

export function runPage(site: Site, siteRun: SiteRun, submissionData: string): string {
  const { run, curve, copy } = siteRun;
  const task = siteTask(site, curve);
  const pen = penAt(0);
  const dots = curve.points.map(({ submission, score, activeSeconds }) => ({
    x: activeSeconds,
    score,
    href: `#s${submission}`,
    label: `Submission ${submission}: ${formatScore(score)} after ${formatDuration(activeSeconds)}`,
    pen,
  }));
  const title = contestantLabel(curve);
  const body = html`<p class="eyebrow">Run ${run.name} on <a href="../${task.path}.html">${task.label}</a></p>
    <h1>${title}</h1><p>${badges(siteRun)}</p>
    ${curve.lane.includes("scripted") && notice("A script made this run. It is no model's result.")}
    ${curve.invalidCause && notice(`This run is invalid and counts nowhere. ${oneLine(curve.invalidCause)}`)}
    ${
      copy &&
      notice(html`<a href="#s${copy.submission}">Submission ${copy.submission}</a> is the same module as
        <a href="${copy.firstRun}.html#s${copy.firstSubmission}">one that ${copy.firstRun} had handed in</a> before
        this run began. It may be a copy, or the same idea twice.`)
    }
    ${facts(
      [
        ["Best score", html`${formatScore(curve.best, 3)} <small>${speedUp(curve.best)}</small>`],
        ["Time", formatDuration(curve.total.activeSeconds)],
        ["Submissions", formatCount(run.submissions.length)],
        ["Tokens", formatTokens(curve.total.tokens)],
        ["Cost", formatDollars(curve.total.costUsd)],
        ["At its end", hasLevelledOff(curve) ? "levelled off" : "still rising"],
      ],
      "tiles",
    )}
    <figure>${largeChart(timePanel([curve], task.label), { pen: () => pen, dots })}
    <figcaption class="note">Each dot is a proven submission. Choose one to see what changed.</figcaption></figure>
    <section><h2>Submissions</h2><div class="submissions">${submissionList(siteRun)}${VIEWER}</div></section>
    <section><h2>Receipt</h2>${receipt(task, siteRun)}</section>
    ${transcriptExcerpt(siteRun)}
    <script type="application/json" id="submission-data">${new Markup(submissionData)}</script>`;
  return renderPage(site, {
    path: runPagePath(siteRun),
    title: `${title} on ${task.label}`,
    showsCode: true,
    body,
  });
}

const VIEWER = html`<div id="viewer" role="region" aria-labelledby="viewer-title" tabindex="-1">
  <noscript>Showing a source needs JavaScript. The files are under Receipt.</noscript>
  <div class="viewer-head" hidden>
  <h3><span id="viewer-title"></span> <span class="badge" id="verdict"></span></h3><p id="explanation"></p>
  <div class="viewer-bar"><div role="group" aria-label="View">
  <button type="button" value="best">Diff from the best before</button>
  <button type="button" value="previous">Diff from the one before</button>
  <button type="button" value="source">Source</button></div>
  <span><a id="source-file" download>Source file</a> <a id="module-file" download>Module</a></span></div></div>
  <div class="code" role="region" aria-label="Code" tabindex="0"></div></div>`;

function submissionList({ run }: SiteRun): Markup {
  const onCurve = new Set(run.points.map((point) => point.submission));
  const rows = run.submissions.map(
    ({ submission, activeSeconds, verdict, score }) =>
      html`<tr${onCurve.has(submission) && html` class="point"`}><th scope="row"><a href="#s${submission}">${submission}</a></th><td class="n">${formatDuration(activeSeconds)}</td><td>${verdict}</td><td class="n">${score !== null && formatScore(score, 3)}</td></tr>\n`,
  );
  const { start, settings } = run.config;
  const first = html`<tr><th scope="row"><a href="#s0">0</a></th><td class="n">start</td><td>${settings.start}</td>
    <td class="n">${formatScore(start.score, 3)}</td></tr>`;
  return table("Submissions", ["#", ">After", "Verdict", ">Score"], [first, rows], "tall");
}
