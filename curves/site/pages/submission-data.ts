import { basename } from "node:path";
import { formatCount, formatDuration, formatScore } from "../../../base/format.js";
import { LANGUAGES } from "../../../compilers/languages.js";

import { modulePath, type StoredSource, sourcePath } from "../../../harness/run/folder.js";
import type { GradedSubmission } from "../../../harness/run/read-run.js";
import type { NamedRun } from "../../curve-of-run.js";
import { LinePool } from "../line-pool.js";
import { SITE_FILES } from "../manifest.js";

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
  sourceFile: string;
  moduleFile: string | null;
}

/** What a run's page needs to show any submission, since a page on file:// can fetch nothing. */
export interface SubmissionData {
  folder: string;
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
  const files = (stored: StoredSource & { moduleSha256: string | null }) => ({
    grammar: stored.language === "wasm" ? "" : LANGUAGES[stored.language].grammar,
    spans: stored.language === "wasm" ? null : pool.add(readSource(stored)),
    sourceFile: `sources/${basename(sourcePath("", stored))}`,
    moduleFile: stored.moduleSha256 && `modules/${basename(modulePath("", stored.moduleSha256))}`,
  });
  const { start } = run.config;
  const submissions: ShownSubmission[] = [
    {
      title: "The start",
      verdict: run.config.settings.start,
      explanation: `Score ${formatScore(start.score)} at a cost of ${start.cost.toFixed(2)}.`,
      bestBefore: 0,
      ...files(start),
    },
  ];
  const onCurve = new Set(run.points.map((point) => point.submission));
  let bestBefore = 0;
  for (const graded of run.submissions) {
    const title = `Submission ${graded.submission}, after ${formatDuration(graded.activeSeconds)}`;
    submissions.push({
      title,
      verdict: graded.verdict,
      explanation: explain(graded),
      bestBefore,
      ...files(graded),
    });
    if (onCurve.has(graded.submission)) bestBefore = graded.submission;
  }
  const data: SubmissionData = { folder: dataFolderOf(run), lines: pool.lines(), submissions };
  return JSON.stringify(data).replaceAll("<", "\\u003c");
}

function explain({ verdict, score, cost, inputsChecked, counterexample, reason }: GradedSubmission): string {
  if (counterexample) {
    const { input, expected, actual } = counterexample;
    return `On the input ${input} it should give ${expected}, and gave ${actual}.`;
  }
  if (score === null || cost === null) return reason ?? "It was not graded.";
  const scored = `Score ${formatScore(score)} at a cost of ${cost.toFixed(2)}.`;
  if (verdict !== "proven") return `${scored} It could not improve the curve, so it was not proven.`;
  return `${scored} Right on ${inputsChecked ? `all ${formatCount(inputsChecked)} inputs` : "every input"}.`;
}
