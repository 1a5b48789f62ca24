import { writeAtomically } from "../../base/files.js";
import { formatScore } from "../../base/format.js";
import { packageFile } from "../../base/package.js";
import { describeCostTable } from "../../cost-model/describe.js";
import { groupBy } from "../../curves/group.js";
import { RULES_1, RULES_2 } from "../../rules/versions.js";
import { rewriteRegions, table } from "../support/manual.js";
import { BACK_ENDS } from "./back-ends.js";
import { FIXED, HELD_OUT } from "./corpus.js";
import type { Trial } from "./fit.js";
import type { Hole } from "./holes.js";
import type { Point } from "./measure.js";
import { drawScatter } from "./plot.js";
import { gainsWithin, type Measure, type Pair, pairsOf, scoreError } from "./statistics.js";
import { costUnder, PLAIN_COUNT, type Term, termsOf } from "./terms.js";

export const PAGE = packageFile("docs", "cost-model.md");
const PLOT = packageFile("docs", "cost-model.svg");

const under =
  (terms: readonly Term[]): Measure =>
  ({ counts }) =>
    costUnder(terms, counts);
export const TABLE_2 = under(termsOf(RULES_2.cost));
const PREDICTORS = {
  "Table 2": TABLE_2,
  "Table 1": under(termsOf(RULES_1.cost)),
  "A plain count": under(PLAIN_COUNT),
};

export const isHeldOut = ({ family }: Point): boolean => HELD_OUT.includes(family);

function figuresOf(pairs: readonly Pair[]): string[] {
  const [large, small] = [gainsWithin(pairs, 0.25), gainsWithin(pairs, 0.1, 0.25)];
  const share = ({ faster, pairs }: typeof large) => `${faster.toFixed(0)} % of ${pairs}`;
  return [scoreError(pairs).toFixed(2), share(large), `${large.slower.toFixed(0)} %`, share(small)];
}

/** Each back end as a predictor of the geometric mean of the other two. */
function disagreement(points: readonly Point[]): Pair[] {
  return BACK_ENDS.flatMap((_, own) =>
    pairsOf(
      points,
      ({ nanoseconds }) => nanoseconds[own],
      ({ nanoseconds }) =>
        Math.sqrt(nanoseconds.reduce((product, time) => product * time) / nanoseconds[own]),
    ),
  );
}

/** The page's measured tables in Markdown, by the name of their region. */
export function tablesOf(points: readonly Point[], trials: readonly Trial[]): Record<string, string> {
  const heldOut = points.filter(isHeldOut);
  const families = groupBy(points, ({ family }) => family);
  return {
    summary: table(
      [
        "Held out",
        "Error",
        "Gains of 0.25 or more that are faster",
        "The worst is slower by",
        "Gains of 0.1 to 0.25 that are faster",
      ],
      [
        ...Object.entries(PREDICTORS).map(([name, cost]) => [name, ...figuresOf(pairsOf(heldOut, cost))]),
        ["One back end, for the other two", ...figuresOf(disagreement(heldOut))],
      ],
    ),
    families: table(
      ["Error on", "Implementations", ...Object.keys(PREDICTORS), "One back end"],
      families.map((own) => [
        `${own[0].family === FIXED ? FIXED : `\`${own[0].family}\``}${isHeldOut(own[0]) ? ", held out" : ""}`,
        `${own.length}`,
        ...[...Object.values(PREDICTORS).map((cost) => pairsOf(own, cost)), disagreement(own)].map((pairs) =>
          scoreError(pairs).toFixed(2),
        ),
      ]),
    ),
    terms: table(
      ["Change", "Error", "The fit takes it"],
      trials.map(({ change, error, isTaken }) => [change, error.toFixed(3), isTaken ? "yes" : "no"]),
    ),
  };
}

export function holeTable(holes: readonly Hole[]): string {
  return table(
    ["Pattern, against the same result without it", "Score", "V8", "Wasmtime", "Native"],
    holes.map(({ pattern, sides: [withIt, without] }) => {
      const [cost, costWithout] = [withIt, without].map(({ counts }) =>
        costUnder(termsOf(RULES_2.cost), counts),
      );
      const gains = [
        costWithout / cost,
        ...without.nanoseconds.map((time, index) => time / withIt.nanoseconds[index]),
      ];
      return [pattern, ...gains.map((gain) => formatScore(Math.log2(gain), 1))];
    }),
  );
}

export function rewritePage(points: readonly Point[], tables: Record<string, string>): void {
  rewriteRegions(PAGE, { weights: describeCostTable(RULES_2), ...tables });
  writeAtomically(PLOT, drawScatter(points, TABLE_2));
}
