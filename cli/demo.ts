import { tmpdir } from "node:os";
import type { Command } from "commander";
import { packageFile } from "../base/package.js";
import { newRunFolder } from "../harness/run/create-run.js";
import { startRun } from "../harness/run/run.js";
import { settingsFrom } from "../harness/run/settings.js";
import { loadTask } from "../tasks/machinery/load.js";
import { interruptible } from "./interrupt.js";
import { agents } from "./run-agents.js";
import { reportRun, resumeAdvice, withRunView } from "./run-view.js";

const INTRODUCTION = `A scripted demo: no model takes part. A script hands in prepared solutions of color-hex, which
prints a colour as #rrggbb. Each is compiled, costed and screened at once, then proved on every input.
One is wrong on a single input of 16,777,216, and must not reach the curve.
`;

export function define(command: Command): void {
  command
    .description("replay a scripted run of color-hex, with no key, and draw its curve")
    .option("--out <folder>", "where to keep the run (default: a new folder in the temporary one)")
    .action(demo);
}

async function demo({ out }: { out?: string }): Promise<void> {
  const task = loadTask("color-hex@1");
  const settings = settingsFrom(task, { agent: "replay", submissions: packageFile("assets", "demo") });
  const folder = out ?? newRunFolder(tmpdir(), "jbench-demo");
  console.error(INTRODUCTION);
  await interruptible(resumeAdvice(folder), async (signal) => {
    reportRun(await withRunView((view) => startRun(folder, { task, settings }, { ...view, signal, agents })));
  });
}
