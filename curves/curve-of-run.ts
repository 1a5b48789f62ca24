import { canonicalJson } from "../base/hash.js";
import { totalTokens } from "../harness/agent/usage.js";
import type { Run } from "../harness/run/read-run.js";
import { isInstanceName } from "../tasks/machinery/families/names.js";
import { WARM_UP } from "../tasks/machinery/protocols.js";
import type { Curve, LaneTag } from "./curve.js";
import { drawOfRun, protocolTag } from "./headline.js";

/** A run under a name that is unique among those shown with it, and safe as a file name and in a URL. */
export interface NamedRun extends Run {
  name: string;
  /** Null for the publisher's own. */
  submitter: string | null;
}

export function curveOf(run: NamedRun): Curve {
  const { task, settings, start, author } = run.config;
  const family = drawOfRun(run.config)?.family;
  const used = run.usage.at(-1);
  // A cost that is only a lower bound must not be compared with others.
  const ifWhole = (costUsd: number | null = null) => (used?.costSource === "partial" ? null : costUsd);
  // Some agents report tokens as they go, and a cost only when a turn ends. That is the most that a point had cost.
  const costAfter = (seconds: number) =>
    run.usage.find(
      (report) => report.seconds >= seconds && report.costUsd !== null && report.costSource !== "partial",
    )?.costUsd;
  return {
    run: run.name,
    task: task.name,
    taskVersion: task.version,
    taskDigest: task.digest,
    ...(family && { family }),
    agent: settings.agent,
    model: settings.model,
    effort: settings.effort,
    submitter: run.submitter,
    displayName: null,
    plan: run.config.matrix?.planSha256 ?? null,
    valid: run.valid,
    invalidCause: run.invalid.map(({ cause, detail }) => `${cause}: ${detail}`).join("; ") || null,
    lane: laneOf(run),
    cutShort:
      !run.complete ||
      run.endReason?.startsWith("max-") ||
      (run.endReason === "stopped" && author !== "human"),
    endReason: run.endReason,
    startScore: start.score,
    best: run.best,
    ...(run.bestUndecided !== null && { bestUndecided: run.bestUndecided }),
    total: {
      ...run.duration,
      tokens: used ? totalTokens(used.tokens) : null,
      costUsd: ifWhole(used?.costUsd),
    },
    settings: settingsOf(run),
    points: run.points.map((point) => ({
      ...point,
      costUsd: ifWhole(point.costUsd ?? costAfter(point.seconds)),
    })),
  };
}

function laneOf({ valid, complete, config }: Run): LaneTag[] {
  const { author, settings, task } = config;
  const tags: (LaneTag | false)[] = [
    !valid && "invalid",
    !complete && "unfinished",
    author !== "model" && author,
    settings.start === "plain" && "plain-start",
    task.official && !task.headline && (task.name === WARM_UP ? "warm-up" : "member"),
    !task.official && !drawOfRun(config) && (isInstanceName(task.name) ? "fresh-draw" : "custom-task"),
    protocolTag(config),
  ];
  return tags.filter((tag) => tag !== false);
}

function settingsOf({ config, openings }: Run): Record<string, string> {
  // What the ledger records, such as the sandbox, replaces what was asked for.
  const { agent, model: _model, effort: _effort, agentOptions, ...chosen } = config.settings;
  const recorded = (key: keyof Run["openings"][number]) => [...new Set(openings.map((row) => row[key]))];
  const settings = {
    ...chosen,
    ...Object.fromEntries(
      Object.entries(agentOptions).map(([name, value]) => [
        name === agent ? name : `${agent} ${name}`,
        value,
      ]),
    ),
    [`${agent} version`]: recorded("agentVersion"),
    jbenchVersion: recorded("jbenchVersion"),
    sandbox: recorded("sandbox"),
    cores: recorded("cores"),
    concurrency: recorded("concurrency"),
  };
  return Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, asText(value) || "none"]));
}

function asText(value: unknown): string {
  if (Array.isArray(value)) return value.join(", ");
  return typeof value === "object" && value !== null ? canonicalJson(value) : String(value ?? "");
}
