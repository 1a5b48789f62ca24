import type { Command } from "commander";
import { formatCost, formatScore } from "../base/format.js";
import { catalogue } from "../harness/grading/catalogue.js";
import { listFamilies } from "../tasks/machinery/families/registry.js";
import { domainOf } from "../tasks/machinery/kinds.js";
import { officialTasks } from "../tasks/machinery/load.js";
import { WARM_UP } from "../tasks/machinery/protocols.js";
import { summaryOf } from "../tasks/machinery/summary.js";
import { columns, printJson } from "./terminal.js";

export function define(command: Command): void {
  command
    .description("list the tasks, and the families from which new ones are drawn")
    .option("--json", "print one JSON object")
    .action(async (options: { json?: boolean }) => {
      if (options.json) return printJson(await catalogue());
      const official = officialTasks();
      const tasks = official.map(summaryOf);
      const families = await listFamilies();
      const rows = tasks.map((task, index) => [
        `${task.task}@${task.taskVersion}`,
        domainOf(official[index]).short,
        formatCost(task.givenCost),
        formatScore(task.plainScore, 2),
        task.task === WARM_UP ? `(Warm-up.) ${task.goal}` : task.goal,
      ]);
      console.log(columns([["task", "inputs", "given's cost", "plain start", "goal"], ...rows], [2, 3]));
      console.log("\nStart on one with: jbench init TASK");
      if (families.length === 0) return;
      const familyRows = families.map(({ family, version, kind, members, goal }) => [
        `${family}@${version}`,
        kind,
        members.join(", "),
        goal,
      ]);
      console.log(`\n${columns([["family", "kind", "members", "goal"], ...familyRows])}`);
      console.log(
        "\nDraw a new task from one with: jbench init FAMILY:SEED, or FAMILY:small:SEED, or FAMILY:large:SEED",
      );
    });
}
