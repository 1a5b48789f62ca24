import type { Command } from "commander";
import type { RunSettings } from "../harness/run/config.js";
import { newRunFolder } from "../harness/run/create-run.js";
import { startRun } from "../harness/run/run.js";
import { settingsFrom } from "../harness/run/settings.js";
import { type AgentFlags, addAgentOptions, agentOptionsFrom } from "./agent-options.js";
import { interruptible } from "./interrupt.js";
import { openTask } from "./open-task.js";
import { dollars, duration, languageOption, positiveInteger, startOption } from "./options.js";
import { agents } from "./run-agents.js";
import { reportRun, resumeAdvice, withRunView } from "./run-view.js";

type SameName = "start" | "prompt" | "continuePrompt" | "keepGoing" | "scripted" | "threads";

interface Flags extends AgentFlags, Partial<Pick<RunSettings, SameName>> {
  out?: string;
  lang?: RunSettings["language"];
  maxTime?: number;
  maxCost?: number;
  maxIdle?: number;
  json?: boolean;
}

export function define(command: Command): void {
  addAgentOptions(command)
    .description("let an agent work on a task, and record its curve")
    .argument("<task>", "a name such as int-print or texture-decode:SEED, or a task's folder")
    .option("--out <folder>", "where to keep the run (default: a new folder in runs/)")
    .addOption(languageOption())
    .addOption(startOption())
    .option("--keep-going", "resume the agent's conversation whenever it stops")
    .option("--max-time <time>", "end after this long, such as 90s or 4h", duration)
    .option("--max-cost <dollars>", "end at this cost", dollars)
    .option("--max-idle <time>", "end after this long without output or submission", duration)
    .option("--prompt <text>", "instead of the standard prompt")
    .option("--continue-prompt <text>", "what the agent is told when it is resumed")
    .option("--scripted", "mark the run as no model's, as with a script or a mock server")
    .option("--threads <count>", "for proofs", positiveInteger)
    .option("--json", "print the outcome as one JSON object")
    .action(run);
}

async function run(taskName: string, flags: Flags): Promise<void> {
  const task = await openTask(taskName, { threads: flags.threads ?? undefined });
  const { lang: language, maxTime: maxSeconds, maxCost: maxCostUsd, maxIdle: maxIdleSeconds } = flags;
  const chosen = { ...flags, prices: undefined, language, maxSeconds, maxCostUsd, maxIdleSeconds };
  const settings = settingsFrom(task, agentOptionsFrom(flags), chosen);
  const folder = flags.out ?? newRunFolder("runs", `${task.name}-${settings.agent}`);
  await interruptible(resumeAdvice(folder), async (signal) => {
    const result = await withRunView((view) =>
      startRun(folder, { task, settings }, { ...view, signal, agents }),
    );
    reportRun(result, flags);
  });
}
