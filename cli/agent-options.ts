import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { readPrices } from "../agents/prices.js";
import { AGENT_NAMES } from "../agents/registry.js";
import type { AgentOptions } from "../harness/agent/agent.js";
import type { SandboxOptions } from "../harness/agent/sandbox.js";
import { type Tuning, tuningSchema } from "../harness/agent/tuning.js";
import { positiveInteger } from "./options.js";

export interface AgentFlags extends SandboxOptions, Omit<AgentOptions, "prices" | "allowHosts" | "mounts"> {
  prices?: string;
  allowHost?: string[];
  mount?: string[];
}

const repeatable = (value: string, earlier: string[] = []) => [...earlier, value];

function tuned(name: keyof Tuning, advice: string): (text: string) => number {
  return (text) => {
    if (text.trim() && tuningSchema.shape[name].safeParse(Number(text)).success) return Number(text);
    throw new InvalidArgumentError(`Give ${advice}.`);
  };
}

/** The options that choose an agent and its sandbox. */
export function addAgentOptions(command: Command): Command {
  return command
    .requiredOption("--agent <name>", AGENT_NAMES.join(", "))
    .option("--model <id>", "the model to ask for")
    .option("--effort <level>", "the reasoning effort to ask for")
    .option("--base-url <url>", "another endpoint for the model")
    .option("--login", "use a subscription login instead of an API key")
    .option("--prices <file>", "prices of tokens, to compute the cost from")
    .option("--temperature <number>", "for basic: from 0 to 2", tuned("temperature", "a number from 0 to 2"))
    .option("--top-p <number>", "for basic: up to 1", tuned("topP", "a number above 0 and up to 1"))
    .option("--seed <number>", "for basic with Chat Completions", tuned("seed", "a whole number from 0 up"))
    .option("--max-output-tokens <count>", "for basic: the longest reply", positiveInteger)
    .option(
      "--max-tokens <count>",
      "for basic: end after this many tokens",
      tuned("maxTokens", "a whole number from 1 up"),
    )
    .option("--max-turns <count>", "for basic: end after this many replies", positiveInteger)
    .option("--command <line>", "for the command agent: a shell line")
    .option("--submissions <folder>", "for the replay agent: the files to submit")
    .option("--env <name>", "pass this variable in (repeatable)", repeatable)
    .option("--allow-host <host>", "let the agent reach this host (repeatable)", repeatable)
    .option("--mount <path>", "let the agent read this file or folder (repeatable)", repeatable)
    .addOption(
      new Option("--sandbox <kind>", "auto, the default, is bubblewrap where it works").choices([
        "auto",
        "bubblewrap",
        "none",
      ]),
    )
    .addOption(
      new Option("--network <kind>", "restricted, the default, is the model's endpoint alone").choices([
        "restricted",
        "open",
      ]),
    );
}

export function agentOptionsFrom(flags: AgentFlags): AgentOptions {
  const { agent, model, effort, baseUrl, login, command, submissions, prices, env, allowHost, mount } = flags;
  return {
    agent,
    model,
    effort,
    baseUrl,
    ...tuningSchema.parse(flags),
    login,
    command,
    submissions: submissions && resolve(submissions),
    prices: prices === undefined ? undefined : readPrices(prices),
    env,
    allowHosts: allowHost,
    mounts: mount?.map((path) => resolve(path)),
  };
}
