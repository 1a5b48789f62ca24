// How closely the score follows the clock, and the fit that made table 2. docs/cost-model.md gives the method.
// Usage: npm run bench -- model [--time] [--write]
// --write also rewrites the manual's tables and plot. --time times the holes, and what model/timings.json lacks.
// That needs a quiet machine, clang, JBENCH_BENCH_NODE (a Node 24)
// and JBENCH_BENCH_PYTHON (a Python with the package wasmtime).

import { parseArgs } from "node:util";
import { reportFailure } from "../cli/failure.js";
import { withGrader } from "../harness/grading/grader.js";
import { chooseTerms } from "./model/fit.js";
import { measureHoles } from "./model/holes.js";
import { measuredPoints, timeTheRest } from "./model/measure.js";
import { holeTable, isHeldOut, rewritePage, TABLE_2, tablesOf } from "./model/page.js";
import { gainsWithin, pairsOf, scoreError } from "./model/statistics.js";
import { report } from "./support/report.js";

const { values } = parseArgs({ options: { time: { type: "boolean" }, write: { type: "boolean" } } });

await withGrader({ blocking: true }, async (grader) => {
  if (values.time) await timeTheRest(grader);
  const holes = values.time && { holes: holeTable(await measureHoles()) };
  const points = await measuredPoints(grader);
  const { terms, trials } = chooseTerms(points.filter((point) => !isHeldOut(point)));
  for (const { name, price } of terms) console.log(`${price.toFixed(2).padStart(6)}  ${name}`);
  const tables = { ...tablesOf(points, trials), ...holes };
  console.log(`\n${Object.values(tables).join("\n\n")}\n`);
  if (values.write) rewritePage(points, tables);

  const pairs = pairsOf(points.filter(isHeldOut), TABLE_2);
  const [large, small] = [gainsWithin(pairs, 0.25), gainsWithin(pairs, 0.1, 0.25)];
  report("Held out: gains of 0.25 or more that are faster", large.faster, "%", { atLeast: 95 });
  report("Held out: the worst of them is slower by", large.slower, "%", { atMost: 5 });
  report("Held out: gains of 0.1 to 0.25 that are faster", small.faster, "%", { atLeast: 80 });
  report("Held out: the error of the score", scoreError(pairs), "", { atMost: 0.2 });
}).catch((error) => {
  process.exitCode = reportFailure(error);
});
