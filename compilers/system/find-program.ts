import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Cache, defaultCacheFolder } from "../../base/cache.js";
import { MachineError } from "../../base/errors.js";

export const EXE = process.platform === "win32" ? ".exe" : "";

export function searchPath(): string[] {
  return (process.env.PATH ?? "").split(delimiter).filter((folder) => folder !== "" && folder !== ".");
}

export function onPath(name: string): string[] {
  return searchPath().map((folder) => join(folder, name + EXE));
}

export function isAccessible(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

export function isProgram(path: string): boolean {
  return isAccessible(path, constants.X_OK) && statSync(path).isFile();
}

/** What a search for a compiler finds, if the machine has one. */
export function ifInstalled<Found>(find: (cache: Cache) => Found): Found | undefined {
  try {
    return find(new Cache(defaultCacheFolder(), "modules"));
  } catch (error) {
    if (error instanceof MachineError) return undefined;
    throw error;
  }
}
