// npm run tables -- TASK: rewrites the generated regions of a task's sources.

import { UsageError } from "../base/errors.js";
import { writeAtomically } from "../base/files.js";
import { reportFailure } from "../cli/failure.js";
import { regenerate } from "../tasks/machinery/generated.js";

try {
  const task = process.argv[2];
  if (!task) throw new UsageError("Name a task: npm run tables -- hilbert-index");
  for (const [path, text] of await regenerate(task)) {
    writeAtomically(path, text);
    console.log(`Wrote ${path}`);
  }
} catch (error) {
  process.exitCode = reportFailure(error);
}
