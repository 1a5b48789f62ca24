import type { Command } from "commander";
import { formatDuration, shellWord } from "../base/format.js";
import type { TextLanguage } from "../compilers/languages.js";
import { exportHarbor } from "../harness/harbor/export.js";
import type { Start } from "../harness/workspace/workspace.js";
import { officialTasks } from "../tasks/machinery/load.js";
import { openTask } from "./open-task.js";
import { duration, languageOption, startOption } from "./options.js";
import { inert } from "./terminal.js";

interface Options {
  out: string;
  lang?: TextLanguage;
  start?: Start;
  maxTime?: number;
}

export function define(command: Command): void {
  command
    .description("write a solution as C, or the tasks in another harness's format")
    .command("c")
    .description("prove a solution, and write it as one C file, with a test")
    .argument("[dir-or-file]", "a workspace or a solution file (default: the current folder)")
    .option("--task <task>", "the task, for a file outside a workspace")
    .option("--out <path>", "a folder, or a name that ends in .c", ".")
    .action(async (path: string | undefined, options: { task?: string; out: string }) =>
      (await import("./export-c.js")).exportSolution(path, options),
    );
  command
    .command("harbor")
    .description("write each task as a Harbor task")
    .argument("[tasks...]", "names or folders (default: every official task)")
    .requiredOption("--out <dir>", "the folder to hold one subfolder a task")
    .addOption(languageOption())
    .addOption(startOption())
    .option("--max-time <time>", "the agent's time-out, such as 4h (default: none)", duration)
    .action(async (references: string[], { out, lang: language, start, maxTime: agentSeconds }: Options) => {
      const tasks = references.length ? [] : officialTasks();
      for (const reference of references) tasks.push(await openTask(reference));
      for await (const exported of exportHarbor(tasks, out, { language, start, agentSeconds })) {
        const [measured, allowed] = [exported.proofCpuSeconds, exported.deadlineSeconds].map(formatDuration);
        console.log(
          inert(
            `${exported.folder}: the start's proof takes ${measured} of CPU here; a proof may take ${allowed}`,
          ),
        );
      }
      console.log(inert(`Check them with: harbor run -p ${shellWord(out)} -a oracle`));
    });
}
