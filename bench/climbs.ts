// Scores the model-written climbs of bench/model/climbs/ again, and hands each pilot's best solution to other draws.
// Usage: npm run bench -- climbs [--write] [--prove]
// --write also rewrites the manual's table and picture. --prove proves each version, where the default screens it.

import { parseArgs } from "node:util";
import { writeAtomically } from "../base/files.js";
import { formatScore } from "../base/format.js";
import { packageFile } from "../base/package.js";
import { type Grader, withGrader } from "../harness/grading/grader.js";
import { drawClimbs, type ScoredClimb } from "./model/climb-plot.js";
import { type Climb, readClimbs } from "./model/climbs.js";
import { rewriteRegions, table } from "./support/manual.js";
import { report } from "./support/report.js";

const OTHER_SEEDS = 10;
const { values } = parseArgs({ options: { write: { type: "boolean" }, prove: { type: "boolean" } } });

async function scored(grader: Grader, climb: Climb): Promise<ScoredClimb> {
  const task = await grader.open(climb.task);
  const points: ScoredClimb["points"] = [];
  for (const { name, minute, module } of climb.versions) {
    const { score, verdict } = await (values.prove
      ? grader.prove(task, module)
      : grader.screen(task, module));
    if (score === null) throw new Error(`${name} of ${climb.task} is ${verdict}.`);
    if (score > (points.at(-1)?.score ?? 0)) points.push({ minute, score });
  }
  return { ...climb, points };
}

const scoreAt = ({ points }: ScoredClimb, minute: number) =>
  points.findLast((point) => point.minute <= minute)?.score ?? 0;

function rowOf(pilot: ScoredClimb, withExample?: ScoredClimb): string[] {
  const { family, points, minutes, proofs } = pilot;
  const [best, first] = [scoreAt(pilot, minutes), points[0]];
  return [
    `\`${family}\``,
    formatScore(best, 2),
    `${points.length}`,
    first ? `${((100 * first.score) / best).toFixed(0)} % at ${first.minute.toFixed(0)} min` : "none",
    formatScore(scoreAt(pilot, 15), 2),
    (best - scoreAt(pilot, minutes - 15)).toFixed(2),
    `${proofs.undecided} of ${proofs.proven + proofs.wrong + proofs.undecided}`,
    withExample ? formatScore(scoreAt(withExample, 15), 2) : "not run",
  ];
}

async function handAround(grader: Grader, { family, versions }: Climb): Promise<void> {
  let wrong = 0;
  for (let seed = 0; seed < OTHER_SEEDS; seed++) {
    const task = await grader.instances.make({ family, size: "medium", seed: `other-${seed}` });
    const { verdict } = await grader.screen(task, versions[versions.length - 1].module);
    if (verdict === "wrong") wrong++;
  }
  report(`${family}: other draws on which the pilot's best is wrong`, wrong, "", { atLeast: OTHER_SEEDS });
}

await withGrader({ blocking: true }, async (grader) => {
  const climbs: ScoredClimb[] = [];
  for (const climb of readClimbs().filter(({ kind }) => kind === "pilot" || kind === "with an example"))
    climbs.push(await scored(grader, climb));
  const pilots = climbs.filter(({ kind }) => kind === "pilot");
  const text = table(
    [
      "Family",
      "Best",
      "Improvements",
      "The first",
      "At 15 min",
      "In the last 15",
      "Undecided",
      "At 15 min, with an example",
    ],
    pilots.map((pilot) =>
      rowOf(
        pilot,
        climbs.find(({ family, kind }) => family === pilot.family && kind !== "pilot"),
      ),
    ),
  );
  console.log(text);
  if (values.write) {
    rewriteRegions(packageFile("docs/families.md"), { pilots: text });
    writeAtomically(packageFile("docs/pilots.svg"), drawClimbs(pilots));
  }
  for (const pilot of pilots) await handAround(grader, pilot);
});
