import { type Command, InvalidArgumentError, Option } from "commander";
import { writeAtomically } from "../base/files.js";
import { AXES } from "../curves/axis.js";
import type { Size } from "../curves/formats/svg.js";
import { type CurveOptions, drawRuns, FORMATS, formatOfFile, readCurves } from "../curves/render.js";
import { named, type RunOptions, withRuns } from "./result-options.js";
import { inert } from "./terminal.js";

interface Options extends Omit<CurveOptions, "from">, RunOptions {
  out?: string;
  json?: boolean;
  csv?: boolean;
}

const PIXELS: Record<string, number> = { px: 1, in: 96, cm: 96 / 2.54, mm: 96 / 25.4, pt: 96 / 72 };
const MOST_PIXELS = 3000;
/** No figure is so few pixels wide, so a smaller number lacks its unit. */
const MOST_INCHES_OR_CM = 50;

function size(text: string): Size {
  const [, ...parts] = /^([\d.]+)(px|in|cm|mm|pt)?(?:x([\d.]+)(px|in|cm|mm|pt)?)?$/.exec(text) ?? [];
  const width = Number(parts[0]) * PIXELS[parts[1] ?? parts[3] ?? "px"];
  const height = parts[2] === undefined ? undefined : Number(parts[2]) * PIXELS[parts[3] ?? parts[1] ?? "px"];
  if (width > 0 && width < MOST_INCHES_OR_CM && !parts[1] && !parts[3])
    throw new InvalidArgumentError(
      `Without a unit that is in pixels. Add one, as in ${text}in or ${text}cm.`,
    );
  if ([width, height ?? 1].every((pixels) => pixels > 0 && pixels <= MOST_PIXELS)) return { width, height };
  throw new InvalidArgumentError(
    `Give a size such as 800x500, 3.3in or 8.5x7cm, up to ${MOST_PIXELS} pixels.`,
  );
}

export function define(command: Command): void {
  withRuns(command)
    .description("draw the best proven score of runs over time, tokens or dollars")
    .option("--mean", "draw the headline figure: the mean over the tasks")
    .addOption(
      new Option("--x <axis>", "the x axis; time leaves out rate-limit waits")
        .choices(Object.keys(AXES))
        .default("time"),
    )
    .option("--log", "make the x axis logarithmic")
    .option("--out <file>", "write a .svg, .png, .csv or .json file")
    .option("--title <text>", "a title for the picture")
    .option("--size <size>", "the picture's width, or width and height, such as 3.3in or 800x500", size)
    .addOption(new Option("--csv", "print the points as CSV").conflicts(["json", "out"]))
    .addOption(new Option("--json", "print one JSON object").conflicts("out"))
    .action(async (paths: string[], given: Options) => {
      const options = named(given);
      if (options.out !== undefined) {
        writeAtomically(options.out, await formatOfFile(options.out)(readCurves(paths, options), options));
        console.log(`Wrote ${inert(options.out)}.`);
      } else if (options.json || options.csv) {
        process.stdout.write(
          await FORMATS[options.json ? "json" : "csv"](readCurves(paths, options), options),
        );
      } else {
        process.stdout.write(drawRuns(paths, options));
      }
    });
}
