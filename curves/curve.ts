import type { ProtocolName } from "../tasks/machinery/protocols.js";

/** What a run had used at some moment. Null is unknown, never zero. */
export interface Spent {
  /** Wall time while the run was alive. */
  seconds: number;
  /** The same without waits for rate limits. Runs are compared on this clock. */
  activeSeconds: number;
  tokens: number | null;
  costUsd: number | null;
}

/** A proven submission that beat all before it, at the moment when it was handed in. */
export interface Point extends Spent {
  score: number;
  moduleSha256: string;
  /** Its number among the run's submissions. */
  submission: number;
}

/** What keeps a run out of every headline. */
export type AsideTag =
  | "invalid"
  | "unfinished"
  | "scripted"
  | "human"
  | "plain-start"
  | "warm-up"
  | "member"
  | "fresh-draw"
  | "other-seed"
  | "custom-task";

/** Runs with the same tags form a lane, and lanes never mix. A protocol of draws has one for each seed. */
export type LaneTag = AsideTag | ProtocolName | `${ProtocolName}:${string}`;

/** A run's result, derived from its ledger. `jbench curve --json` prints these, so fields may only be added. */
export interface Curve {
  run: string;
  task: string;
  taskVersion: number;
  taskDigest: string;
  /** Such as "scanner@1". Present if the task is one of a protocol's draws. */
  family?: string;
  agent: string;
  model: string | null;
  effort: string | null;
  /** Null unless some of the runs that are shown together came from others. */
  submitter: string | null;
  displayName: string | null;
  /** The hash of its matrix's plan, if it has one. */
  plan: string | null;
  valid: boolean;
  invalidCause: string | null;
  /** For a run that counts for a headline: empty, or the name of a later protocol than the first. */
  lane: LaneTag[];
  /** Whether a limit or its user stopped it, so that its later scores are unknown. */
  cutShort: boolean;
  endReason: string | null;
  startScore: number;
  best: number;
  /** Present if a score above `best` stayed undecided. It does not count. */
  bestUndecided?: number;
  total: Spent;
  /** Everything besides agent, model and effort that can move a result. */
  settings: Record<string, string>;
  points: Point[];
}

export function isCounted({ lane }: Curve): boolean {
  return !lane.includes("invalid") && !lane.includes("unfinished") && !lane.includes("other-seed");
}

/** The lane that a run counts in, or would if it were valid and finished. */
export function homeLane({ lane }: Curve): string {
  return laneLabel(lane.filter((tag) => tag !== "invalid" && tag !== "unfinished"));
}

// A time limit may stop a run an instant before the time itself.
const CLOCK_SLACK_SECONDS = 1;

export function isKnownAt({ cutShort, total }: Curve, activeSeconds: number): boolean {
  return !cutShort || total.activeSeconds + CLOCK_SLACK_SECONDS >= activeSeconds;
}

/** A run has levelled off if it gained less than this in the last third of its time. */
export const LEVEL_GAIN = 0.01;

/** The best score once `amount` was used. A run keeps its score after its end. */
export function scoreAt(curve: Curve, amount: number, of: keyof Spent = "activeSeconds"): number {
  return curve.points.findLast((point) => (point[of] ?? 0) <= amount)?.score ?? curve.startScore;
}

/** Active seconds until the score was at least `score`, or null if it never was. */
export function timeToReach(curve: Curve, score: number): number | null {
  if (curve.startScore >= score) return 0;
  return curve.points.find((point) => point.score >= score)?.activeSeconds ?? null;
}

export function startOfLastThird(curve: Curve): number {
  return (curve.total.activeSeconds * 2) / 3;
}

export function hasLevelledOff(curve: Curve): boolean {
  return curve.best - scoreAt(curve, startOfLastThird(curve)) < LEVEL_GAIN;
}

export function laneLabel(lane: readonly LaneTag[]): string {
  return lane.join(", ") || "headline";
}
