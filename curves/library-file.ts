import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { MachineError } from "../base/errors.js";

/** A file of an installed library. Node's own resolution refuses those that a library does not export. */
export function libraryFile(library: string, path: string): Buffer {
  const folders = createRequire(import.meta.url).resolve.paths(library) ?? [];
  const found = folders.map((folder) => join(folder, library, path)).find(existsSync);
  if (!found) throw new MachineError(`${library}/${path} is missing. Install jbench again.`);
  return readFileSync(found);
}
