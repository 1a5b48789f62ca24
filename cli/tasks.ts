import type { Command } from "commander";
import { formatCost, formatScore } from "../base/format.js";
import { domainOf } from "../tasks/machinery/kinds.js";
import { officialTasks } from "../tasks/machinery/load.js";
import { summaryOf } from "../tasks/machinery/summary.js";
import { columns, printJson } from "./terminal.js";

export function define(command: Command): void {
  command
    .description("list the tasks")
    .option("--json", "print one JSON object")
    .action((options: { json?: boolean }) => {
      const official = officialTasks();
      const tasks = official.map(summaryOf);
      if (options.json) return printJson({ schema: 1, tasks });
      const rows = tasks.map((task, index) => [
        `${task.task}@${task.taskVersion}`,
        domainOf(official[index]).short,
        formatCost(task.givenCost),
        formatScore(task.plainScore, 2),
        task.headline ? task.goal : `(Warm-up.) ${task.goal}`,
      ]);
      console.log(columns([["task", "inputs", "given's cost", "plain start", "goal"], ...rows], [2, 3]));
      console.log("\nStart on one with: jbench init TASK");
    });
}
