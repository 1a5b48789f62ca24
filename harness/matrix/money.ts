import { UsageError } from "../../base/errors.js";
import { priceOf } from "../agent/usage-meter.js";
import type { Cell } from "./progress.js";

/** What all attempts have used. */
export interface Total {
  tokens: number;
  /** A lower bound if `isPartial`, and null if no cost is known. */
  costUsd: number | null;
  isPartial: boolean;
}

/** The most that what is still to be run can take. Null if a run has no such limit. */
export interface Forecast {
  runs: number;
  agentHours: number | null;
  /** With so many runs at a time, and without waits or the last proofs. */
  hours: number | null;
  costUsd: number | null;
  /** What the runs' own limits allow. If it is more than `costUsd`, the cap may leave some unfinished. */
  uncappedCostUsd: number | null;
}

const sum = (values: readonly number[]) => values.reduce((a, b) => a + b, 0);
const finite = (value: number) => (Number.isFinite(value) ? value : null);

export function totalOf(cells: readonly Cell[]): Total {
  const used = cells.flatMap(({ earlier, status }) => [...earlier, ...(status ? [status] : [])]);
  const costs = used.flatMap(({ costUsd }) => costUsd ?? []);
  return {
    tokens: sum(used.map(({ tokens }) => tokens ?? 0)),
    costUsd: costs.length > 0 ? sum(costs) : null,
    isPartial: used.some(
      ({ tokens, costUsd, costSource }) => costSource === "partial" || (tokens && costUsd === null),
    ),
  };
}

/** `dollarsLeft` is what remains of the matrix's cap. */
export function forecastOf(due: readonly Cell[], concurrency: number, dollarsLeft = Infinity): Forecast {
  const left = due.map(({ run: { settings }, state, status }) => {
    const used = state === "invalid" ? undefined : status;
    return {
      seconds: Math.max(0, (settings.maxSeconds ?? Infinity) - (used?.activeSeconds ?? 0)),
      dollars: Math.max(0, (settings.maxCostUsd ?? Infinity) - (used?.costUsd ?? 0)),
    };
  });
  // Each run takes the slot that is free first.
  const slots = Array<number>(Math.min(concurrency, due.length)).fill(0);
  for (const { seconds } of left) slots[slots.indexOf(Math.min(...slots))] += seconds;
  const needed = sum(left.map(({ dollars }) => dollars));
  return {
    runs: due.length,
    agentHours: finite(sum(slots) / 3600),
    hours: finite(Math.max(0, ...slots) / 3600),
    costUsd: finite(Math.min(needed, Math.max(0, dollarsLeft))),
    uncappedCostUsd: finite(needed),
  };
}

/** The names of the models whose cost only their agent can tell, if it does. */
export function unpriced(cells: readonly Cell[]): string[] {
  const names = cells.flatMap(({ run: { settings } }) => {
    const { model, agentOptions } = settings;
    return model === null || priceOf(agentOptions.prices ?? {}, model) ? [] : model;
  });
  return [...new Set(names)];
}

/** No agent can be relied on to report its cost while it works, and `command` reports no tokens. */
export function requireKnownCosts(due: readonly Cell[]): void {
  const [model] = unpriced(due);
  if (model) {
    throw new UsageError(
      `A cap on the total cost needs the price of every model, and "${model}" has none. Add it to the file under "prices".`,
    );
  }
  if (due.some(({ run }) => run.settings.agent === "command" && !run.settings.scripted)) {
    throw new UsageError(
      "The command agent reports no cost, so a cap cannot be kept. Leave out the one or the other.",
    );
  }
}
