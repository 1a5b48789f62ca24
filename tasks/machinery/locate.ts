import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { codeOf, UsageError } from "../../base/errors.js";
import { packageFile } from "../../base/package.js";
import { familyNames } from "./families/names.js";
import { DEFINITION_FILE, TaskFolder } from "./folder.js";

const OFFICIAL_ROOT = packageFile("tasks");
/** What the system says of a name that can be no folder's. */
const BAD_PATH_CODES = ["ENAMETOOLONG", "ENOTDIR", "ELOOP"];
const MOST_SHOWN = 200;

/** The numbers N of the subfolders vN that hold a task, rising. */
function versionsIn(path: string): number[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(path)
    .filter((entry) => /^v[1-9]\d*$/.test(entry) && existsSync(join(path, entry, DEFINITION_FILE)))
    .map((entry) => Number(entry.slice(1)))
    .sort((a, b) => a - b);
}

export function officialNames(): string[] {
  return readdirSync(OFFICIAL_ROOT)
    .filter((name) => versionsIn(join(OFFICIAL_ROOT, name)).length > 0)
    .sort();
}

export function officialVersions(name: string): number[] {
  return /^[a-z][a-z\d-]*$/.test(name) ? versionsIn(join(OFFICIAL_ROOT, name)) : [];
}

export function officialFolder(name: string, version: number): TaskFolder {
  return new TaskFolder(join(OFFICIAL_ROOT, name, `v${version}`));
}

export function isOfficialFolder({ path }: TaskFolder): boolean {
  return dirname(dirname(path)) === OFFICIAL_ROOT;
}

/**
 * Finds "int-print" (its newest version), "int-print@1", or a folder: one that holds a task, or its versions
 * as v1, v2 and so on. An official name wins over a folder of that name, which "./name" then selects.
 */
export function locateTask(reference: string): TaskFolder {
  if (reference.includes("\0")) throw noSuchTask(reference);
  try {
    return findFolder(reference);
  } catch (error) {
    throw BAD_PATH_CODES.includes(codeOf(error) ?? "") ? noSuchTask(reference) : error;
  }
}

function noSuchTask(reference: string): UsageError {
  const shown = JSON.stringify(
    reference.length > MOST_SHOWN ? `${reference.slice(0, MOST_SHOWN)}…` : reference,
  );
  const [families, [start]] = [familyNames(), reference.split(/[@:]/)];
  if (families.includes(start)) {
    return new UsageError(
      `${start} is a family of tasks. Add a seed to name one of its draws, as in ${start}:my-seed or ${start}:small:my-seed.`,
    );
  }
  const names = [...officialNames(), ...families.map((family) => `${family}:SEED`)];
  const folder = `a folder with a ${DEFINITION_FILE}`;
  return new UsageError(
    names.length > 0
      ? `There is no task ${shown}. Name one of ${names.join(", ")}, or ${folder}.`
      : `There is no task ${shown}, and this copy of jbench comes with none. Work in a workspace, or name ${folder}.`,
  );
}

function findFolder(reference: string): TaskFolder {
  const [, name, wanted] = /^(.*?)(?:@(\d+))?$/s.exec(reference) as RegExpExecArray;
  const official = officialVersions(name);
  if (official.length === 0 && reference !== "") {
    const path = resolve(basename(reference) === DEFINITION_FILE ? dirname(reference) : reference);
    if (existsSync(join(path, DEFINITION_FILE))) return new TaskFolder(path);
  }

  const root = official.length > 0 ? join(OFFICIAL_ROOT, name) : resolve(name);
  const versions = reference === "" ? [] : versionsIn(root);
  if (versions.length === 0) throw noSuchTask(reference);
  const version = wanted === undefined ? (versions.at(-1) as number) : Number(wanted);
  if (!versions.includes(version)) {
    const known = versions.map((number) => `${name}@${number}`).join(", ");
    throw new UsageError(
      `There is no version ${wanted} of ${name}. Use ${known}${official.length > 0 ? ", or upgrade jbench" : ""}.`,
    );
  }
  return new TaskFolder(join(root, `v${version}`));
}
