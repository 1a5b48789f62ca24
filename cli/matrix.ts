import { join, parse } from "node:path";
import type { Command } from "commander";
import { readPrices } from "../agents/prices.js";
import { UsageError } from "../base/errors.js";
import { shellWord } from "../base/format.js";
import { localExecutor } from "../harness/matrix/executor.js";
import { forecastOf, requireKnownCosts, totalOf, unpriced } from "../harness/matrix/money.js";
import { isMatrixFolder, planHash, readMatrix } from "../harness/matrix/plan.js";
import { type Cell, isDue } from "../harness/matrix/progress.js";
import { readMatrixFile } from "../harness/matrix/read-file.js";
import { resolvePlan } from "../harness/matrix/resolve-plan.js";
import { runMatrix, skipRuns, surveyMatrix } from "../harness/matrix/run-matrix.js";
import { interruptible } from "./interrupt.js";
import { describeForecast, printMatrix, withMatrixView } from "./matrix-view.js";
import { openTask } from "./open-task.js";
import { dollars, positiveInteger } from "./options.js";
import { printNotice, redisOption } from "./redis-option.js";
import { agents } from "./run-agents.js";
import { printJson } from "./terminal.js";

interface Flags {
  out?: string;
  dryRun?: boolean;
  concurrency?: number;
  maxTotalCost?: number;
  redis?: string;
  retry?: boolean;
  skip?: string[];
  reason?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description("run tasks × agents × models × repeats, or whatever of that is still missing")
    .argument("<file>", "the matrix, as YAML or JSON")
    .option("--out <folder>", "where to keep the plan and its runs (default: runs/ and the file's name)")
    .option("--dry-run", "show what is missing of the plan, its hours and its most cost, and change nothing")
    .option("--concurrency <count>", "how many runs at a time (default: the file's, or 1)", positiveInteger)
    .option(
      "--max-total-cost <dollars>",
      "stop when all runs together have cost this (default: the file's)",
      dollars,
    )
    .addOption(
      redisOption("have the workers of this Redis do the runs, by default as many at a time as they take"),
    )
    .option("--retry", "also run what was skipped, and once more what was invalid")
    .option("--skip <ids...>", "run nothing, but leave these runs out from now on")
    .option("--reason <text>", "why they are skipped; it is published")
    .option("--json", "print the outcome as one JSON object")
    .action(matrix);
}

async function executorAt(url: string | undefined, concurrency: number) {
  if (url === undefined) return undefined;
  const { RedisExecutor } = await import("../harness/queue/redis-executor.js");
  return RedisExecutor.open(url, concurrency, { onNotice: printNotice });
}

async function matrix(path: string, flags: Flags): Promise<void> {
  const { out: folder = join("runs", parse(path).name), skip, reason, dryRun, retry } = flags;
  if (Boolean(skip) !== Boolean(reason?.trim()))
    throw new UsageError("--skip and --reason go together. Give both.");
  const file = readMatrixFile(path);
  const frozen = isMatrixFolder(folder) ? readMatrix(folder).plan : undefined;
  const resolved = await resolvePlan(file, { ...agents, readPrices, openTask, frozen });
  const { plan } = resolved;
  const concurrency = flags.concurrency ?? file.content.concurrency;
  const maxTotalCostUsd = flags.maxTotalCost ?? file.content.maxTotalCost;
  if (maxTotalCostUsd !== undefined && flags.redis !== undefined) {
    throw new UsageError(
      "A worker finishes any run that it has begun, so a cap on the total cannot be kept with --redis. Leave out the one or the other.",
    );
  }
  const dueOf = (cells: Cell[]) => cells.filter((cell) => isDue(cell, retry ?? false));
  const dollarsLeft = (cells: Cell[]) => (maxTotalCostUsd ?? Infinity) - (totalOf(cells).costUsd ?? 0);

  const report = (cells: Cell[], advice: string) => {
    const runs = cells.map(({ run, state, status, reason = null }) => ({
      ...run,
      state,
      best: status?.best ?? null,
      reason,
    }));
    const due = dueOf(cells);
    const forecast = forecastOf(due, concurrency ?? 1, dollarsLeft(cells));
    const money = { total: totalOf(cells), maxTotalCostUsd: maxTotalCostUsd ?? null, forecast };
    if (flags.json)
      return printJson({ schema: 1, folder, planSha256: planHash(plan), ...plan, runs, ...money });
    printMatrix(cells);
    if (dryRun && due.length > 0) console.log(describeForecast(forecast, concurrency ?? 1, unpriced(due)));
    console.log(`Plan ${planHash(plan).slice(0, 12)}. ${advice}`);
  };
  if (skip && reason && !dryRun) await skipRuns(folder, plan, skip, reason);
  if (skip || dryRun) {
    const cells = surveyMatrix(folder, plan);
    if (dryRun && maxTotalCostUsd !== undefined) requireKnownCosts(dueOf(cells));
    return report(cells, "Nothing was run.");
  }

  const remote = await executorAt(flags.redis, concurrency ?? plan.runs.length);
  const executor = remote ?? localExecutor(concurrency ?? 1, { agents });
  await interruptible("Run the same command again to continue.", async (signal) => {
    const cells = await withMatrixView((view) =>
      runMatrix(folder, resolved, { ...view, executor, retry, maxTotalCostUsd, signal }),
    );
    const isCapped = dollarsLeft(cells) <= 0 && cells.some((cell) => isDue(cell, false));
    if (isCapped)
      printNotice(`The cap of $${maxTotalCostUsd} was reached. Raise it, and run this again to go on.`);
    report(cells, `See the results with \`jbench compare ${shellWord(folder)}\`.`);
    if (isCapped || cells.some(({ state }) => state === "invalid" || state === "outage"))
      process.exitCode = 1;
    if (cells.some(({ state }) => state === "failed")) process.exitCode = 3;
  }).finally(() => remote?.close());
}
