import type { Command } from "commander";
import { createPool } from "../harness/grading/grading-pool.js";
import { serve } from "../harness/grading/serve.js";
import { positiveInteger } from "./options.js";
import { redisOption } from "./redis-option.js";

export function define(command: Command): void {
  command
    .description("work for a trainer, in JSON lines: list and draw tasks, prompt, grade, profile and try")
    .option("--threads <n>", "threads for screens and proofs (default: one a core)", positiveInteger)
    .option("--no-cache", "neither use nor keep compiled modules and proofs")
    .addOption(redisOption())
    .action(async ({ threads, cache, redis }: { threads?: number; cache: boolean; redis?: string }) => {
      const pool = await createPool({ threads, cache: cache ? undefined : null, redis });
      if (process.stdin.isTTY)
        console.error("Reading one JSON request a line (see docs/training.md). Ctrl-D ends.");
      // With nobody left to read the answers, there is no point in finishing them.
      process.stdout.on("error", () => process.exit());
      await serve(pool, process.stdin, (message) => console.log(JSON.stringify(message))).finally(() =>
        pool.close(),
      );
    });
}
