// How well the cost model ranks implementations by their real time.
// Usage: npm run bench -- model [--write]         --write also rewrites the manual's tables and plot
//        npm run bench -- model --prove [TASK…]   proves the implementations, and times nothing

import { parseArgs } from "node:util";
import { type Grader, withGrader } from "../harness/grading/grader.js";
import { RULES_1 } from "../rules/versions.js";
import { loadTask } from "../tasks/machinery/load.js";
import { measureHoles } from "./model/holes.js";
import { COMPARED_TASKS, HALVES } from "./model/implementations.js";
import { compileAll, measureTasks } from "./model/measure.js";
import { rewritePage, tablesOf } from "./model/page.js";
import { fitStallPrice, spearmanWithinTasks } from "./model/statistics.js";
import { report } from "./support/report.js";

const SECONDS_EACH = 0.5;
const CHEAP_TO_PROVE = ["color-hex", "hilbert-index", "json-unescape", "utf16-transcode"];

async function prove(grader: Grader, names: string[]): Promise<void> {
  for (const task of (names.length ? names : CHEAP_TO_PROVE).map(loadTask)) {
    for (const { name, module } of await compileAll(grader, task)) {
      const grade = await grader.prove(task, module);
      console.log(`${name}: ${grade.verdict}`);
      if (grade.verdict === "wrong" || grade.verdict === "rejected") process.exitCode = 1;
    }
  }
}

async function validate(grader: Grader, write: boolean): Promise<void> {
  const points = await measureTasks(grader, COMPARED_TASKS.map(loadTask), SECONDS_EACH);
  const holes = await measureHoles(SECONDS_EACH);
  for (const { name, half, cost, nanoseconds } of points.toSorted(
    (a, b) => a.task.localeCompare(b.task) || a.cost - b.cost,
  )) {
    console.log(
      `${name.padEnd(36)} ${half.padEnd(8)} cost ${cost.toFixed(1).padStart(6)} ${nanoseconds.toFixed(2).padStart(7)} ns`,
    );
  }
  console.log(`\n${Object.values(tablesOf(points, holes)).join("\n\n")}\n`);
  if (write) rewritePage(points, holes);

  const [fitting, heldOut] = HALVES.map((half) => points.filter((point) => point.half === half));
  report("Implementations", points.length, "", { atLeast: 40 });
  report(
    `A stall costs ${RULES_1.cost.stall}; the best fit on the fitting half`,
    fitStallPrice(fitting, RULES_1.cost.stall),
    "",
  );
  report(
    "Spearman within tasks, held out",
    spearmanWithinTasks(heldOut, ({ cost }) => cost),
    "",
    { atLeast: 0.9 },
  );
}

const { values, positionals } = parseArgs({
  options: { write: { type: "boolean", default: false }, prove: { type: "boolean" } },
  allowPositionals: true,
});
await withGrader({ blocking: true }, (grader) =>
  values.prove ? prove(grader, positionals) : validate(grader, values.write),
);
