import { type Command, Option } from "commander";
import { type Asked, compare, questionsFor } from "../curves/compare/compare.js";
import { TABLE_FORMATS } from "../curves/compare/exports.js";
import { comparisonAsText } from "../curves/compare/text.js";
import { curvesOf } from "../curves/contestants.js";
import { findRuns } from "../curves/find-runs.js";
import { withSiteNames } from "../curves/site/earlier-site.js";
import { named, type RunOptions, withQuestions } from "./result-options.js";
import { columns, printJson } from "./terminal.js";

type Format = keyof typeof TABLE_FORMATS;

export function define(command: Command): void {
  const formats = Object.keys(TABLE_FORMATS) as Format[];
  withQuestions(command).description("compare agents, models and efforts, with intervals");
  for (const format of formats) {
    const others = ["json", ...formats.filter((other) => other !== format)];
    const help = `print the tables as ${TABLE_FORMATS[format].name}`;
    command.addOption(new Option(`--${format}`, help).conflicts(others));
  }
  command
    .option("--json", "print one JSON object")
    .action((paths: string[], options: Asked & RunOptions & Partial<Record<Format | "json", boolean>>) => {
      const results = findRuns(paths, options.from);
      const naming = withSiteNames(named(options), paths, results.runs);
      const comparison = compare(curvesOf(results.runs, naming), questionsFor(results, options));
      const format = formats.find((name) => options[name]);
      if (options.json) printJson(comparison);
      else if (format) process.stdout.write(TABLE_FORMATS[format].write(comparison));
      else console.log(comparisonAsText(comparison, columns));
    });
}
