import type { Command } from "commander";
import type { TextLanguage } from "../compilers/languages.js";
import { createPool } from "../harness/grading/grading-pool.js";
import type { Start } from "../harness/workspace/workspace.js";
import { languageOption, startOption } from "./options.js";
import { ProgressBar } from "./progress.js";
import { inert, printJson } from "./terminal.js";

interface Options {
  lang?: TextLanguage;
  start?: Start;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description("print a task and its starting solution, for a model that has no shell")
    .argument("<task>", "a name from `jbench tasks`, FAMILY:SEED, or a task's folder")
    .addOption(languageOption())
    .addOption(startOption())
    .option("--json", "print one JSON object")
    .action(prompt);
}

async function prompt(task: string, { lang, start, json }: Options): Promise<void> {
  const bar = new ProgressBar("Certifying its given");
  const pool = await createPool();
  try {
    const result = await pool
      .prompt({ task, language: lang, start, onProgress: (event) => "done" in event && bar.update(event) })
      .finally(() => bar.clear());
    if (json) printJson(result);
    else console.log(inert(`${result.text}\n## The starting solution\n\n\`\`\`\n${result.source}\`\`\``));
  } finally {
    await pool.close();
  }
}
