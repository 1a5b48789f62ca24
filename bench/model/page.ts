import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { writeAtomically } from "../../base/files.js";
import { packageFile } from "../../base/package.js";
import { describeCostTable } from "../../cost-model/describe.js";
import { RULES_1 } from "../../rules/versions.js";
import type { Hole } from "./holes.js";
import { HALVES } from "./implementations.js";
import type { Point } from "./measure.js";
import { drawScatter } from "./plot.js";
import { byTask, mean, type Predictor, pairsInOrder, scoreError, spearmanWithinTasks } from "./statistics.js";

export const PAGE = packageFile("docs", "cost-model.md");
const PLOT = packageFile("docs", "cost-model.svg");

const PARTS = [...HALVES, "all"];
const SCORE_BANDS = [
  [0, 0.25],
  [0.25, 0.5],
  [0.5, 1],
  [1, Infinity],
];
const PREDICTORS: Record<string, Predictor> = {
  "the model": ({ cost }) => cost,
  "the model without stalls and flips of `select`": ({ withoutHazards }) => withoutHazards,
  "a plain count of instructions": ({ instructions }) => instructions,
};

function table(heading: string[], rows: string[][]): string {
  const rule = heading.map((_, column) => (column === 0 ? "---" : "--:"));
  return [heading, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** The page's measured tables in Markdown, by the name of their region. */
export function tablesOf(points: readonly Point[], holes: readonly Hole[]): Record<string, string> {
  const halves = (some: readonly Point[]) =>
    HALVES.map((half) => some.filter((point) => point.half === half));
  const correlations = (some: readonly Point[], predictor: Predictor) =>
    [...halves(some), some].map((part) => spearmanWithinTasks(part, predictor).toFixed(2));
  const holeTable = (some: Hole[]) =>
    table(
      ["Pattern, against the same result without it", "Cost", "Nanoseconds"],
      some.map(({ pattern, sides }) => [
        pattern,
        sides
          .map(
            ({ cost, withoutHazards }) =>
              cost.toFixed(0) + (cost > withoutHazards ? ` (${withoutHazards.toFixed(0)})` : ""),
          )
          .join(" : "),
        sides.map(({ nanoseconds }) => nanoseconds.toFixed(1)).join(" : "),
      ]),
    );
  const isClosed = ({ sides: [{ cost, withoutHazards }] }: Hole) => cost > withoutHazards;

  return {
    summary: table(
      ["Predictor", ...PARTS.map((part) => `Spearman, ${part}`), "Error in score, held out"],
      Object.entries(PREDICTORS).map(([name, predictor]) => [
        name,
        ...correlations(points, predictor),
        scoreError(halves(points)[1], predictor).toFixed(2),
      ]),
    ),
    pairs: table(
      ["Difference in score", "Pairs within a task", "The cheaper is the faster"],
      SCORE_BANDS.map(([least, most]) => {
        const pairs = pairsInOrder(points, 2 ** least, 2 ** most);
        const band = most === Infinity ? `over ${least}` : `${least} to ${most}`;
        return [band, `${pairs.length}`, `${(100 * mean(pairs.map(Number))).toFixed(0)} %`];
      }),
    ),
    tasks: table(
      [
        "Task",
        "Implementations",
        ...["Model", "Count"].flatMap((name) => PARTS.map((part) => `${name}, ${part}`)),
      ],
      byTask(points).map((own) => [
        `\`${own[0].task}\``,
        halves(own)
          .map(({ length }) => length)
          .join(" + "),
        ...correlations(own, ({ cost }) => cost),
        ...correlations(own, ({ instructions }) => instructions),
      ]),
    ),
    "closed holes": holeTable(holes.filter(isClosed)),
    "open holes": holeTable(holes.filter((hole) => !isClosed(hole))),
  };
}

/** The text before a generated region, the region, and the text after it. */
export function splitAtRegion(page: string, name: string): [string, string, string] {
  const [begin, end] = ["begin", "end"].map((edge) => `<!-- Generated ${name}: ${edge} -->`);
  const [from, to] = [page.indexOf(begin), page.indexOf(end)];
  if (from < 0 || to < from) throw new Error(`${PAGE} needs the lines ${begin} and ${end}.`);
  return [page.slice(0, from + begin.length), page.slice(from + begin.length, to), page.slice(to)];
}

export function rewritePage(points: readonly Point[], holes: readonly Hole[]): void {
  let page = readFileSync(PAGE, "utf8");
  for (const [name, text] of Object.entries({
    weights: describeCostTable(RULES_1),
    ...tablesOf(points, holes),
  })) {
    const [before, , after] = splitAtRegion(page, name);
    page = `${before}\n\n${text}\n\n${after}`;
  }
  writeAtomically(PAGE, page);
  writeAtomically(PLOT, drawScatter(points));
  const biome = packageFile("node_modules", "@biomejs", "biome", "bin", "biome");
  execFileSync(process.execPath, [biome, "format", "--write", PAGE], { cwd: packageFile() });
}
