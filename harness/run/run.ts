import { availableParallelism } from "node:os";
import { UsageError } from "../../base/errors.js";
import type { Task } from "../../tasks/machinery/task.js";
import { secretsOf } from "../agent/secrets.js";
import { Grader } from "../grading/grader.js";
import { createWorkspace } from "../workspace/workspace.js";
import { Conductor, type RunObserver } from "./conductor.js";
import type { RunConfig, RunSettings } from "./config.js";
import { claimRunFolder, createRun, type NewRun } from "./create-run.js";
import { type Agents, assembleCrew, type Crew, reassembleCrew, withoutSecrets } from "./crew.js";
import { lendCertificate, withoutCertificate } from "./drawn-task.js";
import { runPath } from "./folder.js";
import { readLedger } from "./ledger.js";
import { lockFolder } from "./lock.js";
import { type Run, readRun } from "./read-run.js";
import { Recorder } from "./recorder.js";
import { agentOptionsOf } from "./settings.js";
import { refuseSpecialFile } from "./stored-json.js";
import type { RunGrader } from "./submission-queue.js";
import { loadTaskOfRun } from "./task-of-run.js";
import { withOutbox } from "./watched-workspace.js";

export interface RunOptions extends RunObserver {
  agents: Agents;
  createGrader?(): RunGrader;
}

export interface RunRequest {
  task: Task;
  settings: RunSettings;
  matrix?: RunConfig["matrix"];
}

export async function startRun(folder: string, request: RunRequest, options: RunOptions): Promise<Run> {
  const { task, settings, matrix = null } = request;
  const crew = await assembleCrew(settings, options.agents);
  const { language, start } = settings;
  const made: NewRun = {
    task,
    author: crew.agent.scripted || settings.scripted ? "scripted" : "model",
    settings: withoutSecrets(settings, crew.agent),
    watched: null,
    matrix,
    async prepare(workspace) {
      await lendCertificate(task, folder, settings);
      return (await createWorkspace(task, workspace, { language, start, inRun: true })).source;
    },
  };
  return makeAndConduct(folder, made, options, crew);
}

export async function makeAndConduct(
  folder: string,
  made: NewRun,
  options: RunOptions,
  crew?: Crew,
): Promise<Run> {
  const unlock = await claimRunFolder(folder);
  const grader = graderFor(made.settings, options);
  try {
    await createRun(folder, made, grader);
    return await conduct(folder, made.task, grader, crew, options);
  } finally {
    await grader.close();
    unlock();
  }
}

/**
 * Continues a run after any kind of death. A complete one is left as it is, unless an outage ended it.
 * `command` restores a masked one.
 */
export async function resumeRun(folder: string, options: RunOptions & { command?: string }): Promise<Run> {
  const isReopened = (run: Run) => run.resumable && !options.finish?.aborted;
  const before = readRun(folder);
  if (before.complete && !isReopened(before)) return before;
  for (const log of ["transcript", "messages", "agentErrors"] as const)
    refuseSpecialFile(runPath(folder, log));
  const unlock = await lockFolder(folder);
  const grader = graderFor(before.config.settings, options);
  try {
    const run = readRun(folder);
    const { config } = run;
    const task = taskOfRun(folder, config);
    const needsAgent =
      config.watched === null && (run.endReason === null || run.resumable) && !options.finish?.aborted;
    const crew = needsAgent
      ? await reassembleCrew(config.settings, options.agents, options.command)
      : undefined;
    return run.complete && !isReopened(run) ? run : await conduct(folder, task, grader, crew, options);
  } finally {
    await grader.close();
    unlock();
  }
}

function taskOfRun(folder: string, config: RunConfig): Task {
  const recorded = config.task;
  const task = loadTaskOfRun({ folder, config });
  if (task.digest === recorded.digest) return task;
  const detail = `${task.id} has the digest ${task.digest}, but the run began with ${recorded.digest}.`;
  const recorder = new Recorder(folder, readLedger(folder), () => []);
  try {
    if (!recorder.state.invalid.some(({ cause }) => cause === "task-digest")) {
      recorder.record({ type: "invalid", cause: "task-digest", detail });
    }
  } finally {
    recorder.close();
  }
  throw new UsageError(`${detail} Their scores do not compare, so the run is invalid. Start a new one.`);
}

function graderFor(settings: RunSettings, { concurrency = 1, createGrader }: RunOptions): RunGrader {
  const threads = settings.threads ?? Math.ceil(availableParallelism() / concurrency);
  // No cache: an agent without a sandbox, in this run or an earlier one, could have written to it.
  return createGrader?.() ?? new Grader({ threads, cache: null, background: true });
}

async function conduct(
  folder: string,
  task: Task,
  grader: RunGrader,
  crew: Crew | undefined,
  options: RunOptions,
) {
  const ledger = readLedger(folder);
  const { watched, settings } = ledger.config;
  const agent = crew?.agent ?? { options: agentOptionsOf(settings) };
  const work = async () => {
    const recorder = new Recorder(folder, ledger, () => secretsOf(agent));
    try {
      await new Conductor(recorder, { ...options, task: withoutCertificate(task), grader, crew }).run();
    } finally {
      recorder.close();
    }
  };
  const onWait = () => options.onNotice?.("Waiting for the login, which another run is using.");
  const release = await crew?.agent.reserve?.(options.signal, onWait);
  try {
    const isWatching = watched !== null && !ledger.rows.some(({ type }) => type === "ended");
    if (isWatching && !options.finish?.aborted)
      options.onNotice?.(`Watching ${watched}. Ctrl-C ends the run.`);
    await (isWatching ? withOutbox(watched, work) : work());
  } finally {
    await release?.();
  }
  return readRun(folder);
}
