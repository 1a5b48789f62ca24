import { formatCount, formatDuration } from "../../../base/format.js";
import type { Tokens } from "../../../harness/agent/usage.js";
import { RUN_FILES } from "../../../harness/run/folder.js";
import { PACK_FILE } from "../../../harness/run/pack.js";
import { commandOf } from "../../../harness/run/settings.js";
import { formatDollars } from "../../axis.js";
import { homeLane } from "../../curve.js";
import { compareNames } from "../../group.js";
import { type Content, html, type Markup } from "../../html.js";
import { contestantKey, oneLine, plural } from "../../labels.js";
import { SITE_FILES } from "../manifest.js";
import type { SiteRun, SiteTask } from "../site.js";
import { facts } from "./parts.js";
import { dataFolderOf } from "./submission-data.js";

const LINKED_REPEATS = 20;

const COST_SOURCES = {
  reported: "as the agent reported it",
  computed: "computed from a price file",
  partial: "at least: some tokens have no known price",
  unknown: "",
};

function distinct(values: readonly (string | null)[]): string {
  return oneLine([...new Set(values.filter(Boolean))].join(", ")) || "not recorded";
}

export function receipt(task: SiteTask, siteRun: SiteRun): Markup {
  const { run } = siteRun;
  const { settings, matrix, author, createdAt } = run.config;
  const used = run.usage.at(-1);
  const { seconds, activeSeconds } = run.duration;
  const file = (name: string) =>
    html`<a href="${dataFolderOf(run)}/${name}">${name}</a>${name !== PACK_FILE && ", "}`;
  const served = run.served.map(({ model, effort }) => [model, effort].filter(Boolean).join(" · "));
  return facts(
    [
      ["Submitted by", run.submitter && oneLine(run.submitter)],
      ["Agent", oneLine(settings.agent)],
      ["Agent's version", distinct(run.openings.map((opening) => opening.agentVersion))],
      ["Model asked for", oneLine(settings.model ?? "none")],
      ["Model served", distinct(served)],
      ["Effort", oneLine(settings.effort ?? "not set")],
      ["Prompt", author !== "human" && html`<blockquote>${settings.prompt}</blockquote>`],
      ["Prompt to go on", settings.keepGoing && html`<blockquote>${settings.continuePrompt}</blockquote>`],
      ["Task", html`${task.label} <code>${task.task.digest}</code>`],
      ["jbench", distinct(run.openings.map((opening) => opening.jbenchVersion))],
      ["Compilers", distinct(run.submissions.map((submission) => submission.toolchain))],
      ["Began", `${createdAt.slice(0, 16).replace("T", " ")} UTC`],
      [
        "Time",
        formatDuration(activeSeconds) +
          (seconds > activeSeconds ? `, or ${formatDuration(seconds)} with waits` : ""),
      ],
      ["Repeats", repeats(task, siteRun)],
      ["Plan", matrix && html`${oneLine(matrix.protocol ?? "")} <code>${matrix.planSha256}</code>`],
      ["Tokens", used ? describeTokens(used.tokens) : "unknown"],
      ["Dollars", `${formatDollars(used?.costUsd ?? null)} ${COST_SOURCES[used?.costSource ?? "unknown"]}`],
      [
        "Disclosures",
        html`<ul>${run.disclosures.map(({ detail }) => html`<li>${oneLine(detail)}</li>`)}</ul>`,
      ],
      ["Run it again", html`<pre>${commandOf(run.config)}</pre>`],
      ["Check it", html`<pre>jbench audit ${SITE_FILES.runs}/${run.name}</pre>`],
      ["Files", [RUN_FILES.config, RUN_FILES.ledger, RUN_FILES.seal, PACK_FILE].map(file)],
      ["Ledger's last hash", html`<code>${run.head}</code>`],
    ],
    "receipt",
  );
}

function describeTokens({ input, cacheRead, cacheWrite, output }: Tokens): string {
  const [fresh, read, written, out] = [input, cacheRead, cacheWrite, output].map(formatCount);
  return `${fresh} in, ${read} read from a cache, ${written} written to one, ${out} out`;
}

function repeats({ runs }: SiteTask, { curve: own }: SiteRun): Content {
  const same = runs
    .map(({ curve }) => curve)
    .filter((curve) => contestantKey(curve) === contestantKey(own) && homeLane(curve) === homeLane(own));
  const invalid = same.filter((curve) => !curve.valid).length;
  const others = same
    .filter((curve) => curve !== own)
    .sort((a, b) => compareNames(a.run, b.run))
    .slice(0, LINKED_REPEATS);
  const links = others.map(({ run }, i) => html`${i > 0 && ", "}<a href="${run}.html">${run}</a>`);
  return [
    `${plural(same.length, "run")} of this agent, model and effort on this task`,
    invalid > 0 && `, ${invalid} of them invalid`,
    others.length > 0 && [". Others: ", links],
  ];
}
