import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { UsageError } from "../../base/errors.js";
import { packageFile } from "../../base/package.js";
import { familyNames } from "./families/names.js";
import { DEFINITION_FILE, TaskFolder } from "./folder.js";
import { KINDS, type KindName } from "./kinds.js";
import { officialNames } from "./locate.js";

/** A folder that is missing or empty, so that writing a task there loses nothing. */
export function vacantFolder(path: string): TaskFolder {
  if (existsSync(path) && !(statSync(path).isDirectory() && readdirSync(path).length === 0)) {
    throw new UsageError(`${path} already exists. Name a new folder, or an empty one.`);
  }
  return new TaskFolder(resolve(path));
}

/** "My BCD_16" becomes "my-bcd-16". */
export function taskNameFrom(text: string): string {
  const words = text
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z\d]+/g);
  const name = words?.join("-") ?? "";
  return /^[a-z]/.test(name) ? name : ["task", ...(words ?? [])].join("-");
}

/** Writes a small working task, named after its folder, for the author to turn into their own. */
export function scaffoldTask(path: string, kind: KindName): TaskFolder {
  const folder = vacantFolder(path);
  const name = taskNameFrom(basename(folder.path));
  if (officialNames().includes(name)) {
    throw new UsageError(`${name} is the name of an official task. Name the folder otherwise.`);
  }
  if (familyNames().includes(name))
    throw new UsageError(`${name} is the name of a family. Name the folder otherwise.`);
  const template = new TaskFolder(packageFile(KINDS[kind].template));
  for (const file of readdirSync(template.path)) {
    const text = template.text(file);
    folder.write(file, file === DEFINITION_FILE ? text.replace('"my-task"', `"${name}"`) : text);
  }
  return folder;
}
