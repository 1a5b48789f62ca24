import { extname } from "node:path";
import { UsageError } from "../base/errors.js";
import { prettyJson } from "../base/files.js";
import { AXES, type AxisName } from "./axis.js";
import { curvesOf, type Naming } from "./contestants.js";
import { type Curve, isCounted } from "./curve.js";
import { findRuns, type Submitted } from "./find-runs.js";
import { curvesAsCsv, panelsAsCsv } from "./formats/csv.js";
import type { Size } from "./formats/svg.js";
import { drawInTerminal } from "./formats/terminal.js";
import { oneLine } from "./labels.js";
import { placesOf } from "./palette.js";
import { meanPanelsOf, type Panel, panelsOf, requireAmounts } from "./series.js";
import { withSiteNames } from "./site/earlier-site.js";

export interface CurveOptions extends Naming {
  from?: Submitted[];
  /** One chart of the mean over the tasks, in place of one for each. */
  mean?: boolean;
  x?: AxisName;
  log?: boolean;
  /** For pictures. */
  title?: string;
  size?: Size;
}

type Format = (curves: readonly Curve[], options: CurveOptions) => Promise<string | Uint8Array>;

function panels(curves: readonly Curve[], { x = "time", log = false, mean }: CurveOptions): Panel[] {
  const shown = mean ? curves.filter(isCounted) : curves;
  if (shown.length === 0)
    throw new UsageError("No run is valid and finished, so there is no mean. Leave out --mean.");
  requireAmounts(shown, AXES[x]);
  return (mean ? meanPanelsOf : panelsOf)(shown, { axis: AXES[x], log }, placesOf(curves));
}

// The libraries that draw pictures take half a second to load, which the other formats should not pay.
async function svg(curves: readonly Curve[], options: CurveOptions): Promise<string> {
  const { drawSvg } = await import("./formats/svg.js");
  return drawSvg(panels(curves, options), {
    title: options.title && oneLine(options.title),
    size: options.size,
    isMean: options.mean,
  });
}

export const FORMATS = {
  svg,
  png: async (curves, options) => (await import("./formats/png.js")).svgToPng(await svg(curves, options)),
  csv: async (curves, options = {}) =>
    options.mean ? panelsAsCsv(panels(curves, options)) : curvesAsCsv(curves),
  json: async (curves, options = {}) => {
    if (options.mean)
      throw new UsageError("JSON holds the runs, and no mean. Use CSV for the data of --mean.");
    return prettyJson({ schema: 1, runs: curves });
  },
} satisfies Record<string, Format>;

export function formatOfFile(path: string): Format {
  const format = Object.entries(FORMATS).find(([name]) => extname(path).toLowerCase() === `.${name}`);
  if (format) return format[1];
  throw new UsageError(`${path} names no format. End it in .svg, .png, .csv or .json.`);
}

export function readCurves(paths: readonly string[], options: CurveOptions = {}): Curve[] {
  const { runs } = findRuns(paths, options.from);
  return curvesOf(runs, withSiteNames(options, paths, runs));
}

/** The curves of the runs in some folders, as text that suits standard output. */
export function drawRuns(paths: readonly string[], options: CurveOptions = {}): string {
  const { isTTY, columns } = process.stdout;
  const style = { width: columns || 80, colour: isTTY === true && process.stdout.hasColors() };
  return drawInTerminal(panels(readCurves(paths, options), options), style);
}
