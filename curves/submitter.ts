import { join } from "node:path";
import { z } from "zod";
import { prettyJson } from "../base/files.js";
import { parseStored, readIfPresent } from "../harness/run/stored-json.js";

/** Nothing that a run records says whose it is. That is its publisher's word, which a site keeps beside the run. */
export const SUBMITTER_FILE = "submitter.json";

const fileSchema = z.object({ schema: z.literal(1), submitter: z.string().min(1) });

export function submitterFile(submitter: string): string {
  return prettyJson({ schema: 1, submitter });
}

export function readSubmitter(folder: string): string | null {
  const path = join(folder, SUBMITTER_FILE);
  const bytes = readIfPresent(path);
  return bytes ? parseStored(fileSchema, bytes.toString(), path).submitter : null;
}
