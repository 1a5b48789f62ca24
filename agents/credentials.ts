import { UsageError } from "../base/errors.js";
import type { AgentOptions } from "../harness/agent/agent.js";
import type { Adapter, Key } from "./adapter.js";
import { DedicatedLogin } from "./login.js";

/** For endpoints that need no key, since most CLIs refuse to start without one. Too short to be masked. */
const NO_KEY = "none";

export type Credentials =
  | { kind: "none" }
  | ({ kind: "variable" } & Key)
  | { kind: "file"; login: DedicatedLogin }
  | { kind: "missing"; advice: string };

/** What an agent would log in with. A key and a login are never passed together, so it is clear which one pays. */
export function credentialsOf(adapter: Adapter, options: AgentOptions): Credentials {
  const { agent, baseUrl } = options;
  if (options.login) return loginOf(adapter, agent);
  const names = adapter.keys?.(options) ?? [];
  if (names.length === 0) return { kind: "none" };
  const name = names.find((each) => process.env[each]);
  if (name) return { kind: "variable", name, value: process.env[name] ?? "" };
  if (baseUrl) return { kind: "variable", name: names[0], value: NO_KEY };
  const orLogin = adapter.login ? ", or pass --login to use a subscription" : "";
  return { kind: "missing", advice: `${agent} needs an API key. Set ${names.join(" or ")}${orLogin}.` };
}

function loginOf({ login }: Adapter, agent: string): Credentials {
  if (!login) throw new UsageError(`${agent} has no subscription login. Leave out --login.`);
  if ("variable" in login) {
    const value = process.env[login.variable];
    if (value) return { kind: "variable", name: login.variable, value };
    return {
      kind: "missing",
      advice: `${agent} has no login. Set ${login.variable} to the token from: ${login.command}`,
    };
  }
  const dedicated = new DedicatedLogin(agent, login);
  if (dedicated.exists) return { kind: "file", login: dedicated };
  return { kind: "missing", advice: `${agent} has no login for jbench. Make one: ${dedicated.command}` };
}
