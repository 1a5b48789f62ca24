import { realpathSync } from "node:fs";
import { codeOf, messageOf, UsageError } from "../../base/errors.js";
import { readSourceFile, type Source } from "../../compilers/source.js";
import type { Grade, PassingGrade } from "../grading/grade-result.js";
import { type Grader, type ProveOptions, rejectedGrade } from "../grading/grader.js";
import { rememberCounterexample, rememberedCounterexamples } from "./counterexamples.js";
import { bestOf, doubtAboutBest, History, type Version, versionOf } from "./history.js";
import { dropInOutbox, type Workspace } from "./layout.js";
import type { Target } from "./target.js";

/** Where a grade stands in its workspace's history, or why it could not be kept there. */
export type Standing =
  { version: number; last?: Version; best?: Version; bestIsInDoubt?: boolean } | { warning: string };

export interface TargetOptions extends Pick<ProveOptions, "signal" | "tier" | "onProgress" | "onCertifying"> {
  quick?: boolean;
  /** Told the score as soon as it is known, before any proof. */
  onScore?: (grade: PassingGrade, standing?: Standing) => void;
}

/** Grades a file as it is now, and keeps its workspace informed. `standing` is absent outside a workspace. */
export async function gradeTarget(
  grader: Grader,
  { file, task, workspace }: Target,
  { onScore, ...options }: TargetOptions,
): Promise<{ grade: Grade; standing?: Standing }> {
  const read = readSourceFile(file);
  if ("reason" in read) return { grade: rejectedGrade(task, read.reason) };
  const { source } = read;
  if (workspace) dropInOutbox(workspace, source);

  const remembered = workspace ? rememberedCounterexamples(workspace.folder) : [];
  // The score is kept at once, so that a proof that is interrupted loses no version.
  const onScreened = (screened: PassingGrade) => {
    const standing = workspace && keep(workspace, source, screened);
    onScore?.(screened, standing);
  };
  const grade = await grader.grade(task, source, { ...options, remembered, onScreened });
  const standing = workspace && keep(workspace, source, grade);
  if (grade.verdict === "screened") onScore?.(grade, standing);
  if (workspace && grade.verdict === "wrong")
    rememberCounterexample(realpathSync.native(workspace.folder), grade.counterexample.input);
  return { grade, standing };
}

/** `last` and `best` are as they were before this grade. A history that cannot be written stops no grade. */
function keep(workspace: Workspace, source: Source, grade: Grade): Standing {
  try {
    const history = new History(workspace);
    const { versions, lastScored } = history.read();
    history.record(source, grade);
    const { number } = versionOf(history.read().versions, source) as Version;
    return {
      version: number,
      last: lastScored,
      best: bestOf(versions),
      bestIsInDoubt: doubtAboutBest(versions) !== undefined,
    };
  } catch (error) {
    if (!codeOf(error) && !(error instanceof UsageError)) throw error;
    return { warning: `This version is not kept in the history: ${messageOf(error)}` };
  }
}
