import { dirname, resolve } from "node:path";
import { UsageError } from "../../base/errors.js";
import { canonicalJson, sha256 } from "../../base/hash.js";
import { loadTask } from "../../tasks/machinery/load.js";
import type { Task } from "../../tasks/machinery/task.js";
import { isSameModel } from "../agent/model-names.js";
import { tuningSchema } from "../agent/tuning.js";
import type { Prices } from "../agent/usage.js";
import type { RunSettings } from "../run/config.js";
import { identityOf, slug } from "../run/create-run.js";
import { type Agents, agentFor, withoutSecrets } from "../run/crew.js";
import { settingsFrom } from "../run/settings.js";
import type { AgentEntry } from "./file-schema.js";
import { namesByRepeat, protocolOf } from "./follow-protocol.js";
import type { Plan, PlannedRun } from "./plan.js";
import { PROTOCOLS, type Protocol } from "./protocols.js";
import type { KeyPath, ReadMatrixFile } from "./read-file.js";

export interface PlanTools extends Pick<Agents, "createAgent"> {
  readPrices(path: string): Prices;
  /** Gives the task of a name, and may draw it. By default, only tasks that ship and folders are known. */
  openTask?(reference: string): Promise<Task>;
  /** The plan that the matrix's folder holds already. */
  frozen?: Plan;
}

export interface ResolvedPlan {
  plan: Plan;
  /** By digest. */
  tasks: Map<string, Task>;
}

async function located<T>(file: ReadMatrixFile, keys: KeyPath, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof UsageError ? file.errorAt(keys, error.message) : error;
  }
}

async function listedTasks(
  file: ReadMatrixFile,
  { openTask }: PlanTools,
  names: readonly string[],
): Promise<Task[]> {
  const tasks: Task[] = [];
  for (const [index, name] of names.entries()) {
    if (PROTOCOLS.some((known) => known.name === name)) {
      throw file.errorAt(
        ["tasks", index],
        `${name} is no task. Write \`protocol: ${name}\` instead of "tasks".`,
      );
    }
    const beside = resolve(dirname(file.path), name);
    const isPath = /^\.|[/\\]/.test(name);
    const task = await located(file, ["tasks", index], () => (openTask ?? loadTask)(isPath ? beside : name));
    if (tasks.some(({ id }) => id === task.id))
      throw file.errorAt(["tasks", index], `${task.id} is listed twice.`);
    tasks.push(task);
  }
  return tasks;
}

/** The values of `model` and `models`, or of `effort` and `efforts`. An agent's own replace the file's. */
function axis(
  levels: Pick<AgentEntry, "model" | "models" | "effort" | "efforts">[],
  key: "model" | "effort",
): (string | undefined)[] {
  const given = levels.map((level) => [level[key] ?? [], level[`${key}s`] ?? []].flat());
  return given.find((values) => values.length > 0) ?? [undefined];
}

/** The prices of a run's model, or of those that its alias may stand for. */
export function pricesInUse({ model, agentOptions: { prices } }: RunSettings): Prices | undefined {
  const isUsed = (name: string) => model !== null && (isSameModel(name, model) || isSameModel(model, name));
  return prices && Object.fromEntries(Object.entries(prices).filter(([name]) => isUsed(name)));
}

/** A price file is shared, and grows. While a run's own model costs the same, the run stays as it was frozen. */
function withFrozenPrices(settings: RunSettings, frozen?: Plan): RunSettings {
  const inUse = (each: RunSettings) =>
    canonicalJson({ ...each, agentOptions: { ...each.agentOptions, prices: pricesInUse(each) ?? null } });
  const wanted = inUse(settings);
  const twin = frozen?.runs.find(
    (run) => run.settings.model === settings.model && inUse(run.settings) === wanted,
  );
  return twin?.settings ?? settings;
}

function settingsOf(
  file: ReadMatrixFile,
  task: Task,
  entry: AgentEntry,
  tools: PlanTools,
  protocol?: Protocol,
): RunSettings[] {
  const beside = (path: string) => resolve(dirname(file.path), path);
  const { agent, baseUrl, login, command, submissions, prices, env, allowHosts, mounts, ...rest } = {
    ...file.content,
    ...(protocol?.draws && { seed: undefined }),
    ...entry,
  };
  const { lang: language, maxTime: maxSeconds, maxCost: maxCostUsd, maxIdle: maxIdleSeconds } = rest;
  const chosen = {
    ...rest,

    language,
    maxSeconds,
    maxCostUsd,
    maxIdleSeconds,
    ...protocol?.settings,
  };
  const options = {
    ...{ agent, baseUrl, login, command, env, allowHosts },
    ...tuningSchema.parse(rest),
    submissions: submissions && beside(submissions),
    mounts: mounts?.map(beside),
    prices: prices === undefined ? undefined : tools.readPrices(beside(prices)),
  };
  return axis([entry, file.content], "model").flatMap((model) =>
    axis([entry, file.content], "effort").map((effort) =>
      withFrozenPrices(settingsFrom(task, { ...options, model, effort }, chosen), tools.frozen),
    ),
  );
}

/** Every agent with every one of its models and efforts, each under a name of its own. */
async function contendersOf(file: ReadMatrixFile, task: Task, tools: PlanTools, protocol?: Protocol) {
  const contenders = new Map<string, RunSettings>();
  const listed = new Set<string>();
  for (const [index, entry] of file.content.agents.entries()) {
    await located(file, ["agents", index], async () => {
      for (const settings of settingsOf(file, task, entry, tools, protocol)) {
        const agent = await agentFor(settings, tools);
        const text = canonicalJson(settings);
        if (canonicalJson(withoutSecrets(settings, agent)) !== text) {
          throw new UsageError(
            'this agent\'s options hold a key. Keep it in a variable, and name that under "env".',
          );
        }
        if (listed.has(text)) throw new UsageError('this agent is listed twice. Use "repeats" instead.');
        listed.add(text);
        const name = [settings.agent, settings.model, settings.effort]
          .flatMap((part) => slug(part ?? "") || [])
          .join("_");
        contenders.set(contenders.has(name) ? `${name}_${sha256(text).slice(0, 8)}` : name, settings);
      }
    });
  }
  return contenders;
}

/** Turns a matrix file into a plan that leaves nothing open. */
export async function resolvePlan(file: ReadMatrixFile, tools: PlanTools): Promise<ResolvedPlan> {
  const { reportAt = [], headlineAt } = file.content;
  const protocol = protocolOf(file, tools.frozen);
  const tasks = new Map<string, Task>();
  const runs: PlannedRun[] = [];
  let listed: { names: readonly string[]; cells: [Task, Map<string, RunSettings>][] } | undefined;
  // Repeat by repeat, so that a matrix that is cut short has treated all its cells alike.
  for (const [index, names] of (await namesByRepeat(file, protocol)).entries()) {
    const repeat = index + 1;
    if (listed?.names !== names) {
      listed = { names, cells: [] };
      for (const task of await listedTasks(file, tools, names))
        listed.cells.push([task, await contendersOf(file, task, tools, protocol)]);
    }
    for (const [task, contenders] of listed.cells) {
      tasks.set(task.digest, task);
      for (const [name, settings] of contenders) {
        // Seeds may differ in case, or in a part that the slug cuts off.
        const suffix = task.instance ? `-${task.digest.slice(0, 8)}` : "";
        const id = `${slug(task.name)}${suffix}-v${task.version}_${name}_${repeat}`;
        runs.push({ id, task: identityOf(task), repeat, settings });
      }
    }
  }
  const plan: Plan = {
    protocol: protocol?.name ?? null,
    headline: { metric: "mean-score", activeSeconds: protocol?.headlineSeconds ?? headlineAt ?? null },
    reportSeconds: [...(protocol?.reportSeconds ?? reportAt)].sort((a, b) => a - b),
    runs,
  };
  return { plan, tasks };
}
