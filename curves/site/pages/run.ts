import { formatCount, formatDuration, formatScore } from "../../../base/format.js";
import { formatDollars, formatTokens } from "../../axis.js";
import { endingOf } from "../../compare/measures.js";
import { html, Markup } from "../../html.js";
import { contestantLabel, oneLine } from "../../labels.js";
import type { RunDetails } from "../copy-run.js";
import { runFigure } from "../figures.js";
import { type Gain, gainsOf } from "../gains.js";
import { authorOf, type Site, type SiteRun, siteTask } from "../site.js";
import { figureFiles, largeChart, penOf } from "./charts.js";
import { renderPage } from "./layout.js";
import { badges, facts, notice, speedUp, table } from "./parts.js";
import { receipt } from "./receipt.js";
import { transcriptSection } from "./transcript.js";

export function runPagePath({ run }: SiteRun): string {
  return `runs/${run.name}.html`;
}

export function runPage(site: Site, siteRun: SiteRun, { submissionData, transcript }: RunDetails): string {
  const { run, curve, copy } = siteRun;
  const task = siteTask(site, curve);
  const pen = { ...penOf(site, curve), dash: "" };
  const figure = runFigure(site, siteRun);
  const gains = gainsOf(run);
  const largest = gains.findIndex(({ isLargest }) => isLargest) + 1;
  const gainOf = (submission: number) => formatScore(gains[submission - 1].gain as number);
  const dots = curve.points.map(({ submission, score, activeSeconds }) => ({
    x: activeSeconds,
    score,
    href: `#s${submission}`,
    label: `Submission ${submission}: ${formatScore(score)} after ${formatDuration(activeSeconds)}, a gain of ${gainOf(submission)}`,
    isRinged: submission === largest,
    pen,
  }));
  const ending = endingOf(curve, site.comparison.questions);
  const title = contestantLabel(authorOf(siteRun));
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
        [
          "Best undecided",
          curve.bestUndecided !== undefined &&
            html`${formatScore(curve.bestUndecided, 3)} <small>does not count</small>`,
        ],
        ["Tokens", formatTokens(curve.total.tokens)],
        ["Dollars", formatDollars(curve.total.costUsd)],
        ["Time", formatDuration(curve.total.activeSeconds)],
        ["Submissions", formatCount(run.submissions.length)],
        ["Largest gain", largest > 0 && html`<a href="#s${largest}">${gainOf(largest)}</a>`],
        [
          "At its end",
          html`${ending} ${ending === "cut short" && html`<small>${describeStop(run.endReason)}</small>`}`,
        ],
      ],
      "tiles",
    )}
    <figure>${largeChart(figure.panel, { dots, pen: () => pen })}
    <figcaption class="note caption"><span>${dots.length > 0 && "Each dot is a new best, and the ring marks the largest gain. Choose one to see what changed."}</span>
    ${figureFiles(figure, "../")}</figcaption></figure>
    <section><h2>Submissions</h2><div class="submissions">${submissionList(siteRun, gains)}${viewer(transcript !== null)}</div>
    <p class="note">${VERDICTS}</p></section>
    ${transcriptSection(siteRun, transcript)}
    <section><h2>Receipt</h2>${receipt(task, siteRun)}</section>
    <script type="application/json" id="submission-data">${new Markup(submissionData)}</script>`;
  return renderPage(site, {
    path: runPagePath(siteRun),
    title: `${title} on ${task.label}`,
    scripts: transcript ? ["code", "transcript"] : ["code"],
    body,
  });
}

function describeStop(reason: string | null): string {
  return reason?.startsWith("max-") ? `by its ${oneLine(reason.slice("max-".length))} limit` : "by its user";
}

const VERDICTS = html`A gain is the score less the best before it. <b>Proven</b> is right on every input.
  <b>Screened</b> passed a quick test, and was not proven because it was no new best. <b>Wrong</b> fails on some
  input, <b>rejected</b> does not build or breaks a rule, and <b>undecided</b> was too hard for the prover.`;

const viewer = (
  hasTranscript: boolean,
): Markup => html`<div id="viewer" role="region" aria-labelledby="viewer-title" tabindex="-1">
  <noscript>Showing a source needs JavaScript. The files are under Receipt.</noscript>
  <div class="viewer-head" hidden>
  <h3><span id="viewer-title"></span> <span class="badge" id="verdict"></span></h3><p id="explanation"></p>
  <div class="viewer-bar"><div role="group" aria-label="View">
  <button type="button" value="best">Diff from the best before</button>
  <button type="button" value="previous">Diff from the one before</button>
  <button type="button" value="source">Source</button></div>
  <span>${hasTranscript && html`<a id="in-transcript">In the transcript</a>`} <a id="source-file">Download</a></span></div></div>
  <div class="code" role="region" aria-label="Code" tabindex="0"></div></div>`;

function submissionList({ run }: SiteRun, gains: readonly Gain[]): Markup {
  const rows = run.submissions.map(({ submission, activeSeconds, verdict, score }, index) => {
    const { gain, isPoint, isLargest } = gains[index];
    return html`<tr${isPoint && html` class="point"`}><th scope="row"><a href="#s${submission}">${submission}</a></th><td class="n">${formatDuration(activeSeconds)}</td><td>${verdict}</td><td class="n">${score !== null && formatScore(score)}</td><td class="n">${gain !== null && formatScore(gain)}${isLargest && html` <small class="largest">largest</small>`}</td></tr>\n`;
  });
  const { start, settings } = run.config;
  const first = html`<tr><th scope="row"><a href="#s0">0</a></th><td class="n">start</td><td>${settings.start}</td>
    <td class="n">${formatScore(start.score)}</td><td></td></tr>`;
  return table("Submissions", ["#", ">After", "Verdict", ">Score", ">Gain"], [first, rows], "tall");
}
