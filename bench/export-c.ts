// The exported C of each given: no warning in gcc or clang, and the module's results on the whole workload under the
// address and undefined-behaviour sanitizers.
// Usage: npm run bench -- export-c [TASK…]      by default, every official task

import { defaultCacheFolder } from "../base/cache.js";
import { messageOf } from "../base/errors.js";
import { answerOf, recordCases, sampleInputs } from "../clock/c/cases.js";
import { exportC } from "../clock/c/export.js";
import { THIS_PROCESSOR } from "../clock/native.js";
import { workloadInputs } from "../clock/workload.js";
import { withGrader } from "../harness/grading/grader.js";
import { officialTasks } from "../tasks/machinery/load.js";
import { givenOf } from "../tasks/machinery/task.js";
import { clang, runExportedTest, SANITIZERS } from "../testing/exported-c.js";
import { admitted } from "../wasm/admit.js";
import { report } from "./support/report.js";

/** A compiler finds some warnings only without the sanitizers, and SIMDe has other code for each processor. */
const BUILDS = [
  ["-O2", THIS_PROCESSOR],
  ["-O1", ...SANITIZERS],
];

const names = process.argv.slice(2);
const tasks = names.length
  ? await withGrader({ blocking: true }, (grader) => Promise.all(names.map((name) => grader.open(name))))
  : officialTasks();
let failures = 0;
for (const task of tasks) {
  const { module } = givenOf(task);
  const exported = await exportC(task, module, defaultCacheFolder());
  const inputs = await workloadInputs(task, defaultCacheFolder());
  const cases = recordCases(
    inputs.concat(sampleInputs(task, inputs)),
    answerOf(task, admitted(module, task.abi)),
  );
  for (const compiler of ["gcc", clang()]) {
    for (const flags of BUILDS) {
      const outcome = await runExportedTest(exported, compiler, flags, cases).catch((error) => {
        failures++;
        return messageOf(error);
      });
      console.log(`${task.id}, ${compiler} ${flags.slice(0, 2).join(" ")}: ${outcome}`);
    }
  }
}
report(`Builds that warn or differ, of ${2 * BUILDS.length * tasks.length}`, failures, "", { atMost: 0 });
