import { extname } from "node:path";
import { UsageError } from "../base/errors.js";
import { prettyJson } from "../base/files.js";
import { AXES, type AxisName } from "./axis.js";
import type { Curve } from "./curve.js";
import { curveOf } from "./curve-of-run.js";
import { findRuns } from "./find-runs.js";
import { curvesAsCsv } from "./formats/csv.js";
import { drawInTerminal } from "./formats/terminal.js";
import { oneLine } from "./labels.js";
import { type Panel, panelsOf } from "./series.js";

export interface CurveOptions {
  x?: AxisName;
  log?: boolean;
  /** For pictures. */
  title?: string;
}

type Format = (curves: readonly Curve[], options: CurveOptions) => Promise<string | Uint8Array>;

function panels(curves: readonly Curve[], { x = "time", log = false }: CurveOptions): Panel[] {
  return panelsOf(curves, { axis: AXES[x], log });
}

// The libraries that draw pictures take half a second to load, which the other formats should not pay.
async function svg(curves: readonly Curve[], options: CurveOptions): Promise<string> {
  const { drawSvg } = await import("./formats/svg.js");
  return drawSvg(panels(curves, options), options.title && oneLine(options.title));
}

export const FORMATS = {
  svg,
  png: async (curves, options) => (await import("./formats/png.js")).svgToPng(await svg(curves, options)),
  csv: async (curves) => curvesAsCsv(curves),
  json: async (curves) => prettyJson({ schema: 1, runs: curves }),
} satisfies Record<string, Format>;

export function formatOfFile(path: string): Format {
  const format = Object.entries(FORMATS).find(([name]) => extname(path).toLowerCase() === `.${name}`);
  if (format) return format[1];
  throw new UsageError(`${path} names no format. End it in .svg, .png, .csv or .json.`);
}

export function readCurves(paths: readonly string[]): Curve[] {
  return findRuns(paths).runs.map(curveOf);
}

/** The curves of the runs in some folders, as text that suits standard output. */
export function drawRuns(paths: readonly string[], options: CurveOptions = {}): string {
  const { isTTY, columns } = process.stdout;
  const style = { width: columns || 80, colour: isTTY === true && process.stdout.hasColors() };
  return drawInTerminal(panels(readCurves(paths), options), style);
}
