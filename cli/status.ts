import type { Command } from "commander";
import { formatCount, formatDuration } from "../base/format.js";
import type { QueueStatus } from "../harness/queue/queue-status.js";
import { redisOption } from "./redis-option.js";
import { columns, inert, printJson } from "./terminal.js";

export function define(command: Command): void {
  command
    .description("show the workers, queues, throughput and time left of a Redis")
    .addOption(redisOption("the Redis to ask").makeOptionMandatory())
    .option("--json", "print one JSON object")
    .action(async (options: { redis: string; json?: boolean }) => {
      const { readQueueStatus } = await import("../harness/queue/queue-status.js");
      const status = await readQueueStatus(options.redis);
      if (options.json) printJson({ schema: 1, ...status });
      else console.log(inert(describe(status)));
    });
}

const millions = (inputsPerSecond: number) => `${formatCount(Math.round(inputsPerSecond / 1e6))} M/s`;

function describe({ workers, queues, inputsPerSecond, sweeps }: QueueStatus): string {
  const rows = workers.map((worker) => [
    worker.name,
    worker.jbenchVersion,
    String(worker.threads),
    formatCount(worker.shardsDone),
    millions(worker.inputsPerSecond),
    `${worker.runs.length} of ${worker.runSlots} ${worker.runs.join(", ")}`,
  ]);
  const heading = ["worker", "jbench", "threads", "shards done", "inputs", "runs"];
  return [
    workers.length
      ? columns([heading, ...rows], [2, 3, 4])
      : "No workers. Start one with: jbench worker --redis URL",
    "",
    ...Object.entries(queues).map(
      ([name, { waiting, active }]) => `Queue of ${name}: ${waiting} waiting, ${active} active`,
    ),
    `Throughput: ${millions(inputsPerSecond)}`,
    ...sweeps.map(({ task, done, total, secondsLeft }) => {
      const left = secondsLeft === null ? "time left not known yet" : `${formatDuration(secondsLeft)} left`;
      return `Sweep of ${task}: ${Math.floor((100 * done) / total)} %, ${left}`;
    }),
  ].join("\n");
}
