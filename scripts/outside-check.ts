// npm run outside-check -- TASK: runs other people's software on the task's whole domain, records the
// hash of its outputs, and exits 0 only if the task's certificate holds the same hash. A block task
// has too many inputs, so its oracle is compared on a million of each class, and a string task's on a million strings.
// One with a state is compared on one long text.

import { UsageError } from "../base/errors.js";
import { reportFailure } from "../cli/failure.js";
import { claimedCertificate } from "../tasks/machinery/certificate.js";
import { TaskFolder } from "../tasks/machinery/folder.js";
import { loadTask } from "../tasks/machinery/load.js";
import { compareBlocks, pythonDecoder } from "../tasks/machinery/outside/blocks.js";
import { OUTCOME_FILE, type Outcome, runOutsideProgram } from "../tasks/machinery/outside/program.js";
import { compareStream } from "../tasks/machinery/outside/streams.js";
import { compareStrings, converterOf } from "../tasks/machinery/outside/strings.js";
import type { Task } from "../tasks/machinery/task.js";

const BLOCKS_PER_CLASS = 2 ** 20;
const PIECES = 2 ** 20;

function record(task: Task, outcome: Outcome | { difference: string }): boolean {
  if ("difference" in outcome) {
    console.log(outcome.difference);
    return false;
  }
  new TaskFolder(task.folder).store(OUTCOME_FILE, outcome);
  console.log(`${outcome.software} agrees with the oracle on ${outcome.inputs} ${task.definition.kind}s.`);
  return true;
}

async function check(reference: string | undefined): Promise<boolean> {
  if (!reference) throw new UsageError("Name a task: npm run outside-check -- int-print");
  // Later versions of a task change its given, never its outputs.
  const task = loadTask(`${loadTask(reference).name}@1`);
  if ("stateBytes" in task.definition) return record(task, compareStream(task, pythonDecoder(task.name)));
  if (task.definition.kind === "block")
    return record(task, compareBlocks(task, pythonDecoder(task.name), BLOCKS_PER_CLASS));
  if (task.definition.kind === "string")
    return record(task, compareStrings(task, await converterOf(task.name), PIECES));
  const folder = new TaskFolder(task.folder);
  const outcome = runOutsideProgram(task.name);
  folder.store(OUTCOME_FILE, outcome);
  console.log(`${outcome.software}, ${outcome.inputs} inputs: ${outcome.sha256}`);

  const certificate = claimedCertificate(task);
  if (!certificate) {
    console.log(`There is no certificate to compare with. Make one: jbench task certify ${task.id}`);
    return false;
  }
  const agrees = certificate.outputsSha256 === outcome.sha256;
  console.log(agrees ? "The certificate agrees." : `The certificate differs: ${certificate.outputsSha256}`);
  return agrees;
}

try {
  process.exitCode = (await check(process.argv[2])) ? 0 : 1;
} catch (error) {
  process.exitCode = reportFailure(error);
}
