import { shellWord } from "../../base/format.js";
import { idFrom, isInstanceName } from "../../tasks/machinery/families/names.js";
import type { Task } from "../../tasks/machinery/task.js";
import type { AgentOptions } from "../agent/agent.js";
import { tuningFlags } from "../agent/tuning.js";
import { SUITE_1 } from "../matrix/protocols.js";
import { chooseStart } from "../workspace/workspace.js";
import { type RunConfig, type RunSettings, settingsSchema } from "./config.js";

export const DEFAULT_SETTINGS: Omit<RunSettings, "agent"> = {
  model: null,
  effort: null,
  baseUrl: null,
  agentOptions: {},
  env: [],
  scripted: false,
  start: "given",
  language: "as",
  prompt: SUITE_1.settings.prompt,
  continuePrompt: SUITE_1.settings.continuePrompt,
  keepGoing: false,
  maxSeconds: null,
  maxCostUsd: null,
  maxIdleSeconds: null,
  sandbox: "auto",
  network: "restricted",
  threads: null,
};

/** The defaults, with what was chosen in their place. */
export function settingsFrom(
  task: Task,
  { agent, model, effort, baseUrl, env, ...agentOptions }: AgentOptions,
  chosen: Partial<RunSettings> = {},
): RunSettings {
  const defined = JSON.parse(JSON.stringify({ ...chosen, agent, model, effort, baseUrl, env, agentOptions }));
  const start = chooseStart(task, chosen);
  return settingsSchema.parse({ ...DEFAULT_SETTINGS, ...defined, ...start });
}

export function agentOptionsOf({
  agent,
  model,
  effort,
  baseUrl,
  env,
  agentOptions,
}: RunSettings): AgentOptions {
  return {
    agent,
    model: model ?? undefined,
    effort: effort ?? undefined,
    baseUrl: baseUrl ?? undefined,
    env: env.length > 0 ? env : undefined,
    ...agentOptions,
  };
}

const FLAGS: Record<Exclude<keyof RunSettings, "agent" | "agentOptions">, string> = {
  model: "--model",
  effort: "--effort",
  baseUrl: "--base-url",
  env: "--env",
  scripted: "--scripted",
  start: "--start",
  language: "--lang",
  prompt: "--prompt",
  continuePrompt: "--continue-prompt",
  keepGoing: "--keep-going",
  maxSeconds: "--max-time",
  maxCostUsd: "--max-cost",
  maxIdleSeconds: "--max-idle",
  sandbox: "--sandbox",
  network: "--network",
  threads: "--threads",
};

/** The shell line that makes another run like this one. A task of its own is taken from `RUN/task`. */
export function commandOf({ task, settings, watched }: RunConfig): string {
  if (watched !== null) return "jbench watch DIR";
  const words = [
    "jbench",
    "run",
    task.official || isInstanceName(task.name) ? idFrom(task.name, task.version) : "RUN/task",
  ];
  words.push("--agent", settings.agent);
  const { command, submissions, login, allowHosts = [], mounts = [], prices } = settings.agentOptions;
  if (command) words.push("--command", command);
  if (submissions) words.push("--submissions", submissions);
  if (login) words.push("--login");
  if (prices) words.push("--prices", "PRICES");
  words.push(...tuningFlags(settings.agentOptions).flat().map(String));
  for (const path of mounts) words.push("--mount", path);
  for (const host of allowHosts) words.push("--allow-host", host);
  for (const key of Object.keys(FLAGS) as (keyof typeof FLAGS)[]) {
    if (settings[key] === DEFAULT_SETTINGS[key]) continue;
    for (const value of [settings[key]].flat()) {
      words.push(FLAGS[key], ...(value === true ? [] : [String(value)]));
    }
  }
  return words.map(shellWord).join(" ");
}
