import { once } from "node:events";
import { existsSync } from "node:fs";
import { styleText } from "node:util";
import type { Command } from "commander";
import { UsageError } from "../base/errors.js";
import { formatDuration, formatScore } from "../base/format.js";
import { refuseFolderOfRuns } from "../curves/find-runs.js";
import { visible } from "../curves/labels.js";
import { isRunFolder } from "../harness/run/folder.js";
import { type Run, readRun } from "../harness/run/read-run.js";
import { readTranscript, type TranscriptEntry } from "../harness/run/read-transcript.js";

type Style = Parameters<typeof styleText>[0];

const STYLES: Record<TranscriptEntry["kind"], Style> = {
  prompt: "magenta",
  message: "bold",
  reasoning: "italic",
  command: "cyan",
  output: "dim",
  note: "yellow",
  submission: "green",
};

export function define(command: Command): void {
  command
    .description("show what a run's agent said and did, with each submission in its place")
    .argument("<run>", "the run's folder")
    .option("--json", "print one JSON object for each entry")
    .action(log);
}

function outcomeOf({ submissions, points }: Run, submission: number): string {
  const { name, verdict, score } = submissions[submission - 1] ?? { verdict: "ungraded", score: null };
  const isPoint = points.some((point) => point.submission === submission);
  return [name, verdict, score !== null && formatScore(score), isPoint && "the best so far"]
    .filter(Boolean)
    .join(", ");
}

/** Only a heading begins in the first column, so no text can pass for one. */
function show(run: Run, { kind, seconds, text, tool, subagent, submission }: TranscriptEntry): string {
  const time = seconds === null ? "untimed" : formatDuration(seconds);
  const words = [
    subagent && "subagent's",
    kind,
    tool,
    submission && `${submission}: ${outcomeOf(run, submission)}`,
  ];
  const heading = visible(`[${time}] ${words.filter(Boolean).join(" ")}`).replaceAll("\n", " ");
  const body = submission || !text.trim() ? "" : `${visible(text.trimEnd()).replace(/^/gm, "  ")}\n`;
  return `${process.stdout.isTTY && process.stdout.hasColors() ? styleText(STYLES[kind], heading) : heading}\n${body}\n`;
}

async function log(folder: string, { json = false }): Promise<void> {
  if (!existsSync(folder)) throw new UsageError(`${folder} does not exist. Give the folder of a run.`);
  if (!isRunFolder(folder)) refuseFolderOfRuns(folder);
  const run = readRun(folder);
  for (const entry of readTranscript(run)) {
    if (process.stdout.write(json ? `${JSON.stringify({ schema: 1, ...entry })}\n` : show(run, entry)))
      continue;
    // A reader that has seen enough, such as `head`, ends this with an error.
    if (!(await once(process.stdout, "drain").catch(() => false))) return;
  }
}
