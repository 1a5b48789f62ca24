// `jbench time` on a given against itself: how long it takes, and how often 0 is in its interval.
// Usage: npm run bench -- time [--runs N] [TASK…]

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { packageFile } from "../base/package.js";
import { inTemporaryFolder } from "../base/temporary-folder.js";
import { runProgram } from "../clock/run-program.js";
import type { Timing } from "../clock/speed-up.js";
import { withGrader } from "../harness/grading/grader.js";
import { givenOf, type Task } from "../tasks/machinery/task.js";
import { report } from "./support/report.js";

const ONE_OF_EACH_KIND = ["float-print", "json-unescape", "bc7-decode"];

async function timeAgainstItself(task: Task, runs: number, folder: string): Promise<void> {
  const { source } = givenOf(task);
  writeFileSync(join(folder, source.name), source.bytes);
  const command = [packageFile("dist/cli/main.js"), "time", source.name, "--task", task.folder, "--json"];
  const measured: Timing["measured"] = [];
  let longest = 0;
  // The first run compiles everything, as that of a new solution would.
  process.env.JBENCH_CACHE = join(folder, "cache");
  for (let run = 0; run < runs; run++) {
    const before = performance.now();
    const printed = await runProgram(process.execPath, command, folder);
    longest = Math.max(longest, (performance.now() - before) / 1000);
    measured.push(...(JSON.parse(printed.slice(0, printed.lastIndexOf("}") + 1)) as Timing).measured);
  }
  report(`${task.id}: the longest run`, longest, "s", { atMost: 15 });
  for (const engine of new Set(measured.map((each) => each.engine))) {
    const own = measured.filter((each) => each.engine === engine);
    const share = own.filter(({ low, high }) => low <= 0 && high >= 0).length / own.length;
    report(`${task.id}, ${engine}: 0 is in the interval`, 100 * share, `% of ${own.length} runs`, {
      atLeast: 90,
    });
    report(
      `${task.id}, ${engine}: the widest interval`,
      Math.max(...own.map(({ low, high }) => high - low)),
      "",
    );
  }
}

const { values, positionals } = parseArgs({
  options: { runs: { type: "string", default: "20" } },
  allowPositionals: true,
});
const names = positionals.length ? positionals : ONE_OF_EACH_KIND;
for (const task of await withGrader({ blocking: true }, (grader) =>
  Promise.all(names.map((name) => grader.open(name))),
)) {
  await inTemporaryFolder((folder) => timeAgainstItself(task, Number(values.runs), folder));
}
