// How many of the mutants that the sweep refutes the screen refutes alone.
// Usage: npm run bench -- screen [MUTANTS] [TASK…]. Each mutant that passes the screen takes a whole sweep.

import { seededRandom } from "../base/random.js";
import { withGrader } from "../harness/grading/grader.js";
import { loadTask, officialTasks } from "../tasks/machinery/load.js";
import { givenOf } from "../tasks/machinery/task.js";
import { admitted } from "../wasm/admit.js";
import { mutantsOf } from "../wasm/mutants.js";
import { report } from "./support/report.js";

const SEED = 7;
const [count = "100", ...names] = process.argv.slice(2);

await withGrader({ blocking: true }, async (grader) => {
  for (const task of names.length ? names.map(loadTask) : officialTasks()) {
    const mutants = mutantsOf(admitted(givenOf(task).module, task.abi), Number(count), seededRandom(SEED));
    const tally = { screen: 0, proof: 0, right: 0, undecided: 0 };
    for (const { module, description } of mutants) {
      let passedScreen = false;
      const onScreened = () => {
        passedScreen = true;
      };
      const grade = await grader.prove(task, module, { onScreened });
      if (grade.verdict === "proven") tally.right++;
      else if (grade.verdict !== "wrong") tally.undecided++;
      else if (!passedScreen) tally.screen++;
      else {
        tally.proof++;
        console.log(`  Only the proof refutes: ${description}, on ${grade.counterexample.input}`);
      }
    }
    const refuted = tally.screen + tally.proof;
    const sample = `${tally.screen} of ${refuted} wrong mutants (${tally.right} right, ${tally.undecided} undecided)`;
    report(`${task.id}: the screen refutes ${sample}`, (100 * tally.screen) / refuted, "%", { atLeast: 95 });
  }
});
