import { messageOf } from "../../base/errors.js";
import { totalTokens } from "../agent/usage.js";
import { readRun } from "../run/read-run.js";
import type { RunStatus } from "../run/status.js";
import { attemptsOf, isMatrixFolder, type Plan, type PlannedRun, readMatrix } from "./plan.js";

export type CellState = "planned" | "unfinished" | "running" | "done" | "invalid" | "failed" | "skipped";

/** How far one planned run has come. */
export interface Cell {
  run: PlannedRun;
  state: CellState;
  /** How many attempts have a folder. */
  attempts: number;
  status?: Pick<RunStatus, "seconds" | "best" | "pending" | "tokens" | "costUsd"> & Partial<RunStatus>;
  /** Why it is invalid, failed or skipped. */
  reason?: string;
}

export function cellOf(folder: string, run: PlannedRun): Cell {
  const folders = attemptsOf(folder, run.id);
  const attempts = folders.length;
  if (attempts === 0) return { run, state: "planned", attempts };
  try {
    const { complete, invalid, duration, best, pending, usage } = readRun(folders[attempts - 1]);
    const used = usage.at(-1);
    const spent = { tokens: used ? totalTokens(used.tokens) : null, costUsd: used?.costUsd ?? null };
    const cell = { run, attempts, status: { seconds: duration.seconds, best, pending, ...spent } };
    if (!complete) return { ...cell, state: "unfinished" };
    return invalid.length > 0
      ? { ...cell, state: "invalid", reason: invalid[0].detail }
      : { ...cell, state: "done" };
  } catch (error) {
    return { run, state: "failed", attempts, reason: messageOf(error) };
  }
}

export function cellsOf(folder: string, plan: Plan): Cell[] {
  const entries = isMatrixFolder(folder) ? readMatrix(folder).entries : [];
  const skipped = new Map(
    entries.flatMap(({ id, skipped, reason }) => (skipped && reason ? [[id, reason]] : [])),
  );
  return plan.runs.map((run) => {
    const cell = cellOf(folder, run);
    const reason = skipped.get(run.id);
    const isComplete = cell.state === "done" || cell.state === "invalid";
    return reason && !isComplete ? { ...cell, state: "skipped", reason } : cell;
  });
}

export function isDue({ state }: Cell, retry: boolean): boolean {
  return state !== "done" && (retry || (state !== "invalid" && state !== "skipped"));
}
