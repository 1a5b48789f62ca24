import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Command, Option } from "commander";
import { UsageError } from "../base/errors.js";
import { formatDuration, shellWord } from "../base/format.js";
import type { TextLanguage } from "../compilers/languages.js";
import { drawsOf } from "../harness/grading/catalogue.js";
import { checked, type DrawsRequest, REQUESTS } from "../harness/grading/requests.js";
import { exportHarbor, type HarborOptions } from "../harness/harbor/export.js";
import { REWARDS } from "../harness/harbor/files.js";
import { SIZES } from "../tasks/machinery/families/family.js";
import { familyNames } from "../tasks/machinery/families/names.js";
import { SPLITS } from "../tasks/machinery/families/splits.js";
import { DEFINITION_FILE } from "../tasks/machinery/folder.js";
import { officialNames } from "../tasks/machinery/locate.js";
import { openTask } from "./open-task.js";
import { duration, languageOption, positiveInteger, startOption } from "./options.js";
import { inert } from "./terminal.js";

type Selection = Omit<DrawsRequest, "family">;

interface Options extends Selection, Pick<HarborOptions, "start" | "reward"> {
  out: string;
  lang?: TextLanguage;
  maxTime?: number;
}

/** Puts its draws, as `jbench draws` names them, in the place of each family. */
async function chosenTasks(references: string[], selection: Selection): Promise<string[]> {
  const draws = async (family?: string) =>
    (await drawsOf(checked(REQUESTS.draws, { ...selection, family }))).draws;
  const [flag] = Object.keys(selection);
  if (references.length === 0) return flag ? draws() : officialNames();
  const families = familyNames().filter((name) => !officialNames().includes(name));
  const isFamily = (reference: string) =>
    families.includes(reference.replace(/@\d+$/, "")) && !existsSync(join(reference, DEFINITION_FILE));
  if (flag && !references.some(isFamily))
    throw new UsageError(`--${flag} chooses a family's draws. Name one of: ${families.join(", ")}.`);
  return (await Promise.all(references.map((name) => (isFamily(name) ? draws(name) : [name])))).flat();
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
    .argument("[tasks...]", "tasks, folders, draws or families (default: every official task)")
    .requiredOption("--out <dir>", "the folder to hold one subfolder a task")
    .addOption(languageOption())
    .addOption(startOption())
    .option("--max-time <time>", "the agent's time-out, such as 4h (default: none)", duration)
    .addOption(new Option("--reward <name>", "what the verifier pays (default: reward)").choices(REWARDS))
    .option(
      "--count <n>",
      "how many draws of each named family, or of all in turn (default: 1)",
      positiveInteger,
    )
    .option("--first <n>", "how many draws to skip (default: 0)", Number)
    .addOption(new Option("--size <size>", "of each draw (default: small)").choices(SIZES))
    .addOption(new Option("--split <split>", "the two share no seed (default: train)").choices(SPLITS))
    .action(async (references: string[], options: Options) => {
      const { out, lang: language, start, reward, maxTime: agentSeconds, ...selection } = options;
      const tasks = [];
      for (const reference of await chosenTasks(references, selection)) tasks.push(await openTask(reference));
      for await (const exported of exportHarbor(tasks, out, { language, start, reward, agentSeconds })) {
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
