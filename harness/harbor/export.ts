import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { manifest, packageFile } from "../../base/package.js";
import { copyTask, type Task } from "../../tasks/machinery/load.js";
import { vacantFolder } from "../../tasks/machinery/scaffold.js";
import { fileNameOf } from "../../tasks/machinery/task.js";
import { AGENT_CODE } from "../agent/package-view.js";
import { createWorkspace, startingSolution, type WorkspaceOptions } from "../workspace/workspace.js";
import { harborFiles, proofDeadline } from "./files.js";
import { measureProof } from "./proof-time.js";

export interface HarborOptions extends Pick<WorkspaceOptions, "language" | "start"> {
  /** By default the agent has no time limit. */
  agentSeconds?: number;
}

export interface Exported {
  task: string;
  folder: string;
  proofCpuSeconds: number;
  deadlineSeconds: number;
}

/** This very jbench, with at most one task, so that the export needs no published package and cannot drift from it. */
function copyJbench(destination: string, task?: Task): void {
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
  for (const file of ["LICENSE", "package-lock.json"].filter((name) => existsSync(packageFile(name)))) {
    cpSync(packageFile(file), join(destination, file));
  }
}

/** Writes each task as a Harbor task, in a folder of its own under `out`. */
export async function* exportHarbor(
  tasks: readonly Task[],
  out: string,
  options: HarborOptions,
): AsyncGenerator<Exported> {
  const folders = new Map(tasks.map((task) => [join(out, `${fileNameOf(task)}-v${task.version}`), task]));
  for (const folder of folders.keys()) vacantFolder(folder);

  for (const [folder, task] of folders) {
    const { source, start } = await startingSolution(task, options);
    const proofCpuSeconds = await measureProof(task, source);
    const workspace = join(folder, "environment", "workspace");
    await createWorkspace(task, workspace, { ...options, measured: true });
    copyJbench(join(folder, "environment", "jbench"), start === "plain" ? undefined : task);
    copyJbench(join(folder, "tests", "jbench"), task);
    copyTask(task, join(folder, "tests", "task"));

    const page = readFileSync(join(workspace, "TASK.md"), "utf8");
    for (const [path, text] of Object.entries(
      harborFiles(task, { ...options, start, proofCpuSeconds, page }),
    )) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    }
    yield { task: task.id, folder, proofCpuSeconds, deadlineSeconds: proofDeadline(proofCpuSeconds) };
  }
}
