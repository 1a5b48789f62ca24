import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { extensionsInWords } from "../../compilers/languages.js";
import { readSourceFile, type Source } from "../../compilers/source.js";
import type { Task } from "../../tasks/machinery/task.js";
import { type Grade, type PassingGrade, passes } from "../grading/grade-result.js";
import { type Grader, rejectedGrade } from "../grading/grader.js";
import type { Disclosure } from "../run/disclosures.js";
import { copiesGiven, GIVEN_COPY, givenCopyDetail } from "../run/given-copy.js";
import { solutionsIn } from "../workspace/layout.js";

function answersIn(folder: string) {
  const names = existsSync(folder) && statSync(folder).isDirectory() ? solutionsIn(folder) : [];
  return names.map((name) => readSourceFile(join(folder, name), { followLinks: false }));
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
    const grade =
      "reason" in read
        ? rejectedGrade(task, read.reason)
        : await grader.grade(task, read.source, { quick: true });
    if (passes(grade) && "source" in read) candidates.push({ screened: grade, source: read.source });
    else failure = grade;
  }

  for (const { screened, source } of candidates.sort((a, b) => b.screened.score - a.screened.score)) {
    try {
      const grade = await grader.grade(task, source, { signal: deadline });
      if (grade.verdict === "proven") return grade;
      failure = grade;
    } catch (error) {
      if (!deadline.aborted) throw error;
      const reason = `The proof of ${source.name} did not finish in time. Slower code takes longer to prove.`;
      return { ...rejectedGrade(task, reason), verdict: "undecided", moduleSha256: screened.moduleSha256 };
    }
  }
  return failure;
}
