import { constants as buffers } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { z } from "zod";
import { codeOf, UsageError } from "../../base/errors.js";

export const hashSchema = z.string().regex(/^[0-9a-f]{64}$/);

/** A stored file is not as jbench wrote it. The message begins with the place. */
export class DamageError extends UsageError {
  override name = "DamageError";

  constructor(place: string, problem: string) {
    super(`${place}: ${problem}`);
  }
}

/** Parses a JSON value of any stored format, all of which are at schema 1. */
export function parseStored<T>(schema: z.ZodType<T>, text: string, place: string): T {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new DamageError(place, "this is not valid JSON.");
  }
  const version = (value as { schema?: unknown } | null)?.schema;
  if (typeof version === "number" && version > 1) {
    throw new UsageError(`${place} has schema ${version}, and this jbench reads schema 1. Upgrade jbench.`);
  }
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new DamageError(place, `${path.join(".") || "the value"} is wrong (${message}).`);
}

/** Runs come from strangers, and a pipe blocks whoever opens it, and a device never ends. */
export function refuseSpecialFile(path: string): void {
  if (statSync(path, { throwIfNoEntry: false })?.isFile() === false)
    throw new DamageError(path, "this is not the regular file that jbench stored. Restore it.");
}

export function readIfPresent(path: string): Buffer | undefined {
  try {
    refuseSpecialFile(path);
    if (statSync(path).size > buffers.MAX_STRING_LENGTH)
      throw new DamageError(path, "the file is longer than any that jbench stores. Restore it.");
    return readFileSync(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}
