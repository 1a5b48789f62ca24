import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { readPrices } from "../agents/prices.js";
import { AGENT_NAMES } from "../agents/registry.js";
import type { AgentOptions } from "../harness/agent/agent.js";
import type { SandboxOptions } from "../harness/agent/sandbox.js";

export interface AgentFlags extends SandboxOptions, Omit<AgentOptions, "prices" | "allowHosts" | "mounts"> {
  prices?: string;
  allowHost?: string[];
  mount?: string[];
}

const repeatable = (value: string, earlier: string[] = []) => [...earlier, value];

/** The options that choose an agent and its sandbox. */
export function addAgentOptions(command: Command): Command {
  return command
    .requiredOption("--agent <name>", AGENT_NAMES.join(", "))
    .option("--model <id>", "the model to ask for")
    .option("--effort <level>", "the reasoning effort to ask for")
    .option("--base-url <url>", "another endpoint for the model")
    .option("--login", "use a subscription login instead of an API key")
    .option("--prices <file>", "prices of tokens, to compute the cost from")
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
    login,
    command,
    submissions: submissions && resolve(submissions),
    prices: prices === undefined ? undefined : readPrices(prices),
    env,
    allowHosts: allowHost,
    mounts: mount?.map((path) => resolve(path)),
  };
}
