import type { Progress } from "../../verifiers/verdict.js";
import { totalTokens } from "../agent/usage.js";
import type { Recorder } from "./recorder.js";

/** A run at one moment, for live views. Plain JSON, so that it can cross a queue. */
export interface RunStatus {
  phase: "working" | "waiting" | "proving";
  seconds: number;
  best: number;
  submissions: number;
  pending: number;
  proving?: Progress & { submission: number };
  tokens: number | null;
  costUsd: number | null;
}

export function statusOf({ state, clock }: Recorder, proving: RunStatus["proving"]): RunStatus {
  const { improvements, pending } = state.standing();
  const usage = state.usage.at(-1);
  const agentPhase = state.waiting ? "waiting" : "working";
  return {
    phase: state.ended ? "proving" : agentPhase,
    seconds: (state.ended ?? clock.now()).seconds,
    best: improvements.at(-1)?.screen.score ?? state.config.start.score,
    submissions: state.submissions.length,
    pending: pending.length,
    proving,
    tokens: usage ? totalTokens(usage.tokens) : null,
    costUsd: usage?.costUsd ?? null,
  };
}
