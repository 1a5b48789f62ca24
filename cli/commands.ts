import type { Command } from "commander";

interface CommandFile {
  define(command: Command): void;
}

/** Every command, in the order that `--help` lists them. */
export const commands: Record<string, () => Promise<CommandFile>> = {
  // Working on a task
  tasks: () => import("./tasks.js"),
  init: () => import("./init.js"),
  grade: () => import("./grade.js"),
  try: () => import("./try.js"),
  profile: () => import("./profile.js"),
  time: () => import("./time.js"),
  history: () => import("./history.js"),
  diff: () => import("./diff.js"),
  restore: () => import("./restore.js"),
  // Recording runs
  demo: () => import("./demo.js"),
  run: () => import("./run.js"),
  resume: () => import("./resume.js"),
  watch: () => import("./watch.js"),
  matrix: () => import("./matrix.js"),
  doctor: () => import("./doctor.js"),
  // Showing and checking results
  log: () => import("./log.js"),
  curve: () => import("./curve.js"),
  compare: () => import("./compare.js"),
  publish: () => import("./publish.js"),
  audit: () => import("./audit.js"),
  // Making tasks
  task: () => import("./task.js"),
  promote: () => import("./promote.js"),
  // Other machines and harnesses
  worker: () => import("./worker.js"),
  status: () => import("./status.js"),
  draws: () => import("./draws.js"),
  prompt: () => import("./prompt.js"),
  serve: () => import("./serve.js"),
  export: () => import("./export.js"),
};
