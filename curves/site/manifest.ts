import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UsageError } from "../../base/errors.js";
import { sha256 } from "../../base/hash.js";
import { DamageError, hashSchema, readIfPresent } from "../../harness/run/stored-json.js";
import { filesUnder, requireOrdinaryFile } from "../ordinary-files.js";

/** What the archive unpacks to. */
export const ARCHIVE_FOLDER = "jbench-site";

export const SITE_FILES = {
  archive: `${ARCHIVE_FOLDER}.tar.gz`,
  manifest: "manifest.json",
  results: "data/results.json",
  curves: "data/curves.csv",
  runs: "data/runs",
  matrices: "data/matrices",
} as const;

/** What a site consists of. Anything else in its folder, such as `.git` or `CNAME`, is its owner's. */
export const SITE_ENTRIES = ["assets", "data", "runs", "tasks", "data.html", "method.html", "index.html"];

/** Relative, and with no part that is hidden or leads upwards. */
const pathSchema = z.string().regex(/^[^./\\][^/\\]*(\/[^./\\][^/\\]*)*$/);

/** Format 1 has no packs and no archive, and its tables follow earlier rules. */
export const SITE_FORMAT = 2;

const timingSchema = z.object({
  taskDigest: hashSchema,
  moduleSha256: hashSchema,
  machine: z.string(),
  measured: z.array(
    z.object({
      engine: z.string(),
      log2SpeedUp: z.number(),
      low: z.number(),
      high: z.number(),
      nanoseconds: z.number(),
      givenNanoseconds: z.number(),
      tooShort: z.boolean(),
    }),
  ),
});

export type RecordTiming = z.infer<typeof timingSchema>;

const manifestSchema = z.object({
  schema: z.literal([1, SITE_FORMAT]),
  kind: z.literal("jbench-site"),
  /** The versions of jbench and of the libraries that shape the pages' bytes. */
  madeWith: z.record(z.string(), z.string()),
  title: z.string(),
  at: z.array(z.number()),
  reach: z.array(z.number()),
  seed: z.string().optional(),
  names: z.record(z.string(), z.string()).default({}),
  pool: z.boolean().default(false),
  /** The publisher's own measurements, which nothing can derive again. */
  timings: z.array(timingSchema).optional(),
  /** The SHA-256 of every other file but the archive. */
  files: z.record(pathSchema, hashSchema),
});

export type Manifest = z.infer<typeof manifestSchema>;

/** Also a site that has lost its manifest, which must not pass for a mere folder of runs. */
export function isSiteFolder(folder: string): boolean {
  return [SITE_FILES.manifest, SITE_FILES.runs].some((path) => existsSync(join(folder, path)));
}

/** `digest` is the hash of the manifest, which pins the whole site. */
export function readManifest(folder: string): { manifest: Manifest; digest: string } {
  const path = join(folder, SITE_FILES.manifest);
  requireOrdinaryFile(path, "list");
  const bytes = readIfPresent(path);
  if (!bytes) throw new DamageError(path, "the file is missing.");
  return { manifest: parseManifest(bytes.toString(), path), digest: sha256(bytes) };
}

function parseManifest(text: string, path: string): Manifest {
  let value: { schema?: unknown } | null;
  try {
    value = JSON.parse(text);
  } catch {
    throw new DamageError(path, "this is not valid JSON.");
  }
  if (typeof value?.schema === "number" && value.schema > SITE_FORMAT) {
    throw new UsageError(
      `${path} has schema ${value.schema}, and this jbench reads up to ${SITE_FORMAT}. Upgrade jbench.`,
    );
  }
  const { data, error } = manifestSchema.safeParse(value);
  if (data) return data;
  throw new DamageError(
    path,
    `${error.issues[0].path.join(".") || "the value"} is wrong (${error.issues[0].message}).`,
  );
}

/** The files at or under these names in a site's folder. None of them is reached through a link. */
export function filesAt(folder: string, names: readonly string[]): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => names.includes(name))
    .flatMap((entry) =>
      entry.isDirectory()
        ? filesUnder(join(folder, entry.name)).map((path) => `${entry.name}/${path}`)
        : [entry.name],
    );
}

/** Files that lie among a site's own without being in its manifest. */
export function unlistedFiles(folder: string, { files }: Manifest): string[] {
  return filesAt(folder, SITE_ENTRIES).filter((path) => !Object.hasOwn(files, path));
}
