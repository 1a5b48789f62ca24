import { deserialize, serialize } from "node:v8";
import { Cache } from "../../../base/cache.js";
import { MachineError, UsageError } from "../../../base/errors.js";
import { prettyJson } from "../../../base/files.js";
import { canonicalJson, sha256 } from "../../../base/hash.js";
import { manifest } from "../../../base/package.js";
import { Compiler } from "../../../compilers/compiler.js";
import { rulesOf } from "../../../rules/versions.js";
import { DEFINITION_FILE, folderOf, MemoryFolder } from "../folder.js";
import { readTask } from "../load.js";
import type { Task } from "../task.js";
import { type Instance, idOfInstance } from "./names.js";
import { checkPinnedCompiler } from "./pinned-compiler.js";
import { loadFamily } from "./registry.js";
import { randomOf } from "./seed.js";

export function faultyDraw(id: string, problem: string): MachineError {
  return new MachineError(`${id} is faulty. Take another seed, and please report this one.\n${problem}`);
}

/**
 * Draws and freezes an instance, without certifying it. It lives in memory, and is one entry of the cache, so
 * neither another maker, nor an interruption, nor an eviction can leave a part of it.
 */
export async function makeInstance(
  instance: Instance,
  { compiler, cache }: { compiler: Compiler; cache: string | null },
  onCompiling?: () => void,
): Promise<Task> {
  const { family: name, version, size, seed } = instance;
  const id = idOfInstance(instance);
  const { definition, files } = (await loadFamily(name, version)).draw(size, randomOf(instance));
  const texts = {
    ...files,
    [DEFINITION_FILE]: prettyJson({ schema: 1, name, version, draw: { size, seed }, ...definition }),
  };
  // The texts are in the key, so that one who is writing a family never meets a stale draw.
  const key = sha256(canonicalJson([manifest.version, process.versions.v8, rulesOf(definition), texts]));
  const instances = new Cache(cache, "instances");
  const kept = instances.get(key);
  if (kept) return readTask(new MemoryFolder(id, deserialize(kept)));

  checkPinnedCompiler();
  onCompiling?.();
  const folder = new MemoryFolder(id, new Map());
  for (const [file, text] of Object.entries(texts)) folder.write(file, text);
  const { freezeTask, SlowCompile } = await import("../freeze.js");
  const task = await freezeTask(folder, compiler).catch((error) => {
    if (error instanceof SlowCompile) throw new MachineError(error.message);
    throw error instanceof UsageError ? faultyDraw(id, error.message) : error;
  });
  instances.put(key, serialize(folder.files));
  return task;
}

/** Draws an instance again, with no cache, and says how `task` differs from it, if it does. */
export async function differenceFromDraw(task: Task, instance: Instance): Promise<string | undefined> {
  const compiler = new Compiler({ cache: null });
  const drawn = await makeInstance(instance, { compiler, cache: null }).finally(() => compiler.close());
  if (drawn.digest !== task.digest)
    return `${task.id}, drawn again, has the digest ${drawn.digest}, and this copy has ${task.digest}.`;
  // The plain start and the edge cases lie outside the digest.
  const [ours, theirs] = [drawn, task].map((one) => folderOf(one).sourceHashes());
  const changed = Object.keys({ ...ours, ...theirs }).filter((file) => ours[file] !== theirs[file]);
  if (changed.length > 0) return `${task.id}, drawn again, has another ${changed.join(", ")} than this copy.`;
}
