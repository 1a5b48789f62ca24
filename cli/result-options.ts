import { type Command, InvalidArgumentError } from "commander";
import { duration } from "./options.js";

function score(text: string): number {
  if (!/^[+-]?(\d+\.?\d*|\.\d+)$/.test(text)) throw new InvalidArgumentError("Give scores such as 0.1,0.5.");
  return Number(text);
}

function listOf(parse: (text: string) => number): (text: string, earlier?: number[]) => number[] {
  return (text, earlier = []) => [...earlier, ...text.split(",").map((item) => parse(item.trim()))];
}

type Pair = [string, string];

function pairs(example: string): (text: string, earlier?: Pair[]) => Pair[] {
  return (text, earlier = []) => {
    const [, key, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
    if (!key?.trim() || !value.trim()) throw new InvalidArgumentError(`Give it as in ${example}.`);
    return [...earlier, [key, value]];
  };
}

export interface RunOptions {
  from?: Pair[];
  name?: Pair[];
  pool?: boolean;
}

/** The arguments that `curve`, `compare` and `publish` share. */
export function withRuns(command: Command): Command {
  return command
    .argument("<run...>", "runs, or folders that hold runs, such as a matrix or a site")
    .option(
      "--from <who=runs>",
      "add runs that someone else submitted (repeatable)",
      pairs("alice=inbox/alice"),
    )
    .option("--pool", "let the runs of different submitters share a row")
    .option("--name <model=text>", "a display name for a model (repeatable)", pairs('gpt-x="GPT X"'));
}

/** The options, with those of `withRuns` as the library takes them. */
export function named<Options extends RunOptions>(
  options: Options,
): Options & { names: Record<string, string> } {
  return { ...options, names: Object.fromEntries(options.name ?? []) };
}

/** The further ones of `compare` and `publish`. */
export function withQuestions(command: Command): Command {
  return withRuns(command)
    .option("--at <times>", "report the score at these times, such as 15m,1h", listOf(duration))
    .option("--reach <scores>", "report the time to reach these scores (default: 0.1)", listOf(score));
}
