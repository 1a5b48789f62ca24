import { UsageError } from "../../base/errors.js";
import type { AgentOptions, ConfiguredAgent } from "../agent/agent.js";
import type { Sandbox, SandboxOptions } from "../agent/sandbox.js";
import { maskSecrets, secretsOf } from "../agent/secrets.js";
import type { RunSettings } from "./config.js";
import { agentOptionsOf } from "./settings.js";

/** Where the harness gets its agents and sandboxes. */
export interface Agents {
  createAgent(options: AgentOptions): Promise<ConfiguredAgent>;
  chooseSandbox(options: SandboxOptions): Promise<Sandbox>;
}

/** An agent that is ready to start, and where it is to run. */
export interface Crew {
  agent: ConfiguredAgent;
  version: string | null;
  sandbox: Sandbox;
}

const MASK = "********";

/** A long word with a digit, after `API_KEY=`, `--token ` or the like, or beginning with `sk-`. */
const INLINE_KEY =
  /(?:(?<=(?:key|token|secret|password|bearer)[=: ]\s?["']?)|(?<![\w-])(?=sk-))(?=[\w-]*\d)[\w-]{16,}/gi;

/** Keys that were typed into a shell line, and so are in no variable of ours. */
export function inlineKeys(command = ""): string[] {
  return command.match(INLINE_KEY) ?? [];
}

export async function agentFor(
  settings: RunSettings,
  agents: Pick<Agents, "createAgent">,
): Promise<ConfiguredAgent> {
  const agent = await agents.createAgent(agentOptionsOf(settings));
  const inline = inlineKeys(settings.agentOptions.command);
  return { ...agent, secrets: () => [...inline, ...(agent.secrets?.() ?? [])] };
}

/** Finds out what is missing, such as a CLI or a key, before anything is written. */
export async function assembleCrew(settings: RunSettings, agents: Agents): Promise<Crew> {
  const agent = await agentFor(settings, agents);
  const { version } = await agent.check();
  return { agent, version, sandbox: await agents.chooseSandbox(settings) };
}

export function withoutSecrets(settings: RunSettings, agent: ConfiguredAgent): RunSettings {
  const secrets = secretsOf(agent);
  const mask = (_key: string, value: unknown) =>
    typeof value === "string" ? maskSecrets(value, secrets) : value;
  return JSON.parse(JSON.stringify(settings, mask));
}

/** The crew of a run that is resumed. `command` stands in for a stored one in which a key was masked. */
export async function reassembleCrew(stored: RunSettings, agents: Agents, command?: string): Promise<Crew> {
  const storedCommand = stored.agentOptions.command;
  if (command === undefined) {
    if (!storedCommand?.includes(MASK)) return assembleCrew(stored, agents);
    throw new UsageError("The run's command held a key, which was not stored. Give it again with --command.");
  }
  const settings = { ...stored, agentOptions: { ...stored.agentOptions, command } };
  const crew = await assembleCrew(settings, agents);
  if (withoutSecrets(settings, crew.agent).agentOptions.command === storedCommand) return crew;
  throw new UsageError(
    "--command differs from the run's own. Give the same line, with its key's variable set.",
  );
}
