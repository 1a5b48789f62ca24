import { formatScore, shellWord } from "../base/format.js";
import { verdictText } from "../harness/grading/feedback.js";
import type { Grade, PassingGrade } from "../harness/grading/grade-result.js";
import type { Standing } from "../harness/workspace/grade-target.js";
import type { Version } from "../harness/workspace/history.js";
import type { Task } from "../tasks/machinery/task.js";
import { inert } from "./terminal.js";

/** Such as "version 7: +0.0312 from the last (version 6), -0.0100 from the best (version 4)". */
export function standingLine({ score }: PassingGrade, standing: Standing): string {
  if ("warning" in standing) return inert(standing.warning);
  const { version, last, best, bestIsInDoubt } = standing;
  if (!last || !best) return `version ${version}: the first score here`;
  if (last.number === version && best.score === score) return `version ${version}: graded again`;
  const change = (from: Version) => score - (from.score as number);
  const compared = (from: Version, name: string) =>
    `${change(from) === 0 ? "the same as" : `${formatChange(change(from))} from`} the ${name} (version ${from.number}${bestIsInDoubt && from.score === best.score ? ", only screened" : ""})`;
  const changes =
    last.score === best.score
      ? [compared(last, "last and best")]
      : [compared(last, "last"), compared(best, "best")];
  return `version ${version}${change(best) > 0 ? ", your best so far" : ""}: ${changes.join(", ")}`;
}

/** A small change must not look like none. */
function formatChange(change: number): string {
  return formatScore(change, Math.max(4, Math.ceil(-Math.log10(Math.abs(change)))));
}

/** The arguments that name a solution, as the user gave them. */
export function targetWords(path: string | undefined, task: string | undefined): string[] {
  return [...(path ? [path] : []), ...(task ? ["--task", task] : [])];
}

/** `target` is the arguments that name the solution, for the command that replays a failure or tries a higher tier. */
export async function verdictLines(task: Task, grade: Grade, target: readonly string[]): Promise<string> {
  const text = await verdictText(task, grade);
  if (grade.verdict === "undecided" && grade.nextTier) {
    const higher = ["jbench", "grade", ...target, "--tier", `${grade.nextTier}`].map(shellWord);
    return inert(`${text}\nTry it: ${higher.join(" ")}`);
  }
  if (grade.verdict !== "wrong") return inert(text);
  const replay = ["jbench", "try", ...target, "--input", grade.counterexample.input].map(shellWord);
  return inert(`${text}\nReplay it: ${replay.join(" ")}`);
}
