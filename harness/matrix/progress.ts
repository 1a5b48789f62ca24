import { messageOf } from "../../base/errors.js";
import { totalTokens, type Usage } from "../agent/usage.js";
import { type Run, readRun } from "../run/read-run.js";
import type { RunStatus } from "../run/status.js";
import { attemptsOf, isMatrixFolder, type Plan, type PlannedRun, readMatrix } from "./plan.js";

export type CellState =
  "planned" | "unfinished" | "running" | "done" | "invalid" | "outage" | "failed" | "skipped";

export interface Spent extends Pick<RunStatus, "tokens" | "costUsd"> {
  costSource?: Usage["costSource"];
}

/** How far one planned run has come. */
export interface Cell {
  run: PlannedRun;
  state: CellState;
  /** How many attempts have a folder. */
  attempts: number;
  /** Of the last attempt. */
  status?: Pick<RunStatus, "seconds" | "best" | "pending"> &
    Partial<RunStatus> &
    Spent & { activeSeconds?: number };
  /** What the invalid attempts before it used. */
  earlier: Spent[];
  /** Why it is invalid, failed, skipped or ended by an outage. */
  reason?: string;
}

function spentBy({ usage }: Run): Spent {
  const used = usage.at(-1);
  return used
    ? { tokens: totalTokens(used.tokens), costUsd: used.costUsd, costSource: used.costSource }
    : { tokens: null, costUsd: null };
}

export function cellOf(folder: string, run: PlannedRun): Cell {
  const folders = attemptsOf(folder, run.id);
  const attempts = folders.length;
  if (attempts === 0) return { run, state: "planned", attempts, earlier: [] };
  try {
    const runs = folders.map(readRun);
    const last = runs[attempts - 1];
    const { complete, resumable, invalid, duration, best, pending } = last;
    const status = { ...duration, best, pending, ...spentBy(last) };
    const cell = { run, attempts, status, earlier: runs.slice(0, -1).map(spentBy) };
    if (!complete) return { ...cell, state: "unfinished" };
    if (resumable) return { ...cell, state: "outage", reason: invalid[0].detail };
    return invalid.length > 0
      ? { ...cell, state: "invalid", reason: invalid[0].detail }
      : { ...cell, state: "done" };
  } catch (error) {
    return { run, state: "failed", attempts, earlier: [], reason: messageOf(error) };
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
