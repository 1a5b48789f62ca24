import { setMaxListeners } from "node:events";
import { existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { closest } from "fastest-levenshtein";
import pLimit from "p-limit";
import { messageOf, UsageError } from "../../base/errors.js";
import { canonicalJson } from "../../base/hash.js";
import type { Task } from "../../tasks/machinery/task.js";
import { lockFolder } from "../run/lock.js";
import type { RunExecutor } from "./executor.js";
import { requireKnownCosts, totalOf } from "./money.js";
import {
  attemptFolder,
  freezePlan,
  isMatrixFolder,
  type Plan,
  type PlannedRun,
  planHash,
  readMatrix,
  stateReason,
} from "./plan.js";
import { type Cell, cellOf, cellsOf, isDue } from "./progress.js";
import { pricesInUse, type ResolvedPlan } from "./resolve-plan.js";

export interface MatrixOptions {
  executor: RunExecutor;
  /** Also run what was skipped, and once more what was invalid. The invalid attempts stay. */
  retry?: boolean;
  /** For all attempts together. Runs that are under way when it is reached are left unfinished. */
  maxTotalCostUsd?: number;
  signal?: AbortSignal;
  /** Called whenever a cell changes. */
  onChange?(cells: readonly Cell[], changed: Cell): void;
  onNotice?(text: string): void;
}

/** A run's settings under the names that they have in a matrix file. */
function keysOf({ task, settings }: PlannedRun): Record<string, unknown> {
  const { agentOptions, language, maxSeconds, maxCostUsd, maxIdleSeconds, ...rest } = settings;
  const renamed = { lang: language, maxTime: maxSeconds, maxCost: maxCostUsd, maxIdle: maxIdleSeconds };
  return { task, ...rest, ...renamed, ...agentOptions, prices: pricesInUse(settings) };
}

function textOf(value: unknown): string {
  return value === undefined || value === null ? "not set" : canonicalJson(value);
}

function difference(frozen: Plan, plan: Plan): string {
  const before = new Map(frozen.runs.map((run) => [run.id, run]));
  for (const run of plan.runs) {
    const old = before.get(run.id);
    if (!old) return `${run.id} is new`;
    const [was, is] = [old, run].map(keysOf);
    const key = Object.keys({ ...was, ...is }).find((key) => textOf(was[key]) !== textOf(is[key]));
    if (key)
      return `${run.id} is set up differently: "${key}" was ${textOf(was[key])}, and is ${textOf(is[key])}`;
  }
  return plan.runs.length < frozen.runs.length
    ? "it has fewer runs"
    : "its order or its reporting times differ";
}

/** What the folder holds of the plan so far. Writes nothing, and refuses a folder that has another use. */
export function surveyMatrix(folder: string, plan: Plan): Cell[] {
  if (isMatrixFolder(folder)) {
    const frozen = readMatrix(folder).plan;
    if (planHash(frozen) !== planHash(plan)) {
      throw new UsageError(
        `The plan in ${folder} is frozen, and the file now gives another: ${difference(frozen, plan)}. ` +
          "Undo the change, or choose another --out.",
      );
    }
  } else if (existsSync(folder)) {
    if (!statSync(folder).isDirectory() || readdirSync(folder).some((name) => !name.startsWith("."))) {
      throw new UsageError(`${folder} is in use for something else. Give --out a new or empty folder.`);
    }
  }
  return cellsOf(folder, plan);
}

async function withFrozenPlan<T>(
  folder: string,
  plan: Plan,
  work: (cells: Cell[]) => Promise<T>,
): Promise<T> {
  mkdirSync(folder, { recursive: true });
  const unlock = await lockFolder(folder);
  try {
    const cells = surveyMatrix(folder, plan);
    if (!isMatrixFolder(folder)) freezePlan(folder, plan);
    return await work(cells);
  } finally {
    unlock();
  }
}

/** Leaves planned runs out, for a reason that is published with the rest. */
export async function skipRuns(
  folder: string,
  plan: Plan,
  ids: readonly string[],
  reason: string,
): Promise<void> {
  const cells = new Map(surveyMatrix(folder, plan).map((cell) => [cell.run.id, cell]));
  for (const id of ids) {
    const state = cells.get(id)?.state;
    if (!state)
      throw new UsageError(`No run is planned as ${id}. Did you mean ${closest(id, [...cells.keys()])}?`);
    if (state === "done" || state === "invalid")
      throw new UsageError(`${id} is complete, so it cannot be skipped.`);
  }
  await withFrozenPlan(folder, plan, async () => {
    for (const id of ids) stateReason(folder, id, reason, { skipped: true });
  });
}

/** Does what is missing of a plan. One run's failure is noted, and the others go on. */
export async function runMatrix(
  folder: string,
  { plan, tasks }: ResolvedPlan,
  options: MatrixOptions,
): Promise<Cell[]> {
  const { executor, retry = false, maxTotalCostUsd, onChange, onNotice } = options;
  const cap = new AbortController();
  const signal = AbortSignal.any([cap.signal, ...(options.signal ? [options.signal] : [])]);
  const due = surveyMatrix(folder, plan).filter((cell) => isDue(cell, retry));
  if (maxTotalCostUsd !== undefined) requireKnownCosts(due);
  for (const settings of new Map(
    due.map(({ run }) => [canonicalJson(run.settings), run.settings]),
  ).values()) {
    await executor.check(settings);
  }

  return withFrozenPlan(folder, plan, async (cells) => {
    const planSha256 = readMatrix(folder).sha256;
    const keepCap = () => {
      if (maxTotalCostUsd !== undefined && (totalOf(cells).costUsd ?? 0) >= maxTotalCostUsd) cap.abort();
    };
    const update = (cell: Cell, change: Partial<Cell>) => {
      Object.assign(cell, change);
      keepCap();
      onChange?.(cells, cell);
    };

    async function attempt(cell: Cell): Promise<void> {
      if (signal.aborted) return;
      const { id, repeat, settings, task } = cell.run;
      const number = cell.state === "invalid" ? cell.attempts + 1 : Math.max(1, cell.attempts);
      const job = {
        task: tasks.get(task.digest) as Task,
        settings,
        matrix: { planSha256, id, repeat, protocol: plan.protocol },
        folder: attemptFolder(folder, id, number),
      };
      if (cell.state === "invalid" && cell.status) {
        Object.assign(cell, { earlier: [...cell.earlier, cell.status], status: undefined });
      }
      update(cell, { state: "running", reason: undefined });
      try {
        stateReason(folder, id, null);
        await executor.execute(job, {
          signal,
          onStatus: (status) => update(cell, { status }),
          onNotice: (text) => onNotice?.(text),
        });
        update(cell, cellOf(folder, cell.run));
      } catch (error) {
        if (options.signal?.aborted) return;
        if (cap.signal.aborted) return update(cell, cellOf(folder, cell.run));
        update(cell, { ...cellOf(folder, cell.run), state: "failed", reason: messageOf(error) });
        stateReason(folder, id, `It failed: ${messageOf(error)}`);
      }
    }

    keepCap();
    setMaxListeners(0, signal);
    const limit = pLimit(executor.concurrency);
    const outcomes = await Promise.allSettled(
      cells.filter((cell) => isDue(cell, retry)).map((cell) => limit(attempt, cell)),
    );
    options.signal?.throwIfAborted();
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    return cells;
  });
}
