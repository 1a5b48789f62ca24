import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import type { Command } from "commander";
import { UsageError } from "../base/errors.js";
import { interruptible } from "./interrupt.js";
import { positiveInteger } from "./options.js";
import { printNotice, redisOption } from "./redis-option.js";
import { agents } from "./run-agents.js";

interface Options {
  redis: string;
  threads?: number;
  runs: number;
  dir: string;
  stallSeconds: number;
}

const count = (text: string) => (text === "0" ? 0 : positiveInteger(text));

export function define(command: Command): void {
  command
    .description(
      "take shards of proofs, and runs of a matrix, from a Redis; whoever can write to it is trusted",
    )
    .addOption(redisOption("the Redis to take work from").makeOptionMandatory())
    .option("--threads <n>", "threads for shards, or 0 to take none (default: one a core)", count)
    .option("--runs <n>", "runs at a time, or 0 to take none", count, 1)
    .option("--dir <folder>", "where this worker keeps its copy of each run", "runs/worker")
    .option(
      "--stall-seconds <n>",
      "how long after this worker falls silent its jobs go to others",
      positiveInteger,
      15,
    )
    .action(work);
}

async function work({
  redis,
  threads = availableParallelism(),
  runs: slots,
  dir,
  stallSeconds,
}: Options): Promise<void> {
  if (threads + slots === 0)
    throw new UsageError("With --threads 0 and --runs 0 there is nothing to do. Raise one.");
  const { serveQueues } = await import("../harness/queue/worker.js");
  const runs = slots > 0 ? { slots, folder: resolve(dir), agents } : undefined;
  await interruptible("Unfinished work goes to the other workers.", async (signal) => {
    await serveQueues(redis, { threads, runs, stallSeconds, onNotice: printNotice }, signal);
    signal.throwIfAborted();
  });
}
