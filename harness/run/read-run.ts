import type { Counterexample } from "../../verifiers/verdict.js";
import { totalTokens } from "../agent/usage.js";
import type { Grade } from "../grading/grade-result.js";
import type { RunConfig } from "./config.js";
import { type Disclosure, disclosuresOf } from "./disclosures.js";
import { runPath, type StoredSource } from "./folder.js";
import { type Ledger, readLedger } from "./ledger.js";
import type { EventOf, FileHash, RunTime } from "./rows.js";
import { RunState, type Submission, type TimedUsage } from "./state.js";
import { DamageError } from "./stored-json.js";

export interface GradedSubmission extends StoredSource, RunTime {
  submission: number;
  name: string;
  /** `screened` stays on one that could not improve the curve, and so was never proved. */
  verdict: Grade["verdict"] | "ungraded";
  toolchain: string | null;
  moduleSha256: string | null;
  /** Null unless proven or screened. */
  score: number | null;
  cost: number | null;
  inputsChecked?: number | null;
  counterexample?: Counterexample;
  reason?: string;
  /** Of its last proof, if the ledger says. */
  tier?: number;
  /** What it would score, if its proof is undecided. */
  undecidedScore?: number;
}

export interface Point extends RunTime {
  submission: number;
  score: number;
  cost: number;
  moduleSha256: string;
  /** From the first report of usage after the submission, since agents report late. Null if unknown. */
  tokens: number | null;
  costUsd: number | null;
}

export interface Run {
  folder: string;
  config: RunConfig;
  /** The hash of the last row, which pins the whole run. */
  head: string;
  complete: boolean;
  valid: boolean;
  invalid: { cause: string; detail: string }[];
  /** An outage alone has voided it, so `resume` takes it up again, complete or not. */
  resumable: boolean;
  disclosures: Disclosure[];
  /** The last point's score, or the start's. */
  best: number;
  /** The highest score that is undecided, if that is above `best`. It does not count. */
  bestUndecided: number | null;
  points: Point[];
  submissions: GradedSubmission[];
  /** How many submissions might still join the curve. */
  pending: number;
  /** Running totals. */
  usage: TimedUsage[];
  /** Until the agent ended, or so far. */
  duration: RunTime;
  endReason: string | null;
  openings: EventOf<"opened">[];
  served: { model: string | null; effort: string | null }[];
  /** The seals of the agent's output and of its messages. `readTranscript` reads them. */
  transcript: FileHash | null;
  messages: FileHash | null;
}

export function gradeOf(
  state: RunState,
  { screen, toolchain, failure, ...rest }: Submission,
): GradedSubmission {
  const unscored = { ...rest, toolchain: toolchain ?? null, moduleSha256: null, score: null, cost: null };
  if (!screen) return { ...unscored, verdict: "ungraded", reason: failure };
  const proof = screen.verdict === "screened" ? state.proofs.get(screen.moduleSha256) : undefined;
  if (screen.verdict === "screened" && proof?.verdict === "undecided")
    return { ...unscored, moduleSha256: screen.moduleSha256, ...proof, undecidedScore: screen.score };
  return proof && proof.verdict !== "proven"
    ? { ...unscored, moduleSha256: screen.moduleSha256, ...proof }
    : { ...unscored, ...screen, ...proof };
}

export function summarize(folder: string, state: RunState, head: string): Run {
  const { config, usage } = state;
  const { improvements, pending } = state.standing();
  const points = improvements.map(({ submission, seconds, activeSeconds, screen }): Point => {
    const used = usage.find((report) => report.seconds >= seconds) ?? usage.at(-1);
    const { score, cost, moduleSha256 } = screen;
    const tokens = used ? totalTokens(used.tokens) : null;
    const costUsd = used && used.costSource !== "partial" ? used.costUsd : null;
    return { submission, seconds, activeSeconds, score, cost, moduleSha256, tokens, costUsd };
  });
  const invalid = [
    ...state.invalid.map(({ cause, detail }) => ({ cause, detail })),
    ...pending.flatMap(({ submission, failure }) =>
      failure
        ? [{ cause: "harness", detail: `Submission ${submission} could not be graded: ${failure}` }]
        : [],
    ),
  ];
  const { seconds, activeSeconds } = state.ended ?? state.time;
  const best = points.at(-1)?.score ?? config.start.score;
  const undecided = state.undecided()[0]?.submission.screen.score ?? best;
  return {
    folder,
    config,
    head,
    complete: state.completed !== undefined,
    valid: invalid.length === 0,
    invalid,
    resumable: state.isResumable,
    disclosures: disclosuresOf(state),
    best,
    bestUndecided: undecided > best ? undecided : null,
    points,
    submissions: state.submissions.map((submission) => gradeOf(state, submission)),
    pending: pending.length,
    usage,
    duration: { seconds, activeSeconds },
    endReason: state.ended?.reason ?? null,
    openings: state.openings,
    served: state.served.map(({ model, effort }) => ({ model, effort })),
    transcript: state.completed?.transcript ?? null,
    messages: state.completed?.messages ?? null,
  };
}

export function foldLedger(folder: string, { config, rows }: Ledger): RunState {
  const state = new RunState(config);
  for (const row of rows) {
    const problem = state.apply(row);
    if (problem) throw new DamageError(`${runPath(folder, "ledger")} line ${row.row}`, problem);
  }
  return state;
}

/** Reads a run, finished or not, from its three files. Throws a `DamageError` if they were altered. */
export function readRun(folder: string): Run {
  const ledger = readLedger(folder);
  const run = summarize(folder, foldLedger(folder, ledger), ledger.chain.head);
  return { ...run, complete: run.complete && ledger.sealed && ledger.torn.length === 0 };
}
