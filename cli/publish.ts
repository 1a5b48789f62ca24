import { join } from "node:path";
import type { Command } from "commander";
import { formatScore, shellWord } from "../base/format.js";
import { plural } from "../curves/labels.js";
import type { Publication, PublishOptions } from "../curves/site/publish.js";
import { interruptible } from "./interrupt.js";
import { named, type RunOptions, withQuestions } from "./result-options.js";
import { inert, printJson } from "./terminal.js";

export function define(command: Command): void {
  withQuestions(command)
    .description("write a static site of runs, with the raw data that an audit needs")
    .requiredOption("--out <site>", "the site's folder; an earlier site there is replaced")
    .option("--title <text>", "the site's title (default: that of the earlier site)")
    .option("--seed <seed>", "rank only the draws of this seed (default: that of your own runs)")
    .option("--replace", "drop the runs of the earlier site that are not given")
    .option("--time", "time each task's record on this machine, and show that on its page")
    .option("--no-transcripts", "leave the agents' transcripts out")
    .option(
      "--not-a-key <fingerprint>",
      "let through text that was taken for a key (repeatable)",
      (value: string, earlier: string[] = []) => [...earlier, value],
    )
    .option("--json", "print one JSON object")
    .action(
      (
        paths: string[],
        options: Omit<PublishOptions, "from"> & RunOptions & { out: string; json?: boolean },
      ) =>
        interruptible("No site was written.", async (signal) => {
          const { publish } = await import("../curves/site/publish.js");
          const publication = await publish(paths, options.out, { ...named(options), signal });
          if (options.json) printJson(publication);
          else console.log(inert(describe(publication)));
        }),
    );
}

function describe({
  site,
  digest,
  runs,
  invalidRuns,
  missingRuns,
  droppedRuns,
  copyingIsWorth,
}: Publication): string {
  const aside = [
    invalidRuns > 0 && `${invalidRuns} invalid`,
    missingRuns > 0 && `${missingRuns} more missing`,
  ];
  return [
    `Published ${[plural(runs, "run"), ...aside.filter(Boolean)].join(", ")}: ${join(site, "index.html")}`,
    ...(droppedRuns.length > 0 ? [`Dropped from the earlier site: ${droppedRuns.join(", ")}`] : []),
    `Site digest: ${digest}`,
    `Anyone can check it with: jbench audit ${shellWord(site)}`,
    ...copyingIsWorth.map(
      ({ task, score, run }) =>
        `\nCopying the best submission on ${task} is now worth ${formatScore(score)}. To take that to zero:\n` +
        `  jbench promote ${shellWord(run)}`,
    ),
  ].join("\n");
}
