import { existsSync } from "node:fs";
import { UsageError } from "../base/errors.js";
import type { AgentOptions } from "../harness/agent/agent.js";
import { tuningFlags } from "../harness/agent/tuning.js";
import type { Adapter, AdapterOption } from "./adapter.js";

const ADAPTER_OPTIONS: AdapterOption[] = ["model", "effort", "command", "submissions"];
const SET_BY_JBENCH = ["HOME", "PATH", "PWD", "JBENCH_CACHE"];

/** Refuses options that the agent would ignore or fail on, before a run is made. */
export function checkOptions(adapter: Adapter, options: AgentOptions): void {
  const { agent, model, effort, baseUrl } = options;
  for (const name of ADAPTER_OPTIONS) {
    const use = adapter.options[name];
    if (use === "required" && !options[name]?.trim())
      throw new UsageError(`The ${agent} agent needs --${name}.`);
    if (!use && options[name] !== undefined) {
      throw new UsageError(`The ${agent} agent takes no --${name}. Leave it out.`);
    }
  }
  const [tuned] = tuningFlags(options);
  if (tuned && !adapter.isTunable) {
    throw new UsageError(`The ${agent} agent takes no ${tuned[0]}. Leave it out, or use the basic agent.`);
  }
  if (model?.startsWith("-")) throw new UsageError(`"${model}" is no model. Give --model a model's name.`);
  if (effort !== undefined && adapter.efforts && !adapter.efforts.includes(effort)) {
    throw new UsageError(`${agent} knows no effort "${effort}". Use one of ${adapter.efforts.join(", ")}.`);
  }
  if (baseUrl !== undefined) checkBaseUrl(baseUrl);
  options.allowHosts?.forEach(endpointOf);
  for (const name of options.env ?? []) {
    if (SET_BY_JBENCH.includes(name))
      throw new UsageError(`jbench sets ${name} for the agent. Leave it out of --env.`);
    if (/^[A-Za-z_]\w*$/.test(name)) continue;
    throw new UsageError(
      "--env takes the name of a variable, without its value. Export it, and give only the name.",
    );
  }
  if (options.mounts?.includes("/"))
    throw new UsageError("--mount cannot show everything. Use --sandbox none for that.");
  adapter.validate?.(options);
}

/** What the options need of this machine. It can differ when a run is resumed. */
export function checkSurroundings({ env = [], mounts = [] }: AgentOptions): void {
  const unset = env.find((name) => process.env[name] === undefined);
  if (unset) throw new UsageError(`${unset} is not set, but --env names it. Export it first.`);
  const missing = mounts.find((path) => !existsSync(path));
  if (missing) throw new UsageError(`${missing} does not exist, but --mount names it. Correct the path.`);
}

function checkBaseUrl(text: string): void {
  if (!/^https?:\/\//.test(text) || !URL.canParse(text)) {
    throw new UsageError("--base-url must be a URL that starts with http:// or https://.");
  }
  const { username, password, search } = new URL(text);
  if (username || password || search) {
    throw new UsageError(
      "--base-url is stored with the run, so it may hold no password or query. Put the key in its variable.",
    );
  }
}

/** The URL for a value of --allow-host. */
export function endpointOf(host: string): string {
  const url = /^https?:\/\//.test(host) ? host : `https://${host}`;
  if (URL.canParse(url) && !/[*@]/.test(url) && !url.includes("://", "https:".length)) return url;
  throw new UsageError(
    "--allow-host takes one host, such as example.com or localhost:8080, without wildcards.",
  );
}
