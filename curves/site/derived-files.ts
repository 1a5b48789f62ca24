import { readFileSync } from "node:fs";
import { prettyJson } from "../../base/files.js";
import { manifest, packageFile } from "../../base/package.js";
import { LANGUAGES } from "../../compilers/languages.js";
import { hasTasks } from "../compare/by-task.js";
import { TABLE_FORMATS } from "../compare/exports.js";
import { curvesAsCsv, panelsAsCsv } from "../formats/csv.js";
import { svgToPng } from "../formats/png.js";
import { drawSvg } from "../formats/svg.js";
import { groupBy } from "../group.js";
import { libraryFile } from "../library-file.js";
import { OTHER_STYLE, SERIES_STYLES } from "../palette.js";
import type { RunDetails } from "./copy-run.js";
import {
  byTaskPath,
  type Figure,
  leadFigures,
  runFigure,
  tablesOf,
  tablesPath,
  taskFigures,
} from "./figures.js";
import { SITE_FILES } from "./manifest.js";
import { dataPage, methodPage } from "./pages/about.js";
import { familyPage } from "./pages/family.js";
import { frontPage } from "./pages/front.js";
import { runPage, runPagePath } from "./pages/run.js";
import { taskPage } from "./pages/task.js";
import { resultsOf, type Site, type SiteRun, subjectOf } from "./site.js";

/** Parts of these are copied into a site. */
const SHIPPED_LIBRARIES = ["@fontsource/inter", "diff", "prismjs"];
/** The grammars extend the three that come first. */
const PRISM_PARTS = [
  "core",
  "clike",
  "javascript",
  ...Object.values(LANGUAGES).map(({ grammar }) => grammar),
];

/**
 * Raise this with the first change to any page or asset after a release. An audit demands the very same
 * bytes of a site that has this jbench's `madeWith`, and would otherwise fail that release's honest sites.
 */
const PAGES_VERSION = "2";

/** The same runs give the same bytes wherever these versions are the same. */
export function madeWith(): Record<string, string> {
  const versionOf = (name: string) => JSON.parse(libraryFile(name, "package.json").toString()).version;
  const libraries = [
    ...SHIPPED_LIBRARIES,
    "@observablehq/plot",
    "@resvg/resvg-wasm",
    "linkedom",
    "markdown-it",
  ];
  return {
    jbench: manifest.version,
    pages: PAGES_VERSION,
    ...Object.fromEntries(libraries.map((name) => [name, versionOf(name)])),
  };
}

/** Drawing takes time by the pixel, and the SVG is there for print. */
const SCREEN_ZOOM = 2;

type File = [path: string, content: string | Uint8Array];

/** Every file of a site but the raw data and what belongs to one run. */
export async function* derivedFiles(site: Site): AsyncGenerator<File> {
  yield [SITE_FILES.results, prettyJson(resultsOf(site))];
  yield [SITE_FILES.curves, curvesAsCsv(site.runs.map(({ curve }) => curve))];
  yield ["index.html", frontPage(site)];
  yield ["method.html", methodPage(site)];
  yield ["data.html", dataPage(site)];
  for (const task of site.tasks) yield [`${task.path}.html`, taskPage(site, task)];
  const { questions, lanes } = site.comparison;
  const ofFamilies = lanes.flatMap(({ tasks, draws }) => (draws ? tasks : []));
  for (const [table] of groupBy(ofFamilies, (one) => subjectOf(site, one).path))
    yield [`${subjectOf(site, table).path}.html`, await familyPage(site, table)];
  for (const lane of lanes) {
    for (const { extension, write, writeByTask } of Object.values(TABLE_FORMATS)) {
      yield [`${tablesPath(lane)}.${extension}`, write({ questions, lanes: [lane] })];
      if (hasTasks(lane)) yield [`${byTaskPath(lane)}.${extension}`, writeByTask(lane, questions)];
    }
    for (const table of tablesOf(lane)) yield* figureFiles(taskFigures(site, lane, table));
  }
  yield* figureFiles(leadFigures(site));
  yield* assets();
}

async function* figureFiles(figures: readonly Figure[]): AsyncGenerator<File> {
  for (const { path, extensions, panel } of figures) {
    const svg = drawSvg([panel]);
    yield [`${path}.svg`, svg];
    yield [`${path}.csv`, panelsAsCsv([panel])];
    if (extensions.includes("png")) yield [`${path}.png`, await svgToPng(svg, SCREEN_ZOOM)];
  }
}

/** A run's page, and its figure with the data. */
export function runFiles(site: Site, siteRun: SiteRun, details: RunDetails): File[] {
  const { path, panel } = runFigure(site, siteRun);
  return [
    [runPagePath(siteRun), runPage(site, siteRun, details)],
    [`${path}.svg`, drawSvg([panel])],
    [`${path}.csv`, curvesAsCsv([siteRun.curve])],
  ];
}

function* assets(): Generator<File> {
  const styles = ["base", "parts", "tables", "charts", "code", "transcript"].map((name) =>
    readFileSync(packageFile(`assets/site/${name}.css`)),
  );
  yield ["assets/site.css", [...styles, seriesColours()].join("\n")];
  for (const weight of [400, 600]) {
    const font = libraryFile("@fontsource/inter", `files/inter-latin-${weight}-normal.woff2`);
    yield [`assets/inter-${weight}.woff2`, font];
  }
  yield ["assets/diff.js", libraryFile("diff", "dist/diff.min.js")];
  const prism = PRISM_PARTS.map((part) => libraryFile("prismjs", `components/prism-${part}.min.js`));
  yield ["assets/prism.js", prism.join("\n")];
  const licences = SHIPPED_LIBRARIES.map((name) => `${name}\n\n${libraryFile(name, "LICENSE")}`);
  yield ["assets/licences.txt", licences.join("\n\n\n")];
}

function seriesColours(): string {
  const variables = (theme: "light" | "dark") =>
    [...SERIES_STYLES, OTHER_STYLE].map((style, index) => `--series-${index}: ${style[theme]};`).join(" ");
  return `:root { ${variables("light")} }\n@media (prefers-color-scheme: dark) { :root { ${variables("dark")} } }\n`;
}
