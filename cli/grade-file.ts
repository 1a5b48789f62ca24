import { readSourceFile } from "../compilers/source.js";
import type { Grade } from "../harness/grading/grade-result.js";
import { type Grader, rejectedGrade } from "../harness/grading/grader.js";
import type { Target } from "../harness/workspace/target.js";
import { ProgressBar } from "./progress.js";

/** Grades a file for a command that goes on to use its module. It leaves no trace in the workspace. */
export async function gradeFile(
  grader: Grader,
  { file, task }: Target,
  { quick, signal }: { quick?: boolean; signal: AbortSignal },
): Promise<{ grade: Grade; module?: Uint8Array }> {
  const read = readSourceFile(file);
  if ("reason" in read) return { grade: rejectedGrade(task, read.reason) };
  const compiled = await grader.compile(read.source, task.abi.rules);
  if ("reason" in compiled) return { grade: rejectedGrade(task, compiled.reason) };
  const bar = new ProgressBar("Proving");
  const progress = { onProgress: bar.update, onCertifying: bar.of("Certifying the given, once") };
  const options = { quick, signal, source: read.source, escalate: true, ...progress };
  const grade = await grader.gradeModule(task, compiled.module, options).finally(() => bar.clear());
  return { grade, module: compiled.module };
}
