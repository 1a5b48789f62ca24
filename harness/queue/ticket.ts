import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { writeAtomically } from "../../base/files.js";
import { PREFIX } from "./link.js";

/** The keys of one attempt at a run. */
export function runKeys(ticket: string): Record<"files" | "lease" | "status" | "collected", string> {
  const key = (part: string) => `${PREFIX}:run:${ticket}:${part}`;
  return { files: key("files"), lease: key("lease"), status: key("status"), collected: key("collected") };
}

export function ticketFile(folder: string): string {
  return join(dirname(folder), `.${basename(folder)}.ticket`);
}

/**
 * A random name for a folder, kept beside it. A process that starts again finds its own work under that
 * name, and the same plan run into another folder shares nothing with it.
 */
export function ticketOf(folder: string): string {
  const file = ticketFile(folder);
  if (!existsSync(file)) writeAtomically(file, randomUUID(), { flush: true });
  return readFileSync(file, "utf8");
}
