import type { Command } from "commander";
import { formatCost, formatDuration, formatScore } from "../base/format.js";
import { bestOf, bestProvenOf, doubtAboutBest, History } from "../harness/workspace/history.js";
import { currentVersions, workspaceAt } from "../harness/workspace/versions.js";
import { columns, inert, printJson } from "./terminal.js";

export function define(command: Command): void {
  command
    .description("list the versions that were graded in a workspace")
    .argument("[dir]", "a workspace (default: the current folder)")
    .option("--json", "print one JSON object")
    .action(history);
}

function history(path: string | undefined, options: { json?: boolean }): void {
  const workspace = workspaceAt(path);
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
  const rows = versions.map(({ number, time, name, verdict, score, cost }) => [
    `${number}`,
    score === null ? "" : formatScore(score),
    cost === null ? "" : formatCost(cost),
    verdict,
    `${formatDuration(Math.max(0, Date.now() - Date.parse(time)) / 1000)} ago`,
    inert(name),
    [
      number === best && (doubt ? "best if proven" : "best"),
      doubt && number === bestProven && "best proven",
      current.includes(number) && "current",
    ]
      .filter(Boolean)
      .join(", "),
  ]);
  console.log(
    rows.length > 0
      ? columns([["version", "score", "cost", "verdict", "first seen", "file"], ...rows], [0, 1, 2])
      : "No version yet. Each `jbench grade` saves one.",
  );
  if (doubt) console.log(`\n${doubt}`);
}
