import { existsSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { type Command, Option } from "commander";
import { type AuditOptions, audit, progressFolderOf } from "../curves/audit/audit.js";
import { estimateAsText, reportAsText } from "../curves/audit/text.js";
import { withGrader } from "../harness/grading/grader.js";
import { interruptible } from "./interrupt.js";
import { positiveInteger } from "./options.js";
import { ProgressBar } from "./progress.js";
import { redisOption, runnerAt } from "./redis-option.js";
import { inert, printJson } from "./terminal.js";

interface Options {
  best?: boolean;
  quick?: boolean;
  threads?: number;
  redis?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description("check every claim of a run or a site again, from its stored files alone")
    .argument("<run|site>", "a run, a site, or a folder that holds runs")
    .addOption(new Option("--best", "prove only the points behind reported numbers").conflicts("quick"))
    .option("--quick", "only screen: prove nothing")
    .option("--threads <n>", "threads for proofs (default: one for each core)", positiveInteger)
    .addOption(redisOption())
    .option("--json", "print one JSON object")
    .action((path: string, options: Options) =>
      interruptible("Run the same command to continue.", (signal) => auditAndPrint(path, options, signal)),
    );
}

async function auditAndPrint(path: string, options: Options, signal: AbortSignal): Promise<void> {
  const { threads = availableParallelism() } = options;
  const cache = progressFolderOf(path);
  if (existsSync(cache)) console.error("Continuing an audit that was interrupted.");
  const runner = await runnerAt(options.redis);
  const bar = new ProgressBar("Auditing");
  const auditOptions: AuditOptions = {
    mode: options.quick ? "quick" : options.best ? "best" : "full",
    signal,
    onEstimate: (estimate) => console.error(estimateAsText(estimate, runner?.threads || threads)),
    onProgress: (stage, progress) => bar.of(stage)(progress),
  };
  const report = await withGrader({ threads, cache, runner }, (grader) =>
    audit(path, grader, auditOptions),
  ).finally(() => bar.clear());
  if (existsSync(cache)) rmSync(cache, { recursive: true });
  if (options.json) printJson(report);
  else console.log(inert(reportAsText(report)));
  if (!report.reproduced) process.exitCode = 1;
}
