import { formatCount, formatDuration, formatScore } from "../../../base/format.js";
import { EXTENSIONS, LANGUAGES } from "../../../compilers/languages.js";

import { totalTokens } from "../../../harness/agent/usage.js";
import type { StoredSource } from "../../../harness/run/folder.js";
import type { GradedSubmission } from "../../../harness/run/read-run.js";
import type { NamedRun } from "../../curve-of-run.js";
import { gainsOf } from "../gains.js";
import { LinePool } from "../line-pool.js";
import { SITE_FILES } from "../manifest.js";
import { describeUse } from "./parts.js";

export interface ShownSubmission {
  title: string;
  verdict: string;
  explanation: string;
  /** Prism's name for the language. */
  grammar: string;
  /** The source, as pairs of a first index in `lines` and a count. Null for a ready module. */
  spans: number[] | null;
  /** The best submission before this one; 0 is the start. */
  bestBefore: number;
  extension: string;
}

/** What a run's page needs to show any submission, since a page on file:// can fetch nothing. */
export interface SubmissionData {
  lines: string[];
  /** The start comes first, so that an index is a submission's number. */
  submissions: ShownSubmission[];
}

export function dataFolderOf(run: NamedRun): string {
  return `../${SITE_FILES.runs}/${run.name}`;
}

/** As JSON without "<", so that nothing in it can end the element that holds it. */
export function submissionData(run: NamedRun, readSource: (stored: StoredSource) => Uint8Array): string {
  const pool = new LinePool();
  const files = (stored: StoredSource) => ({
    grammar: stored.language === "wasm" ? "" : LANGUAGES[stored.language].grammar,
    spans: stored.language === "wasm" ? null : pool.add(readSource(stored)),
    extension: EXTENSIONS[stored.language],
  });
  const { start } = run.config;
  const submissions: ShownSubmission[] = [
    {
      title: "The start",
      verdict: run.config.settings.start,
      explanation: describeScore(start.score, start.cost),
      bestBefore: 0,
      ...files(start),
    },
  ];
  const gains = gainsOf(run);
  for (const [index, graded] of run.submissions.entries()) {
    submissions.push({
      title: `Submission ${graded.submission}, after ${formatDuration(graded.activeSeconds)}`,
      verdict: graded.verdict,
      explanation: explain(graded) + describeUseAt(run, graded),
      bestBefore: gains[index].bestBefore,
      ...files(graded),
    });
  }
  const data: SubmissionData = { lines: pool.lines(), submissions };
  return JSON.stringify(data).replaceAll("<", "\\u003c");
}

function describeScore(score: number, cost: number): string {
  return `Score ${formatScore(score)}, at ${cost.toFixed(2)} weighted instructions.`;
}

/** As for a point of the curve, this is the first report after the submission. */
function describeUseAt({ usage }: NamedRun, { seconds }: GradedSubmission): string {
  const used = usage.find((report) => report.seconds >= seconds) ?? usage.at(-1);
  if (!used) return "";
  const costUsd = used.costSource === "partial" ? null : used.costUsd;
  return ` Used by then: ${describeUse({ tokens: totalTokens(used.tokens), costUsd })}.`;
}

function explain({ verdict, score, cost, inputsChecked, counterexample, reason }: GradedSubmission): string {
  if (counterexample) {
    const { input, expected, actual } = counterexample;
    return `On the input ${input} it should give ${expected}, and gave ${actual}.`;
  }
  if (score === null || cost === null) return reason ?? "It was not graded.";
  const scored = describeScore(score, cost);
  if (verdict !== "proven")
    return `${scored} It passed a quick test on some inputs. It was no new best, so it was not proven on all.`;
  return `${scored} Right on ${inputsChecked ? `all ${formatCount(inputsChecked)} inputs` : "every input"}.`;
}
