import { formatCount, formatDuration, formatScore } from "../base/format.js";
import { type Forecast, totalOf } from "../harness/matrix/money.js";
import type { Cell, CellState } from "../harness/matrix/progress.js";
import type { MatrixOptions } from "../harness/matrix/run-matrix.js";
import { LiveLines } from "./live-lines.js";
import { formatCost } from "./run-view.js";
import { columns, inert } from "./terminal.js";

const REDRAW_MS = 500;

export function matrixTable(cells: readonly Cell[]): string {
  const rows = cells.map(({ run, state, status }) => {
    const shown = state === "running" ? (status?.phase ?? "starting") : state;
    if (!status) return [run.id, shown];
    const { seconds, best, pending, tokens, costUsd } = status;
    const spent = tokens === null ? [] : [formatCount(tokens), formatCost(costUsd)];
    return [run.id, shown, formatDuration(seconds), formatScore(best), String(pending), ...spent];
  });
  return columns([["run", "state", "time", "best", "pending", "tokens", "cost"], ...rows], [2, 3, 4, 5, 6]);
}

export function tally(cells: readonly Cell[]): string {
  const counts = new Map<CellState, number>();
  for (const { state } of cells) counts.set(state, (counts.get(state) ?? 0) + 1);
  const parts = [...counts].map(([state, count]) => `${count} ${state}`);
  const { tokens, costUsd, isPartial } = totalOf(cells);
  const cost =
    costUsd === null ? "at an unknown cost" : `${isPartial ? "at least " : ""}${formatCost(costUsd)}`;
  const total = tokens > 0 ? ` In all ${formatCount(tokens)} tokens, ${cost}.` : "";
  return `${cells.length} ${cells.length === 1 ? "run" : "runs"}: ${parts.join(", ")}.${total}`;
}

export function describeForecast(
  { runs, agentHours, hours, costUsd, uncappedCostUsd }: Forecast,
  concurrency: number,
  unpriced: string[],
): string {
  const figure = (value: number) => formatCount(Math.ceil(value * 100) / 100);
  const time =
    agentHours === null || hours === null
      ? 'Nothing limits the time: set "maxTime".'
      : `At most ${figure(agentHours)} agent-hours, which take ${figure(hours)} h with ${concurrency} at a time, besides waits and the last proofs.`;
  const cost =
    costUsd === null
      ? 'Nothing limits the cost: set "maxTotalCost".'
      : `At most ${formatCost(costUsd)}, and the last call of each run that a limit stops.`;
  const need = uncappedCostUsd === null ? "more" : formatCost(uncappedCostUsd);
  const shortfall =
    costUsd !== null && costUsd < (uncappedCostUsd ?? Infinity)
      ? [`The runs could need ${need}, so the cap on the total may leave some unfinished.`]
      : [];
  const doubt =
    costUsd !== null && unpriced.length > 0
      ? [`That holds for ${unpriced.join(", ")} only if the agent reports its cost: add "prices".`]
      : [];
  return inert([`Still to run: ${runs}.`, time, cost, ...doubt, ...shortfall].join("\n"));
}

export function printMatrix(cells: readonly Cell[]): void {
  const reasons = cells.flatMap(({ run, state, reason }) =>
    reason ? [`${run.id} (${state}): ${reason}`] : [],
  );
  console.log(inert([matrixTable(cells), "", ...reasons, tally(cells)].join("\n")));
}

/** Shows on standard error, while `work` goes on, each run that ends and a table of those under way. */
export async function withMatrixView<T>(
  work: (view: Pick<MatrixOptions, "onChange" | "onNotice">) => Promise<T>,
): Promise<T> {
  const live = new LiveLines();
  const noticed = new Set<string>();
  let nextDraw = 0;
  try {
    return await work({
      onNotice(text) {
        if (!noticed.has(text)) live.log(text);
        noticed.add(text);
      },
      onChange(cells, { run, state, status, reason }) {
        if (state !== "running")
          live.log(`${run.id}: ${state}, ${reason ?? `best ${formatScore(status?.best ?? 0)}`}`);
        else if (performance.now() < nextDraw) return;
        nextDraw = performance.now() + REDRAW_MS;
        live.show([
          tally(cells),
          ...matrixTable(cells.filter((cell) => cell.state === "running")).split("\n"),
        ]);
      },
    });
  } finally {
    live.show([]);
  }
}
