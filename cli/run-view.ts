import { formatCount, formatDuration, formatScore, shellWord } from "../base/format.js";
import { drawRuns } from "../curves/render.js";
import { RULES } from "../harness/agent/setbacks.js";
import { totalTokens } from "../harness/agent/usage.js";
import type { RunObserver } from "../harness/run/conductor.js";
import type { Run } from "../harness/run/read-run.js";
import type { ProofResult, Row, ScreenResult } from "../harness/run/rows.js";
import type { RunState } from "../harness/run/state.js";
import type { RunStatus } from "../harness/run/status.js";
import { LiveLines } from "./live-lines.js";
import { inert, printJson } from "./terminal.js";

const INVALID_EXIT = 1;
const LONGEST_LINE = 200;

export function resumeAdvice(folder: string): string {
  return `Continue with \`jbench resume ${shellWord(folder)}\`, or add --finish to that to end the run here.`;
}

export function formatCost(costUsd: number | null): string {
  return costUsd === null ? "unknown" : `$${costUsd.toFixed(2)}`;
}

function statusLine({
  phase,
  seconds,
  best,
  submissions,
  pending,
  proving,
  tokens,
  costUsd,
}: RunStatus): string {
  const share = proving
    ? ` (#${proving.submission} at ${Math.floor((proving.done / proving.total) * 100)} %)`
    : "";
  return [
    `${phase} ${formatDuration(seconds)}`,
    `best ${formatScore(best)}`,
    `${submissions} submitted`,
    `${pending} pending${share}`,
    ...(tokens === null ? [] : [`${formatCount(tokens)} tokens`, `cost ${formatCost(costUsd)}`]),
  ].join(" · ");
}

function describeResult(result: ScreenResult | ProofResult): string {
  switch (result.verdict) {
    case "screened":
      return `scores ${formatScore(result.score)}, provisionally`;
    case "proven":
      return "is proven on every input";
    case "wrong": {
      const { input, expected, actual } = result.counterexample;
      return `is wrong on input ${input}: expected ${expected}, got ${actual}`;
    }
    default:
      return `is ${result.verdict}: ${result.reason}`;
  }
}

function describeRow(row: Row, state: RunState): string | undefined {
  switch (row.type) {
    case "opened":
      return state.openings.length > 1 ? "resumed" : undefined;
    case "screened":
      return `#${row.submission} ${describeResult(row.result)}`;
    case "proved": {
      const first = state.submissions.find(({ screen }) => screen?.moduleSha256 === row.moduleSha256);
      const tier = row.tier && row.tier > 1 ? `, at tier ${row.tier},` : "";
      return `#${first?.submission}${tier} ${describeResult(row.result)}`;
    }
    case "skipped":
      return `skipped: ${row.reason}`;
    case "grader-failed":
      return `#${row.submission} could not be graded: ${row.detail}`;
    case "wait-started":
      return `waiting: ${row.reason}`;
    case "turn-started":
      return row.prompt === "continuePrompt" ? "the agent goes on with its conversation" : undefined;
    case "invalid":
      return row.detail;
    case "disclosed":
      // A setback's wait has the same words.
      return Object.hasOwn(RULES, row.kind) ? undefined : row.detail;
    case "ended":
      return `ended: ${row.reason}`;
    default:
      return undefined;
  }
}

/** Shows a run on standard error while `work` goes on: a line for each event, and under them its status. */
export async function withRunView<T>(work: (observer: RunObserver) => Promise<T>): Promise<T> {
  const live = new LiveLines();
  try {
    return await work({
      onNotice: (text) => live.log(text),
      onStatus: (status) => live.show([statusLine(status)]),
      onRow(row, state) {
        const text = describeRow(row, state)?.split("\n")[0].slice(0, LONGEST_LINE);
        if (text) live.log(`${formatDuration(row.seconds).padStart(11)}  ${text}`);
      },
    });
  } finally {
    live.show([]);
  }
}

/** Prints the outcome of a run, and sets the exit code. */
export function reportRun(run: Run, { json = false } = {}): void {
  const { folder, config, valid, invalid, disclosures, best, bestUndecided, points, endReason } = run;
  const usage = run.usage.at(-1);
  if (!valid) process.exitCode = INVALID_EXIT;
  if (json) {
    const { name: task, version: taskVersion } = config.task;
    const outcome = {
      valid,
      invalid,
      disclosures,
      endReason,
      best,
      bestUndecided,
      points,
      usage: usage ?? null,
    };
    printJson({ schema: 1, run: folder, task, taskVersion, ...outcome });
    return;
  }
  const notes = [
    `The run is in ${folder}`,
    ...(bestUndecided === null
      ? []
      : [
          `The best proven score is ${formatScore(best)}. One of ${formatScore(bestUndecided)} stayed undecided, and does not count.`,
        ]),
    ...(usage
      ? [
          `It used ${formatCount(totalTokens(usage.tokens))} tokens. Cost: ${formatCost(usage.costUsd)}${usage.costUsd === null ? "" : ` (${usage.costSource})`}.`,
        ]
      : []),
    ...disclosures.filter(({ kind }) => kind !== "cores").map(({ detail }) => detail),
    ...invalid.map(({ cause, detail }) => `The run is invalid (${cause}). ${detail}`),
    ...(run.resumable
      ? [`Once the provider is back, continue with \`jbench resume ${shellWord(folder)}\`.`]
      : []),
  ];
  process.stdout.write(`\n${inert(notes.join("\n"))}\n\n${drawRuns([folder])}`);
}
