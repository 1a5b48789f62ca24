import { UsageError } from "../base/errors.js";
import type { AgentOptions, ConfiguredAgent, Turn } from "../harness/agent/agent.js";
import type { Launch } from "../harness/agent/sandbox.js";
import type { Adapter } from "./adapter.js";
import { basic } from "./basic/adapter.js";
import { checkOptions, checkSurroundings, endpointOf } from "./check-options.js";
import { claudeCode } from "./claude-code/adapter.js";
import { codex } from "./codex/adapter.js";
import { command } from "./command.js";
import { type Credentials, credentialsOf } from "./credentials.js";
import { gemini } from "./gemini/adapter.js";
import { versionOf } from "./installed-cli.js";
import { opencode } from "./opencode/adapter.js";
import { variables } from "./programs.js";
import { replay } from "./replay.js";

export const ADAPTERS: Record<string, Adapter> = {
  basic,
  "claude-code": claudeCode,
  codex,
  gemini,
  opencode,
  command,
  replay,
};

export const AGENT_NAMES = Object.keys(ADAPTERS);

export async function createAgent(options: AgentOptions): Promise<ConfiguredAgent> {
  if (Object.hasOwn(ADAPTERS, options.agent)) return configure(ADAPTERS[options.agent], options);
  throw new UsageError(`There is no agent "${options.agent}". Use one of ${AGENT_NAMES.join(", ")}.`);
}

/** Adds to an adapter all that agents have in common. */
export function configure(adapter: Adapter, options: AgentOptions): ConfiguredAgent {
  checkOptions(adapter, options);
  const credentials = credentialsOf(adapter, options);
  const login = credentials.kind === "file" ? credentials.login : undefined;
  const { reader } = adapter;
  return {
    options,
    scripted: adapter.scripted ?? false,
    async check() {
      checkSurroundings(options);
      const version = adapter.cli ? await versionOf(adapter.cli) : null;
      if (credentials.kind === "missing") throw new UsageError(credentials.advice);
      return { version };
    },
    reserve: login && ((signal, onWait) => login.reserve(signal, onWait)),
    launch: (turn) => launch(adapter, options, credentials, turn),
    reader: reader && ((turn) => reader(turn, options)),
    secrets: () => (credentials.kind === "variable" ? [credentials.value] : (login?.secrets() ?? [])),
  };
}

function launch(adapter: Adapter, options: AgentOptions, credentials: Credentials, turn: Turn): Launch {
  const key = credentials.kind === "variable" ? credentials : undefined;
  const login = credentials.kind === "file" ? credentials.login : undefined;
  const own = adapter.launch(turn, options, key);
  return {
    ...own,
    env: { ...(key && { [key.name]: key.value }), ...own.env, ...variables(options.env ?? []) },
    endpoints: [...own.endpoints, ...(options.allowHosts ?? []).map(endpointOf)],
    readable: [...(own.readable ?? []), ...(options.mounts ?? [])],
    ...(login && { shared: login.shared }),
  };
}
