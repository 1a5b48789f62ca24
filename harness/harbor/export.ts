import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../../base/errors.js";
import { manifest, packageFile } from "../../base/package.js";
import { CERTIFICATE_FILE, trustedCertificate } from "../../tasks/machinery/certificate.js";
import { copyTask, type Task } from "../../tasks/machinery/load.js";
import { vacantFolder } from "../../tasks/machinery/scaffold.js";
import { fileNameOf } from "../../tasks/machinery/task.js";
import { AGENT_CODE } from "../agent/package-view.js";
import {
  chooseStart,
  createWorkspace,
  startingSolution,
  type WorkspaceOptions,
} from "../workspace/workspace.js";
import { type HarborSettings, harborFiles, proofDeadline } from "./files.js";
import { measureProof } from "./proof-time.js";

export interface HarborOptions extends Pick<WorkspaceOptions, "language" | "start"> {
  /** By default "reward". */
  reward?: HarborSettings["reward"];
  /** By default the agent has no time limit. */
  agentSeconds?: number;
}

export interface Exported {
  task: string;
  folder: string;
  proofCpuSeconds: number;
  deadlineSeconds: number;
}

/**
 * jbench's own lockfile, without the addresses of whatever registry it was installed from. npm packs no lockfile
 * at a package's root, so it is imported, which makes the build copy it into dist/.
 */
async function lockfile(): Promise<string> {
  const { default: lock } = await import("../../package-lock.json", { with: { type: "json" } });
  return JSON.stringify(lock, (key, value) => (key === "resolved" ? undefined : value), 2);
}

/** This very jbench, with at most one task, so that the export needs no published package and cannot drift from it. */
async function copyJbench(destination: string, task?: Task): Promise<void> {
  for (const part of AGENT_CODE) {
    cpSync(packageFile(part), join(destination, part), {
      recursive: true,
      filter: (path) => !path.endsWith(".d.ts"),
    });
  }
  mkdirSync(join(destination, "tasks"));
  if (task?.official) copyTask(task, join(destination, "tasks", task.name, `v${task.version}`));
  writeFileSync(
    join(destination, "package.json"),
    JSON.stringify({ ...manifest, scripts: undefined }, null, 2),
  );
  writeFileSync(join(destination, "package-lock.json"), await lockfile());
  if (existsSync(packageFile("LICENSE"))) cpSync(packageFile("LICENSE"), join(destination, "LICENSE"));
}

/** Writes each task as a Harbor task, in a folder of its own under `out`. */
export async function* exportHarbor(
  tasks: readonly Task[],
  out: string,
  options: HarborOptions,
): AsyncGenerator<Exported> {
  const folders = new Map(tasks.map((task) => [join(out, `${fileNameOf(task)}-v${task.version}`), task]));
  for (const [folder, task] of folders) {
    vacantFolder(folder);
    if ((options.language ?? chooseStart(task, options).language) === "rust")
      throw new UsageError("A Harbor task's images have no Rust compiler. Use --lang as, c or wat.");
  }

  for (const [folder, task] of folders) {
    const { source, start } = await startingSolution(task, options);
    const proofCpuSeconds = await measureProof(task, source);
    const workspace = join(folder, "environment", "workspace");
    await createWorkspace(task, workspace, { ...options, measured: true });
    await copyJbench(join(folder, "environment", "jbench"), start === "plain" ? undefined : task);
    await copyJbench(join(folder, "tests", "jbench"), task);
    copyTask(task, join(folder, "tests", "task"));
    // The verifier believes this file, which spares every trial the certifying of a draw.
    if (!trustedCertificate(task, null))
      rmSync(join(folder, "tests", "task", CERTIFICATE_FILE), { force: true });

    const page = readFileSync(join(workspace, "TASK.md"), "utf8");
    const settings = { ...options, reward: options.reward ?? "reward", start, source, proofCpuSeconds, page };
    for (const [path, content] of Object.entries(harborFiles(task, settings))) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content, { mode: path.endsWith(".sh") ? 0o755 : 0o644 });
    }
    yield { task: task.id, folder, proofCpuSeconds, deadlineSeconds: proofDeadline(proofCpuSeconds) };
  }
}
