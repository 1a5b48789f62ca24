import type { Command } from "commander";
import { formatCost, formatDuration, formatScore } from "../base/format.js";
import { refuseFolderOfRuns } from "../curves/find-runs.js";
import { isRunFolder } from "../harness/run/folder.js";
import { type Run, readRun } from "../harness/run/read-run.js";
import { bestOf, bestProvenOf, doubtAboutBest, History, type Version } from "../harness/workspace/history.js";
import type { Workspace } from "../harness/workspace/layout.js";
import { currentVersions, workspaceAt } from "../harness/workspace/versions.js";
import { columns, inert, printJson } from "./terminal.js";

export function define(command: Command): void {
  command
    .description("list the versions that were graded in a workspace, or submitted in a run")
    .argument("[dir]", "a workspace or a run (default: the current folder)")
    .option("--json", "print one JSON object")
    .action(history);
}

function history(path: string | undefined, options: { json?: boolean }): void {
  if (isRunFolder(path ?? ".")) historyOfRun(readRun(path ?? "."), options);
  else historyOfWorkspace(workspaceOrAdvice(path), options);
}

function workspaceOrAdvice(path: string | undefined): Workspace {
  try {
    return workspaceAt(path);
  } catch (error) {
    if (path !== undefined) refuseFolderOfRuns(path);
    throw error;
  }
}

function historyOfRun(run: Run, options: { json?: boolean }): void {
  const { name: task, version: taskVersion, digest: taskDigest } = run.config.task;
  const best = run.points.at(-1)?.submission ?? null;
  const versions = run.submissions.map(({ submission, ...rest }) => ({ number: submission, ...rest }));
  if (options.json)
    printJson({ schema: 1, task, taskVersion, taskDigest, best, bestProven: best, current: [], versions });
  else if (versions.length === 0) console.log("The run has no submission.");
  else {
    const rows = versions.map((version) =>
      rowOf(version, formatDuration(version.seconds), version.number === best ? "best" : ""),
    );
    printTable("submission", "time", rows);
  }
}

function rowOf(
  { number, name, verdict, score, cost }: Pick<Version, "number" | "name" | "verdict" | "score" | "cost">,
  time: string,
  marks: string,
): string[] {
  const figures = [score === null ? "" : formatScore(score), cost === null ? "" : formatCost(cost)];
  return [`${number}`, ...figures, verdict, time, inert(name), marks];
}

function printTable(first: string, time: string, rows: string[][]): void {
  console.log(columns([[first, "score", "cost", "verdict", time, "file"], ...rows], [0, 1, 2]));
}

function historyOfWorkspace(workspace: Workspace, options: { json?: boolean }): void {
  const { name: task, version: taskVersion, digest: taskDigest } = workspace.task;
  const { versions } = new History(workspace).read();
  const best = bestOf(versions)?.number ?? null;
  const bestProven = bestProvenOf(versions)?.number ?? null;
  const doubt = doubtAboutBest(versions);
  const current = currentVersions(workspace, versions).map(({ number }) => number);
  if (options.json) {
    printJson({ schema: 1, task, taskVersion, taskDigest, best, bestProven, current, versions });
    return;
  }
  const rows = versions.map((version) => {
    const { number, time } = version;
    const marks = [
      number === best && (doubt ? "best if proven" : "best"),
      doubt && number === bestProven && "best proven",
      current.includes(number) && "current",
    ];
    const age = formatDuration(Math.max(0, Date.now() - Date.parse(time)) / 1000);
    return rowOf(version, `${age} ago`, marks.filter(Boolean).join(", "));
  });
  if (rows.length > 0) printTable("version", "first seen", rows);
  else console.log("No version yet. Each `jbench grade` saves one.");
  if (doubt) console.log(`\n${doubt}`);
}
