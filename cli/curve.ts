import { type Command, Option } from "commander";
import { writeAtomically } from "../base/files.js";
import { AXES } from "../curves/axis.js";
import { type CurveOptions, drawRuns, FORMATS, formatOfFile, readCurves } from "../curves/render.js";
import { inert } from "./terminal.js";

interface Options extends CurveOptions {
  out?: string;
  json?: boolean;
  csv?: boolean;
}

export function define(command: Command): void {
  command
    .description("draw the best proven score of runs over time, tokens or dollars")
    .argument("<run...>", "runs, or folders that hold runs, such as a matrix or a site")
    .addOption(
      new Option("--x <axis>", "the x axis; time leaves out rate-limit waits")
        .choices(Object.keys(AXES))
        .default("time"),
    )
    .option("--log", "make the x axis logarithmic")
    .option("--out <file>", "write a .svg, .png, .csv or .json file")
    .option("--title <text>", "a title for the picture")
    .addOption(new Option("--csv", "print the points as CSV").conflicts(["json", "out"]))
    .addOption(new Option("--json", "print one JSON object").conflicts("out"))
    .action(async (paths: string[], options: Options) => {
      if (options.out !== undefined) {
        writeAtomically(options.out, await formatOfFile(options.out)(readCurves(paths), options));
        console.log(`Wrote ${inert(options.out)}.`);
      } else if (options.json || options.csv) {
        process.stdout.write(await FORMATS[options.json ? "json" : "csv"](readCurves(paths)));
      } else {
        process.stdout.write(drawRuns(paths, options));
      }
    });
}
