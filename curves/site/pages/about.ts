import { readFileSync } from "node:fs";
import { packageFile } from "../../../base/package.js";
import { MATRIX_FILES } from "../../../harness/matrix/plan.js";
import { RUN_FILES } from "../../../harness/run/folder.js";
import { compareNames } from "../../group.js";
import { html } from "../../html.js";
import { contestantLabel, oneLine, plural } from "../../labels.js";
import { ARCHIVE_FOLDER, SITE_FILES } from "../manifest.js";
import { authorOf, type Site, siteTask } from "../site.js";
import { renderMarkdown, renderPage } from "./layout.js";
import { badges, contestantName, FILTER, facts, table } from "./parts.js";

export function methodPage(site: Site): string {
  const text = readFileSync(packageFile("assets/site/method.md"), "utf8");
  const body = html`<div class="text">${renderMarkdown(text)}</div>`;
  return renderPage(site, { path: "method.html", title: "Method and limits", body });
}

export function dataPage(site: Site): string {
  const link = (path: string, name = path) => html`<a href="${path}">${name}</a>`;
  const plans = site.matrices.map(
    ({ sha256, frozenAt, plan }) =>
      html`<div>${link(`${SITE_FILES.matrices}/${sha256}/${MATRIX_FILES.plan}`, sha256.slice(0, 12))}:
        ${plural(plan.runs.length, "run")}${plan.protocol && ` of ${oneLine(plan.protocol)}`}, fixed on ${frozenAt.slice(0, 10)}</div>`,
  );
  const rows = site.runs
    .toSorted((a, b) => compareNames(a.run.name, b.run.name))
    .map((siteRun) => {
      const { run, curve } = siteRun;
      const file = (name: string) => link(`${SITE_FILES.runs}/${run.name}/${name}`, name);
      return html`<tr data-who="${contestantLabel(curve)}"><th scope="row">${link(`runs/${run.name}.html`, run.name)}</th>
      <td>${siteTask(site, curve).label}</td><td>${contestantName(authorOf(siteRun))} ${badges(siteRun)}</td>
      <td>${file(RUN_FILES.config)}, ${file(RUN_FILES.ledger)}</td><td><code>${run.head.slice(0, 12)}</code></td></tr>\n`;
    });
  const body = html`<h1>Data</h1>
    <p class="lede">Every page here is derived from the runs' ledgers, sources and modules, and all of those are
    here too. You can check each score and proof without trusting whoever published it.</p>
    <section><h2>Check it yourself</h2>
    ${facts(
      [
        [
          "1. Get jbench",
          html`<p>Take the newest version from the jbench project itself, not from whoever
            published these results. In a clone of its repository, with Node 20.19 or later:</p>
            <pre>npm run setup &amp;&amp; npm install -g .</pre>`,
        ],
        [
          "2. Get this site",
          html`<p><a href="${SITE_FILES.archive}" download>${SITE_FILES.archive}</a> holds all of it.</p>
            <pre>tar xzf ${SITE_FILES.archive}</pre>`,
        ],
        [
          "3. Audit it",
          html`<pre>jbench audit ${ARCHIVE_FOLDER}</pre>
            <p>That proves every point again. <code>--best</code> proves only those behind the tables, and
            <code>--quick</code> checks hashes, scores and tables without proofs.</p>`,
        ],
      ],
      "receipt",
    )}
    <p class="note">The <a href="method.html">method</a> says what an audit cannot show.</p></section>
    <section><h2>Files</h2>
    ${facts(
      [
        ["The SHA-256 of every file", link(SITE_FILES.manifest)],
        ["Every figure of the tables", link(SITE_FILES.results)],
        ["Every point of every curve", link(SITE_FILES.curves)],
        ["Plans of matrices", plans.length > 0 && plans],
      ],
      "receipt",
    )}</section>
    <section><h2>Runs</h2>${FILTER}
    ${table("Runs", ["Run", "Task", "Model and agent", "Files", "Last hash"], rows)}</section>`;
  return renderPage(site, { path: "data.html", title: "Data", body });
}
