import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../base/errors.js";
import { writeAtomically } from "../base/files.js";
import { shellWord } from "../base/format.js";
import { EXPORT_MARK, exportC, SIMDE_ADVICE } from "../clock/c/export.js";
import { withGrader } from "../harness/grading/grader.js";
import { fileNameOf } from "../tasks/machinery/task.js";
import { gradeFile } from "./grade-file.js";
import { interruptible } from "./interrupt.js";
import { openTarget } from "./open-task.js";
import { targetWords, verdictLines } from "./show-grade.js";
import { inert } from "./terminal.js";

function refuseToReplace(path: string): void {
  if (!existsSync(path) || (statSync(path).isFile() && readFileSync(path, "utf8").startsWith(EXPORT_MARK)))
    return;
  throw new UsageError(`${path} exists, and is no earlier export. Move it, or choose another --out.`);
}

export async function exportSolution(
  path: string | undefined,
  options: { task?: string; out: string },
): Promise<void> {
  const target = await openTarget(path, options.task);
  const { task } = target;
  const isFile = options.out.endsWith(".c");
  if (!isFile && statSync(options.out, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new UsageError(`${options.out} is a file. Give --out a folder, or a name that ends in .c.`);
  const file = isFile ? options.out : join(options.out, `${fileNameOf(task)}.c`);
  const testFile = file.replace(/\.c$/, ".test.c");
  [file, testFile].forEach(refuseToReplace);

  await interruptible("Nothing was written. Export it again to continue the proof.", (signal) =>
    withGrader({ blocking: true, warm: true }, async (grader) => {
      const { grade, module } = await gradeFile(grader, target, { signal });
      if (grade.verdict !== "proven" || !module) {
        console.log(await verdictLines(task, grade, targetWords(path, options.task)));
        console.error("Nothing was written: only a proven solution is exported.");
        process.exitCode = 1;
        return;
      }
      const { source, test, prototype, contract, usesVectors } = await exportC(task, module, grader.cache);
      signal.throwIfAborted();
      writeAtomically(file, source);
      writeAtomically(testFile, test);
      const lines = [
        `Wrote ${file}:`,
        ...[`${prototype};`, ...contract].map((line) => `  ${line}`),
        ...(usesVectors ? [`It needs ${SIMDE_ADVICE}.`] : []),
        `Test it with: cc -O2 ${shellWord(file)} ${shellWord(testFile)} -pthread -lm -o test-c && ./test-c`,
      ];
      console.log(inert(lines.join("\n")));
    }),
  );
}
