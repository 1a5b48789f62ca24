import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { Compiler } from "../../compilers/compiler.js";
import { readSourceFile } from "../../compilers/source.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { STRING_TASKS } from "../../testing/string-tasks.js";

export interface StepFile {
  task: string;
  path: string;
}

/** A step's file is named after its task, as in json-unescape-wide.wat. */
export function stepAt(path: string): StepFile {
  const task = STRING_TASKS.find((name) => basename(path).startsWith(name));
  if (!task) throw new Error(`The name of ${path} must start with one of ${STRING_TASKS.join(", ")}.`);
  return { task, path };
}

export function stepsIn(folder: string): StepFile[] {
  return readdirSync(folder)
    .sort()
    .map((file) => stepAt(join(folder, file)));
}

export async function compileSteps(
  files: readonly StepFile[],
): Promise<{ task: string; name: string; module: Uint8Array }[]> {
  const compiler = new Compiler();
  const compile = async ({ task, path }: StepFile) => {
    const read = readSourceFile(path);
    const compiled = "reason" in read ? read : await compiler.compile(read.source, loadTask(task).abi.rules);
    if ("reason" in compiled) throw new Error(`${path}: ${compiled.reason}`);
    return { task, name: basename(path), module: compiled.module };
  };
  return Promise.all(files.map(compile)).finally(() => compiler.close());
}
