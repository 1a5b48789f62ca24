// The verifier step of an exported Harbor task. Usage: node verify-main.js TASK WORKSPACE LOGS SECONDS START
// If jbench or the machine fails, it writes no reward, which Harbor reports as an error and not as a zero.

import { join } from "node:path";
import { prettyJson, writeAtomically } from "../../base/files.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { feedbackOf } from "../grading/feedback.js";
import { withGrader } from "../grading/grader.js";
import { reward } from "../grading/reward.js";
import { disclosuresOfAnswer, gradeFinalAnswer } from "./verify.js";

const [reference, workspace, logs, seconds, start] = process.argv.slice(2);
const task = loadTask(reference);
const { grade, disclosures } = await withGrader({ cache: null }, async (grader) => {
  // Certifying an instance is not the submission's work, so it comes before the deadline is set.
  const certified = await grader.instances.certified(task);
  return {
    grade: await gradeFinalAnswer(grader, certified, workspace, AbortSignal.timeout(1000 * Number(seconds))),
    disclosures: start === "plain" ? await disclosuresOfAnswer(grader, task, workspace) : [],
  };
});

console.log(await feedbackOf(task, grade));
for (const { detail } of disclosures) console.log(detail);
writeAtomically(join(logs, "grade.json"), prettyJson({ ...grade, disclosures }));
writeAtomically(join(logs, "reward.txt"), `${reward(grade)}\n`);
