import { readFileSync } from "node:fs";
import { prettyJson } from "../../base/files.js";
import { manifest, packageFile } from "../../base/package.js";
import { LANGUAGES } from "../../compilers/languages.js";
import { AXES } from "../axis.js";
import { curvesAsCsv } from "../formats/csv.js";
import { drawSvg } from "../formats/svg.js";
import { libraryFile } from "../library-file.js";
import { OTHER_STYLE, SERIES_STYLES } from "../palette.js";
import { panelOf } from "../series.js";
import { SITE_FILES } from "./manifest.js";
import { dataPage, methodPage } from "./pages/about.js";
import { frontPage } from "./pages/front.js";
import { taskPage } from "./pages/task.js";
import { resultsOf, type Site } from "./site.js";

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
  const libraries = [...SHIPPED_LIBRARIES, "@observablehq/plot", "linkedom", "markdown-it"];
  return {
    jbench: manifest.version,
    pages: PAGES_VERSION,
    ...Object.fromEntries(libraries.map((name) => [name, versionOf(name)])),
  };
}

/** Every file of a site but the raw data and the pages of runs. */
export function* derivedFiles(site: Site): Generator<[path: string, content: string | Buffer]> {
  yield [SITE_FILES.results, prettyJson(resultsOf(site))];
  yield [SITE_FILES.curves, curvesAsCsv(site.runs.map(({ curve }) => curve))];
  yield ["index.html", frontPage(site)];
  yield ["method.html", methodPage(site)];
  yield ["data.html", dataPage(site)];
  for (const task of site.tasks) {
    yield [`${task.path}.html`, taskPage(site, task)];
    const curves = task.runs.map(({ curve }) => curve);
    yield [`${task.path}.svg`, drawSvg([panelOf(curves, { axis: AXES.time, log: false }, task.label)])];
  }
  yield* assets();
}

function* assets(): Generator<[string, string | Buffer]> {
  const styles = ["base", "parts", "tables", "charts", "code"].map((name) =>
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
