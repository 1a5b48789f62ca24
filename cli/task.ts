import { type Command, Option } from "commander";
import { formatCost, formatScore, shellWord } from "../base/format.js";
import { withGrader } from "../harness/grading/grader.js";
import { certifyTask } from "../tasks/machinery/certify.js";
import { checkTask, type Finding } from "../tasks/machinery/check.js";
import { parseInstanceName } from "../tasks/machinery/families/names.js";
import { folderOf, type TaskFolder } from "../tasks/machinery/folder.js";
import { freezeTask, officialInstead } from "../tasks/machinery/freeze.js";
import { domainOf, KINDS, type KindName } from "../tasks/machinery/kinds.js";
import { locateTask } from "../tasks/machinery/locate.js";
import { scaffoldTask } from "../tasks/machinery/scaffold.js";
import { scoreOf, type Task } from "../tasks/machinery/task.js";
import { interruptible } from "./interrupt.js";
import { openTask } from "./open-task.js";
import { positiveInteger } from "./options.js";
import { ProgressBar } from "./progress.js";
import { redisOption, runnerAt } from "./redis-option.js";
import { inert, printJson } from "./terminal.js";

const TASK_ARGUMENT = ["<task>", "a task's folder, or a name from `jbench tasks`"] as const;

export function define(command: Command): void {
  command.description("make, check and certify a task");
  command
    .command("new")
    .description("write a small working task into a new folder, to turn into your own")
    .argument("<dir>", "the folder to make; the task is named after it")
    .addOption(
      new Option("--kind <kind>", "what the task takes").choices(Object.keys(KINDS)).default("number"),
    )
    .action(create);
  command
    .command("check")
    .description("freeze a task if it has changed, and say what is wrong with it")
    .argument(...TASK_ARGUMENT)
    .option("--json", "print one JSON object")
    .action(check);
  command
    .command("freeze")
    .description("compile a task's sources, cost its given, and pin it all under a digest")
    .argument(...TASK_ARGUMENT)
    .action(freeze);
  command
    .command("certify")
    .description("check the given against the oracle on the whole domain")
    .argument(...TASK_ARGUMENT)
    .option("--threads <n>", "threads for the sweep (default: one a core)", positiveInteger)
    .addOption(redisOption())
    .option("--json", "print one JSON object")
    .action(certify);
}

async function folderNamed(reference: string): Promise<TaskFolder> {
  if (!parseInstanceName(reference)) return locateTask(reference);
  return folderOf(await openTask(reference, { uncertified: true }));
}

function frozenLine(task: Task): string {
  const plain = formatScore(scoreOf(task, task.plainCost));
  return `${task.id} has digest ${task.digest}.\nThe given costs ${formatCost(task.givenCost)}, and the plain start scores ${plain}.`;
}

async function create(dir: string, { kind }: { kind: KindName }): Promise<void> {
  const folder = scaffoldTask(dir, kind);
  const task = await withGrader({}, ({ compiler }) => freezeTask(folder, compiler));
  console.log(inert(`Made ${task.id} in ${dir}. For now it is an example: ${task.goal}`));
  console.log(
    "Edit task.json, spec.md, oracle.ts, given.ts, plain.ts and workload.ts there, as docs/authoring.md says.",
  );
  console.log(inert(`Then run: jbench task check ${shellWord(dir)}`));
}

async function check(reference: string, options: { json?: boolean }): Promise<void> {
  const folder = await folderNamed(reference);
  const findings: Finding[] = [];
  await interruptible("The checks are not complete.", (signal) =>
    withGrader({}, async (grader) => {
      for await (const finding of checkTask(folder, grader, grader.proofContext({ signal }))) {
        findings.push(finding);
        if (!options.json)
          console.log(inert(`${finding.status.padEnd(8)} ${finding.check}: ${finding.detail}`));
      }
      const ok = findings.every(({ status }) => status !== "failed");
      process.exitCode = ok ? 0 : 1;
      if (options.json) printJson({ schema: 1, ok, findings });
    }),
  );
}

async function freeze(reference: string): Promise<void> {
  const folder = await folderNamed(reference);
  const task = await withGrader({}, ({ compiler }) => freezeTask(folder, compiler));
  console.log(task.folder === folder.path ? frozenLine(task) : officialInstead(task));
}

async function certify(
  reference: string,
  options: { threads?: number; redis?: string; json?: boolean },
): Promise<void> {
  const task = await openTask(reference, { uncertified: true });
  const bar = new ProgressBar(`Certifying ${task.id}`);
  const runner = await runnerAt(options.redis);
  await interruptible("Run the command again to continue.", (signal) =>
    withGrader({ threads: options.threads, runner }, async (grader) => {
      const context = grader.proofContext({ signal, onProgress: bar.update });
      const outcome = await certifyTask(task, grader.cache, context).finally(() => bar.clear());
      const certified = "certificate" in outcome;
      process.exitCode = certified ? 0 : 1;
      if (options.json) {
        const heading = { schema: 1, task: task.name, taskVersion: task.version, taskDigest: task.digest };
        return printJson({ ...heading, certified, ...(certified ? outcome.certificate : outcome) });
      }
      if (!certified) return console.log(`not certified: ${inert(outcome.problem)}`);
      const { outputsSha256 } = outcome.certificate;

      console.log(`certified: the given of ${task.id} equals its oracle on ${domainOf(task).inWords}`);
      if (outputsSha256) console.log(`SHA-256 of all outputs: ${outputsSha256}`);
      if (task.files) return;
      console.log(
        outcome.stored === "written" ? "Wrote certificate.json." : "That confirms certificate.json.",
      );
    }),
  );
}
