import { writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf } from "../base/errors.js";
import { readSmallFile } from "../base/small-file.js";
import { reclaimFolder, vacate } from "../harness/agent/agent-folder.js";

/**
 * Frees a path inside an agent's home, makes its folders, and gives it. The agent may have left links there in an
 * earlier turn, which would lead the harness out of the sandbox, so whatever is in the way must go.
 * The agent's processes must be gone.
 */
export function clearHomePath(home: string, relative: string): string {
  const path = join(reclaimFolder(home, dirname(relative)), basename(relative));
  vacate(path);
  return path;
}

/** Writes a file inside an agent's home without following any link, and gives its path. */
export function writeHomeFile(home: string, relative: string, text: string, mode = 0o600): string {
  const path = clearHomePath(home, relative);
  writeFileSync(path, text, { flag: "wx", mode });
  return path;
}

/** A small file that an agent could write, unless it is missing or something else by now. */
export function readLeftFile(path: string): Buffer | undefined {
  try {
    const file = readSmallFile(path, { followLinks: false });
    return "bytes" in file ? file.bytes : undefined;
  } catch (error) {
    if (!codeOf(error)) throw error;
    return undefined;
  }
}
