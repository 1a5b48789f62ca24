import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UsageError } from "../../base/errors.js";
import { prettyJson, writeAtomically } from "../../base/files.js";
import { canonicalJson, sha256 } from "../../base/hash.js";
import { settingsSchema, taskIdentitySchema } from "../run/config.js";
import { isRunFolder } from "../run/folder.js";
import { DamageError, hashSchema, parseStored, readIfPresent } from "../run/stored-json.js";

export const MATRIX_FILES = { plan: "plan.json", missing: "missing.json", runs: "runs" } as const;

export const plannedRunSchema = z.object({
  /** The name of its folder. */
  id: z.string().regex(/^[a-z0-9][a-z0-9_-]*$/),
  task: taskIdentitySchema,
  repeat: z.int().positive(),
  settings: settingsSchema,
});

const planSchema = z.object({
  protocol: z.string().nullable(),
  /** The mean over the headline tasks of the best score at `activeSeconds`, or at the end if that is null. */
  headline: z.object({ metric: z.literal("mean-score"), activeSeconds: z.number().positive().nullable() }),
  reportSeconds: z.array(z.number().positive()),
  runs: z.array(plannedRunSchema),
});

const planFileSchema = z.object({
  schema: z.literal(1),
  frozenAt: z.iso.datetime(),
  sha256: hashSchema,
  plan: planSchema,
});

const missingSchema = z.object({
  schema: z.literal(1),
  reasons: z.record(z.string(), z.string().min(1)),
  /** Left out on purpose. The others failed, and are tried again. */
  skipped: z.array(z.string()).default([]),
});

export type Plan = z.infer<typeof planSchema>;
export type PlannedRun = z.infer<typeof plannedRunSchema>;

export interface MatrixEntry extends PlannedRun {
  /** The folders of its attempts, oldest first. Only an invalid attempt is followed by another. */
  folders: string[];
  /** The stated reason why it has no complete run. */
  reason: string | null;
  skipped: boolean;
}

export interface Matrix {
  folder: string;
  frozenAt: string;
  sha256: string;
  plan: Plan;
  entries: MatrixEntry[];
}

export function planHash(plan: Plan): string {
  return sha256(canonicalJson(plan));
}

export function isMatrixFolder(folder: string): boolean {
  return existsSync(join(folder, MATRIX_FILES.plan));
}

export function attemptFolder(matrixFolder: string, id: string, attempt: number): string {
  return join(matrixFolder, MATRIX_FILES.runs, attempt === 1 ? id : `${id}.${attempt}`);
}

export function freezePlan(folder: string, plan: Plan): void {
  const file = { schema: 1, frozenAt: new Date().toISOString(), sha256: planHash(plan), plan };
  writeAtomically(join(folder, MATRIX_FILES.plan), prettyJson(file), { flush: true });
}

function readMissing(folder: string): { reasons: Map<string, string>; skipped: Set<string> } {
  const path = join(folder, MATRIX_FILES.missing);
  const text = readIfPresent(path);
  const file = text && parseStored(missingSchema, text.toString(), path);
  return { reasons: new Map(Object.entries(file?.reasons ?? {})), skipped: new Set(file?.skipped) };
}

/** States why a planned run is missing, or with null withdraws the statement. */
export function stateReason(
  folder: string,
  id: string,
  reason: string | null,
  { skipped = false } = {},
): void {
  const missing = readMissing(folder);
  if (reason !== null) missing.reasons.set(id, reason);
  else if (!missing.reasons.delete(id)) return;
  if (skipped) missing.skipped.add(id);
  else missing.skipped.delete(id);
  const file = { schema: 1, reasons: Object.fromEntries(missing.reasons), skipped: [...missing.skipped] };
  writeAtomically(join(folder, MATRIX_FILES.missing), prettyJson(file), { flush: true });
}

export function attemptsOf(matrixFolder: string, id: string): string[] {
  const folders: string[] = [];
  for (;;) {
    const next = attemptFolder(matrixFolder, id, folders.length + 1);
    if (!isRunFolder(next)) return folders;
    folders.push(next);
  }
}

export function readMatrix(folder: string): Matrix {
  const path = join(folder, MATRIX_FILES.plan);
  const text = readIfPresent(path);
  if (!text) throw new UsageError(`${folder} has no plan.json. Give a folder made by \`jbench matrix\`.`);
  const { frozenAt, sha256, plan } = parseStored(planFileSchema, text.toString(), path);
  // Hashed as stored, so that a field which a later jbench adds or defaults changes nothing.
  if (planHash(JSON.parse(text.toString()).plan) !== sha256) {
    throw new DamageError(path, "the plan was changed after it was frozen.");
  }
  const { reasons, skipped } = readMissing(folder);
  const entries = plan.runs.map((run) => ({
    ...run,
    folders: attemptsOf(folder, run.id),
    reason: reasons.get(run.id) ?? null,
    skipped: skipped.has(run.id),
  }));
  return { folder, frozenAt, sha256, plan, entries };
}
