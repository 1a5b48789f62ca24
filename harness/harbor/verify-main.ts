// The verifier step of an exported Harbor task. Usage: node verify-main.js TASK WORKSPACE LOGS SECONDS
// If jbench or the machine fails, it writes no reward, which Harbor reports as an error and not as a zero.

import { join } from "node:path";
import { prettyJson, writeAtomically } from "../../base/files.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { feedbackOf } from "../grading/feedback.js";
import { withGrader } from "../grading/grader.js";
import { reward } from "../grading/reward.js";
import { gradeFinalAnswer } from "./verify.js";

const [reference, workspace, logs, seconds] = process.argv.slice(2);
const task = loadTask(reference);
const deadline = AbortSignal.timeout(1000 * Number(seconds));
const grade = await withGrader({ cache: null }, (grader) =>
  gradeFinalAnswer(grader, task, workspace, deadline),
);

console.log(await feedbackOf(task, grade));
writeAtomically(join(logs, "grade.json"), prettyJson(grade));
writeAtomically(join(logs, "reward.txt"), `${reward(grade)}\n`);
