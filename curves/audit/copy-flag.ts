import { runPath } from "../../harness/run/folder.js";
import { copiesGiven, GIVEN_COPY } from "../../harness/run/given-copy.js";
import { readStoredModule } from "../../harness/run/pack.js";
import type { Run } from "../../harness/run/read-run.js";
import type { Task } from "../../tasks/machinery/task.js";
import type { AuditReport } from "./report.js";

/** Runs that an earlier verifier opened had no such flag. */
const FIRST_FLAGGING_VERIFIER = 2;

/** A plain-start run that scored a copy of the given must disclose it. An older run gets a note in its place. */
export function checkCopyFlag(run: Run, task: Task, report: AuditReport): void {
  const { folder, config, submissions, disclosures, openings } = run;
  if (config.settings.start !== "plain" || disclosures.some(({ kind }) => kind === GIVEN_COPY)) return;
  const isCopy = (hash: string | null) => hash !== null && copiesGiven(task, readStoredModule(folder, hash));
  // A task's plain version may be its given.
  if (isCopy(config.start.moduleSha256)) return;
  const copy = submissions.find(({ score, moduleSha256 }) => score !== null && isCopy(moduleSha256));
  if (!copy) return;
  const wasFlagging = openings.every(({ verifierVersion }) => verifierVersion >= FIRST_FLAGGING_VERIFIER);
  (wasFlagging ? report.failures : report.notes).push(
    `${runPath(folder, "ledger")}, submission ${copy.submission}: it has the code and data of the given, which a ` +
      "plain start withholds, and the run does not disclose that.",
  );
}
