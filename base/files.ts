import { randomBytes } from "node:crypto";
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Readers see the old file or the new one, never a part. `flush` also makes it survive a power cut. */
export function writeAtomically(path: string, data: Uint8Array | string, { flush = false } = {}): void {
  mkdirSync(dirname(path), { recursive: true });
  const temporary = join(dirname(path), `.${randomBytes(8).toString("hex")}.tmp`);
  try {
    writeFileSync(temporary, data, { flush, flag: "wx" });
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

export function prettyJson(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
