import { formatCount, formatDuration } from "../../base/format.js";
import { RULES } from "../agent/setbacks.js";
import type { RunState } from "./state.js";

export interface Disclosure {
  kind: string;
  detail: string;
}

/** An agent that stops by itself sooner than this has hardly tried. */
const EARLY_EXIT_SECONDS = 300;

function times(count: number): string {
  return count === 1 ? "once" : `${count} times`;
}

function distinct(values: readonly number[]): string {
  return [...new Set(values)].join(", then ");
}

/** What a reader should know about a run, none of which voids it. */
export function disclosuresOf(state: RunState): Disclosure[] {
  const { openings, ended, time, waits } = state;
  const { settings, author } = state.config;
  const { maxSeconds, maxCostUsd, maxIdleSeconds } = settings;
  const { allowHosts, mounts, maxTokens, maxTurns } = settings.agentOptions;
  const waited = formatDuration(time.seconds - time.activeSeconds);
  const hadSetback = state.disclosed.some(({ kind }) => Object.hasOwn(RULES, kind));
  const waitedFor = hadSetback ? "a failed call or a rate limit" : "a rate limit or overload";
  const stoppedEarly =
    author === "model" && ended?.reason === "finished" && ended.activeSeconds < EARLY_EXIT_SECONDS;

  const candidates: [kind: string, detail: string | false | null | undefined][] = [
    ["scripted", author === "scripted" && "A script made this run. It is no model's result."],
    ["plain-start", settings.start === "plain" && "It began from the plain version, not from the given."],
    ["resumed", openings.length > 1 && `It was resumed ${times(openings.length - 1)}.`],
    [
      "early-exit",
      stoppedEarly && `The agent stopped by itself after ${formatDuration(ended.activeSeconds)}.`,
    ],
    ["budget", maxSeconds !== null && `Time was limited to ${formatDuration(maxSeconds)}.`],
    ["budget", maxCostUsd !== null && `Cost was limited to $${maxCostUsd}.`],
    ["budget", maxIdleSeconds !== null && `Idle time was limited to ${formatDuration(maxIdleSeconds)}.`],
    ["budget", maxTokens !== undefined && `Tokens were limited to ${formatCount(maxTokens)}.`],
    ["budget", maxTurns !== undefined && `The model's turns were limited to ${formatCount(maxTurns)}.`],
    ["budget-reached", ended?.reason.startsWith("max-") && `--${ended.reason} ended the run.`],
    ["waits", waits > 0 && `It waited out ${waitedFor} ${times(waits)}, for ${waited}.`],
    [
      "no-sandbox",
      openings.some(({ sandbox }) => sandbox === null) &&
        "It ran without a sandbox, so with the whole network in reach.",
    ],
    ["open-network", settings.network === "open" && "The agent could reach the whole network."],
    ["allowed-hosts", allowHosts?.length ? `The agent could also reach ${allowHosts.join(", ")}.` : null],
    ["mounts", mounts?.length ? `The agent could also read ${mounts.join(", ")}.` : null],
    ["base-url", settings.baseUrl && `The model's endpoint was ${settings.baseUrl}.`],
    ["env", settings.env.length > 0 && `The agent was also given ${settings.env.join(", ")}.`],
    ["cores", openings.length > 0 && `Cores: ${distinct(openings.map(({ cores }) => cores))}.`],
    [
      "concurrency",
      openings.some(({ concurrency }) => concurrency > 1) &&
        `Runs at a time on the machine: up to ${distinct(openings.map(({ concurrency }) => concurrency))}.`,
    ],
  ];
  return [
    ...candidates.flatMap(([kind, detail]) => (detail ? [{ kind, detail }] : [])),
    ...state.disclosed.map(({ kind, detail }) => ({ kind, detail })),
  ];
}
