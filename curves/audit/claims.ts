import { LANGUAGES } from "../../compilers/languages.js";
import type { RunSettings } from "../../harness/run/config.js";
import { runPath } from "../../harness/run/folder.js";
import type { GradedSubmission } from "../../harness/run/read-run.js";
import { kindOf } from "../../tasks/machinery/kinds.js";
import type { Task } from "../../tasks/machinery/task.js";
import { type Questions, reportedPoints } from "../compare/measures.js";
import { curveOf, type NamedRun } from "../curve-of-run.js";
import { groupBy } from "../group.js";
import type { AuditMode } from "./report.js";

export type StatedStart = Pick<RunSettings, "start" | "language">;

/** What a run says of one submission, or of its start. */
export interface Claim extends Omit<GradedSubmission, "submission" | "name" | "seconds" | "activeSeconds"> {
  place: string;
  folder: string;
  task: Task;
  needsProof: boolean;
  /** Which of the task's starts this must be. A person who is watched may begin anywhere, in a lane apart. */
  statedStart?: StatedStart;
}

export interface Estimate {
  sources: number;
  proofs: number;
  /** Of one core's time, roughly. */
  coreSeconds: number;
}

// Rough figures from the machine that the manual names.
const SECONDS_TO_SCREEN = 0.3;

export function claimsOf(run: NamedRun, task: Task, mode: AuditMode, questions: Questions): Claim[] {
  const { folder, config, submissions } = run;
  const reported = new Set(reportedPoints(curveOf(run), questions).map((point) => point.submission));
  const needsProof = ({ submission, verdict }: GradedSubmission) =>
    mode === "full"
      ? verdict === "proven" || verdict === "undecided"
      : mode === "best" && reported.has(submission);
  // A start that beats the given is a result like any other.
  const isResult = config.start.score > 0;
  const start: Claim = {
    ...config.start,
    verdict: isResult ? "proven" : "screened",
    toolchain: null,
    place: `${runPath(folder, "config")}, the start`,
    folder,
    task,
    needsProof: isResult && mode !== "quick",
    statedStart:
      config.watched !== null && config.author === "human"
        ? undefined
        : { start: config.settings.start, language: config.settings.language },
  };
  const graded = submissions.filter(({ verdict }) => verdict !== "ungraded");
  return [
    start,
    ...graded.map((submission) => ({
      ...submission,
      place: `${runPath(folder, "ledger")}, submission ${submission.submission}`,
      folder,
      task,
      needsProof: needsProof(submission),
    })),
  ];
}

/** Claims that one proof settles. */
export function byProof(claims: readonly Claim[]): Claim[][] {
  const needy = claims.filter((claim) => claim.needsProof);
  return groupBy(needy, ({ task, moduleSha256 }) => task.digest + moduleSha256);
}

export function estimateOf(claims: readonly Claim[]): Estimate {
  const proofs = byProof(claims);
  let coreSeconds = 0;
  for (const { language } of claims)
    coreSeconds += (language === "wasm" ? 0 : LANGUAGES[language].secondsToCompile) + SECONDS_TO_SCREEN;
  for (const [{ task, cost }] of proofs) {
    coreSeconds += kindOf(task.definition).secondsToProve(task.definition, task.givenCost + (cost ?? 0));
  }
  return { sources: claims.length, proofs: proofs.length, coreSeconds };
}
