import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { MachineError } from "../../base/errors.js";
import { extensionsInWords } from "../../compilers/languages.js";
import { readSourceFile, type Source } from "../../compilers/source.js";
import type { Task } from "../../tasks/machinery/task.js";
import { feedbackOf } from "../grading/feedback.js";
import { type Grade, type PassingGrade, passes } from "../grading/grade-result.js";
import { type Grader, rejectedGrade } from "../grading/grader.js";
import type { Disclosure } from "../run/disclosures.js";
import { copiesGiven, GIVEN_COPY, givenCopyDetail } from "../run/given-copy.js";
import { solutionsIn } from "../workspace/layout.js";

function answersIn(folder: string) {
  const names = existsSync(folder) && statSync(folder).isDirectory() ? solutionsIn(folder) : [];
  return names.map((name) => readSourceFile(join(folder, name), { followLinks: false }));
}

async function screen(grader: Grader, task: Task, read: ReturnType<typeof readSourceFile>): Promise<Grade> {
  return "reason" in read
    ? rejectedGrade(task, read.reason)
    : grader.grade(task, read.source, { quick: true });
}

/** Measured here, since the exporter's clang may differ, and handing back the start must gain exactly 0. */
export async function scoreOfStart(grader: Grader, task: Task, file: string): Promise<number> {
  const grade = await screen(grader, task, readSourceFile(file, { followLinks: false }));
  if (!passes(grade))
    throw new MachineError(`The start, ${file}, has no score here.\n${await feedbackOf(task, grade)}`);
  return grade.score;
}

/** Flags each `solution.*` that copies the given, which an agent with a plain start was not shown. */
export async function disclosuresOfAnswer(grader: Grader, task: Task, folder: string): Promise<Disclosure[]> {
  const disclosures: Disclosure[] = [];
  for (const { source } of answersIn(folder).filter((read) => "source" in read)) {
    const compiled = await grader.compile(source, task.abi.rules);
    if ("module" in compiled && copiesGiven(task, compiled.module))
      disclosures.push({ kind: GIVEN_COPY, detail: givenCopyDetail(source.name) });
  }
  return disclosures;
}

/**
 * The grade of the best proven `solution.*` in a folder that an agent wrote, or else of a failure. Nothing
 * else in the folder is read. A proof that `deadline` cuts short is `undecided`.
 */
export async function gradeFinalAnswer(
  grader: Grader,
  task: Task,
  folder: string,
  deadline: AbortSignal,
): Promise<Grade> {
  let failure: Grade = rejectedGrade(task, `There is no solution${extensionsInWords()} in ${folder}.`);
  const candidates: { screened: PassingGrade; source: Source }[] = [];
  for (const read of answersIn(folder)) {
    const grade = await screen(grader, task, read);
    if (passes(grade) && "source" in read) candidates.push({ screened: grade, source: read.source });
    else failure = grade;
  }

  // Every candidate has the first tier before any has a higher one, so that a long proof costs no sure reward.
  const proofs = candidates.map((candidate) => ({ ...candidate, tier: 1 }));
  let best: PassingGrade | undefined;
  for (;;) {
    const next = proofs.sort((a, b) => a.tier - b.tier || b.screened.score - a.screened.score).shift();
    if (!next) return best ?? failure;
    const { screened, source, tier } = next;
    if (best && best.score >= screened.score) continue;
    try {
      const grade = await grader.grade(task, source, { signal: deadline, tier });
      if (passes(grade)) best = grade;
      else failure = grade;
      if (grade.verdict === "undecided" && grade.nextTier) proofs.push({ ...next, tier: grade.nextTier });
    } catch (error) {
      if (!deadline.aborted) throw error;
      const reason = `The proof of ${source.name} did not finish in time. Slower code takes longer to prove.`;
      return (
        best ?? { ...rejectedGrade(task, reason), verdict: "undecided", moduleSha256: screened.moduleSha256 }
      );
    }
  }
}
