import type { Task } from "../../tasks/machinery/task.js";
import type { RunConfig, RunSettings } from "../run/config.js";
import { assembleCrew } from "../run/crew.js";
import { isRunFolder } from "../run/folder.js";
import { type RunOptions, resumeRun, startRun } from "../run/run.js";
import type { RunStatus } from "../run/status.js";

/** One attempt at a planned run. All but `task` is plain JSON, and none of it is secret. */
export interface RunJob {
  task: Task;
  settings: RunSettings;
  matrix: NonNullable<RunConfig["matrix"]>;
  /** Where the run belongs, on the coordinator's disk. It may hold an unfinished run, which is to be resumed. */
  folder: string;
}

export interface JobHooks {
  signal?: AbortSignal;
  onStatus(status: RunStatus): void;
  onNotice(text: string): void;
}

/** Where the runs of a matrix take place. */
export interface RunExecutor {
  /** How many jobs it is given at a time. */
  concurrency: number;
  /** Throws if runs with these settings could not start. Called before the plan is frozen. */
  check(settings: RunSettings): Promise<void>;
  /** Resolves once `job.folder` holds the complete run, valid or not. */
  execute(job: RunJob, hooks: JobHooks): Promise<void>;
}

export function localExecutor(concurrency: number, options: RunOptions): RunExecutor {
  return {
    concurrency,
    async check(settings) {
      await assembleCrew(settings, options.agents);
    },
    async execute({ folder, ...request }, hooks) {
      const all = { ...options, ...hooks, concurrency };
      await (isRunFolder(folder) ? resumeRun(folder, all) : startRun(folder, request, all));
    },
  };
}
