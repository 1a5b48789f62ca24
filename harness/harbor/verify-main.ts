// The verifier step of an exported Harbor task. Usage: node verify-main.js TASK WORKSPACE LOGS SECONDS START [FILE]
// It pays `reward`, or with FILE, the starting solution, the `gain` over that.
// If jbench or the machine fails, it writes no reward, which Harbor reports as an error and not as a zero.

import { join } from "node:path";
import { prettyJson, writeAtomically } from "../../base/files.js";
import { claimedCertificate } from "../../tasks/machinery/certificate.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { feedbackOf } from "../grading/feedback.js";
import { withGrader } from "../grading/grader.js";
import { gain, reward } from "../grading/reward.js";
import { disclosuresOfAnswer, gradeFinalAnswer, scoreOfStart } from "./verify.js";

const [reference, workspace, logs, seconds, start, startFile] = process.argv.slice(2);
const task = loadTask(reference);
const { startScore, grade, disclosures } = await withGrader({ cache: null }, async (grader) => {
  // The export keeps a certificate only if it trusted it.
  const earned = claimedCertificate(task);
  // Certifying an instance is not the submission's work, so it comes before the deadline is set.
  const certified = await grader.instances.certified({ ...task, earned });
  return {
    startScore: startFile ? await scoreOfStart(grader, certified, startFile) : undefined,
    grade: await gradeFinalAnswer(grader, certified, workspace, AbortSignal.timeout(1000 * Number(seconds))),
    disclosures: start === "plain" ? await disclosuresOfAnswer(grader, task, workspace) : [],
  };
});

console.log(await feedbackOf(task, grade));
for (const { detail } of disclosures) console.log(detail);
const rewards = { reward: reward(grade), gain: startFile ? gain(grade, startScore) : undefined };
writeAtomically(join(logs, "grade.json"), prettyJson({ ...grade, disclosures, startScore, ...rewards }));
writeAtomically(join(logs, "reward.txt"), `${rewards.gain ?? rewards.reward}\n`);
