import { type Command, Option } from "commander";
import { drawsOf } from "../harness/grading/catalogue.js";
import { checked, REQUESTS } from "../harness/grading/requests.js";
import { SIZES } from "../tasks/machinery/families/family.js";
import { SPLITS } from "../tasks/machinery/families/splits.js";
import { positiveInteger } from "./options.js";
import { printJson } from "./terminal.js";

export function define(command: Command): void {
  command
    .description("name any number of draws, for training or for testing")
    .argument("[family]", "a family from `jbench tasks` (default: all take turns)")
    .option("--count <n>", "how many (default: 1)", positiveInteger)
    .option("--first <n>", "how many to skip (default: 0)", Number)
    .addOption(new Option("--size <size>", "of each draw (default: small)").choices(SIZES))
    .addOption(new Option("--split <split>", "the two share no seed (default: train)").choices(SPLITS))
    .option("--json", "print one JSON object")
    .action(async (family: string | undefined, options: { json?: boolean }) => {
      const result = await drawsOf(checked(REQUESTS.draws, { ...options, family }));
      if (options.json) printJson(result);
      else console.log(result.draws.join("\n"));
    });
}
