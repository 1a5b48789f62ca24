import { join } from "node:path";
import { attemptFolder, freezePlan, type Plan, planHash } from "../harness/matrix/plan.js";
import type { TaskIdentity } from "../harness/run/config.js";
import { DEFAULT_SETTINGS } from "../harness/run/settings.js";
import { loadTask } from "../tasks/machinery/load.js";
import { temporaryFolder } from "./cli.js";
import { type MadeRun, makeRun } from "./make-run.js";

export function identityOf(reference: string): TaskIdentity {
  const { name, version, digest, official, headline, givenCost } = loadTask(reference);
  return { name, version, digest, official, headline, givenCost };
}

/** A made-up run on a real task, whose submissions reach the scores one minute apart. */
export function runWith(scores: readonly number[], model = "made-up", more: MadeRun = {}): MadeRun {
  return {
    submissions: scores.map((score, index) => ({ seconds: 60 * (index + 1), score })),
    endSeconds: 60 * (scores.length + 1),
    ...more,
    task: more.task ?? identityOf("expf@1"),
    settings: { model, ...more.settings },
  };
}

/** Writes each run to a subfolder of a new folder, and gives that folder. */
export function folderOfRuns(runs: Record<string, MadeRun>): string {
  const folder = temporaryFolder();
  for (const [name, run] of Object.entries(runs)) makeRun(join(folder, name), run);
  return folder;
}

/** A matrix with a planned run for each key. Those that are null were never made. */
export function matrixOf(runs: Record<string, MadeRun | null>, activeSeconds: number | null = null): string {
  const folder = temporaryFolder();
  const plan: Plan = {
    protocol: null,
    headline: { metric: "mean-score", activeSeconds },
    reportSeconds: [60],
    runs: Object.entries(runs).map(([id, run], index) => ({
      id,
      task: { ...identityOf("expf@1"), ...run?.task },
      repeat: index + 1,
      settings: { ...DEFAULT_SETTINGS, agent: "basic", model: "made-up", ...run?.settings },
    })),
  };
  freezePlan(folder, plan);
  for (const { id, repeat } of plan.runs) {
    const matrix = { planSha256: planHash(plan), id, repeat, protocol: null };
    const run = runs[id];
    if (run) makeRun(attemptFolder(folder, id, 1), { ...run, config: { ...run.config, matrix } });
  }
  return folder;
}
