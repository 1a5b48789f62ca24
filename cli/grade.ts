import { type Command, InvalidArgumentError, Option } from "commander";
import { bytesLine, scoreLine } from "../harness/grading/feedback.js";
import { passes } from "../harness/grading/grade-result.js";
import { type Grader, withGrader } from "../harness/grading/grader.js";
import { gradeTarget } from "../harness/workspace/grade-target.js";
import { HIGHEST_TIER } from "../tasks/machinery/tiers.js";
import { interruptible } from "./interrupt.js";
import { openTarget } from "./open-task.js";
import { positiveInteger } from "./options.js";
import { ProgressBar } from "./progress.js";
import { redisOption, runnerAt } from "./redis-option.js";
import { standingLine, targetWords, verdictLines } from "./show-grade.js";
import { inert, printJson } from "./terminal.js";

interface Options {
  task?: string;
  quick?: boolean;
  prove?: boolean;
  tier?: number;
  watch?: boolean;
  threads?: number;
  redis?: string;
  cache: boolean;
  json?: boolean;
}

function tierNumber(text: string): number {
  if (/^[1-9]$/.test(text) && Number(text) <= HIGHEST_TIER) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${HIGHEST_TIER}.`);
}

export function define(command: Command): void {
  command
    .description("score a solution, then prove it right on every input")
    .argument("[dir-or-file]", "a workspace or a solution file (default: the current folder)")
    .option("--task <task>", "the task, for a file outside a workspace")
    .option("--quick", "only screen: the same score, provisional")
    .addOption(new Option("--prove", "wait for the proof, even in a run's workspace").conflicts("quick"))
    .addOption(
      new Option("--tier <n>", `the proof's budget, from 1 (the default) to ${HIGHEST_TIER}; implies --prove`)
        .argParser(tierNumber)
        .conflicts("quick"),
    )
    .option("--watch", "grade again each time the file is saved (with --json, one object a line)")
    .option("--threads <n>", "threads for the proof (default: one a core)", positiveInteger)
    .addOption(redisOption())
    .option("--no-cache", "neither use nor keep compiled modules, proofs and a warm compiler")
    .option("--json", "print one JSON object")
    .action(grade);
}

async function grade(path: string | undefined, options: Options): Promise<void> {
  const { threads, cache, tier } = options;
  const target = await openTarget(path, options.task, { threads, cache: cache ? undefined : null });
  const quick = options.quick || (target.workspace?.inRun && !options.prove && !tier);
  const say = options.json ? console.error : console.log;
  const advice = cache ? "Grade it again to continue the proof." : "With --no-cache, no progress is kept.";

  const gradeOnce = async (grader: Grader, signal: AbortSignal): Promise<void> => {
    const bar = new ProgressBar("Proving");
    // A compile takes no signal: it ends when its compiler is closed, which starts afresh for the next.
    const stopCompiling = () => grader.compiler.close();
    signal.addEventListener("abort", stopCompiling);
    const { grade } = await gradeTarget(grader, target, {
      quick,
      tier,
      signal,
      onScore: (screened, standing) => {
        say(scoreLine(screened));
        if (standing) say(standingLine(screened, standing));
        say(bytesLine(screened));
        // Not every proof reports its steps.
        if (!quick) bar.update({ done: 0, total: 1 });
      },
      onProgress: bar.update,
      onCertifying: bar.of("Certifying the given, once"),
    }).finally(() => {
      bar.clear();
      signal.removeEventListener("abort", stopCompiling);
    });

    process.exitCode = passes(grade) ? 0 : 1;
    if (!options.json) say(await verdictLines(target.task, grade, targetWords(path, options.task)));
    else if (options.watch) console.log(JSON.stringify(grade));
    else printJson(grade);
  };

  const runner = await runnerAt(options.redis);
  const settings = { threads, runner, cache: cache ? undefined : null, blocking: true, warm: cache };
  await interruptible(options.watch ? "No longer watching." : advice, (signal) =>
    withGrader(settings, async (grader) => {
      if (!options.watch) return gradeOnce(grader, signal);
      const { onEachSave } = await import("../harness/workspace/watch-file.js");
      say(`Grading ${inert(target.file)} each time it is saved. Ctrl-C stops.`);
      await onEachSave(target.file, signal, (stale) => {
        say(`\n${new Date().toTimeString().slice(0, 8)}`);
        return gradeOnce(grader, stale);
      });
    }),
  );
}
