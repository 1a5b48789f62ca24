import { UsageError } from "../../base/errors.js";
import { sha256 } from "../../base/hash.js";
import { CERTIFICATE_FILE } from "./certificate.js";
import { SIZES } from "./families/family.js";
import { type Instance, idOfInstance, isInstanceName, nameOfInstance, SEED } from "./families/names.js";
import {
  DEFINITION_FILE,
  folderOf,
  frozenFileOf,
  MemoryFolder,
  MODULE_NAMES,
  type ModuleName,
  SPEC_FILE,
  TaskFolder,
} from "./folder.js";
import { abiOfDefinition, type Definition, KINDS } from "./kinds.js";
import { isOfficialFolder, locateTask, officialFolder, officialNames, officialVersions } from "./locate.js";
import { digestOf, LOCK_FILE, type Lock } from "./lock.js";
import { protocolOfTask } from "./protocols.js";
import type { Task } from "./task.js";

export type { Task };

/**
 * Loads "int-print", "int-print@1" or a task's folder. Throws unless every file matches its pin.
 * It makes no instance: for a name from a user, see `Grader.open`.
 */
export function loadTask(reference: string): Task {
  return readTask(locateTask(reference));
}

/** The newest version of each task that ships with jbench. */
export function officialTasks(): Task[] {
  return officialNames().map(loadTask);
}

/** Writes all that it takes to load the task from `destination`. A copy without the given grades by the oracle. */
export function copyTask(task: Task, destination: string, options = { withoutGiven: !task.given }): void {
  const { withoutGiven } = options;
  const [from, to] = [folderOf(task), new TaskFolder(destination)];
  const sources = from.sourceHashes({ withoutGiven });
  const modules = MODULE_NAMES.filter((name) => !(withoutGiven && name === "given"));
  const files = [...Object.keys(sources), ...modules.map(frozenFileOf), LOCK_FILE];
  if (!withoutGiven && from.has(CERTIFICATE_FILE)) files.push(CERTIFICATE_FILE);
  for (const file of files) to.write(file, from.bytes(file));
  if (withoutGiven) to.store(LOCK_FILE, { ...from.stored<Lock>(LOCK_FILE), sources, withoutGiven });
}

/** The files that were edited, added or removed since the task was frozen. */
export function changedSources(folder: TaskFolder, lock: Lock | undefined): string[] {
  const [now, pinned] = [folder.sourceHashes(lock), lock?.sources ?? {}];
  return Object.keys({ ...now, ...pinned }).filter((file) => now[file] !== pinned[file]);
}

/** The task as one who has no given sees it. Its grades use the oracle. */
export function withoutGiven(task: Task): Task {
  return { ...task, given: undefined };
}

/** An official digest means the official task: a copy's files outside the digest, such as plain.ts, count for nothing. */
export function readTask(folder: TaskFolder): Task {
  const task = readFolder(folder);
  if (!task.official || isOfficialFolder(folder)) return task;
  const official = readFolder(officialFolder(task.name, task.version));
  return task.given ? official : withoutGiven(official);
}

function readFolder(folder: TaskFolder): Task {
  const refuse = (problem: string) => {
    const fix = isOfficialFolder(folder)
      ? "Restore the file, or install jbench again."
      : `If that is meant, run: jbench task freeze ${folder.path}`;
    return new UsageError(`The task in ${folder.path} does not match its pins: ${problem}. ${fix}`);
  };
  const lock = folder.stored<Lock>(LOCK_FILE);
  if (!lock?.modules) throw refuse(`${LOCK_FILE} is missing or damaged`);
  const changed = changedSources(folder, lock);
  if (changed.length > 0) throw refuse(`${changed.join(", ")} changed`);

  const frozen = (name: ModuleName) => {
    const bytes = folder.bytes(frozenFileOf(name));
    if (sha256(bytes) !== lock.modules[name]?.sha256) throw refuse(`${frozenFileOf(name)} changed`);
    return bytes;
  };
  const given = lock.withoutGiven ? undefined : frozen("given");
  const modules = { oracle: frozen("oracle"), workload: frozen("workload") };
  // Freezing validated these very bytes. Not doing so again keeps the schema library out of every grade.
  const definition: Definition = JSON.parse(folder.text(DEFINITION_FILE));
  if (!Object.hasOwn(KINDS, definition.kind)) {
    throw new UsageError(`The task in ${folder.path} is of a kind that this jbench lacks. Upgrade jbench.`);
  }
  const spec = folder.text(SPEC_FILE);
  const { digest, givenCost, plainCost, workloadSha256 } = lock;
  if (digestOf(definition, spec, lock) !== digest) {
    throw refuse(`${LOCK_FILE} was edited, or was made under other rules`);
  }

  const { name, version, goal } = definition;
  // A stranger's name could be a path that leads back to their own lock.
  const official =
    officialVersions(name).includes(version) &&
    officialFolder(name, version).stored<Lock>(LOCK_FILE)?.digest === digest;
  const instance = instanceOf(definition, refuse);
  return {
    name: instance ? nameOfInstance(instance) : name,
    version,
    id: instance ? idOfInstance(instance) : `${name}@${version}`,
    digest,
    folder: folder.path,
    ...(folder instanceof MemoryFolder && { files: folder.files }),
    ...(instance && { instance }),
    official,
    headline: official && protocolOfTask(name) !== undefined,
    goal,
    spec,
    definition,
    abi: abiOfDefinition(definition),
    modules,
    oracleFile: folder.sourceFileOf("oracle"),
    given: given && { source: folder.source(folder.sourceFileOf("given")), module: given },
    givenCost,
    plainCost,
    workloadSha256,
  };
}

/** A stranger can write any definition. Whatever has an instance's name must be one that an audit can draw again. */
function instanceOf(
  { name, version, draw }: Definition,
  refuse: (problem: string) => Error,
): Instance | undefined {
  if (isInstanceName(String(name)) || (draw && !(SIZES.includes(draw.size) && SEED.test(draw.seed))))
    throw refuse(`${DEFINITION_FILE} has a name or a draw that is not valid`);
  return draw && { family: name, version, size: draw.size, seed: draw.seed };
}
