import type { Session } from "../agent/agent.js";
import type { Usage } from "../agent/usage.js";
import type { RunConfig } from "./config.js";
import type { StoredSource } from "./folder.js";
import type { EventOf, ProofResult, Row, RunTime, ScreenResult, UndecidedResult } from "./rows.js";

export interface Submission extends StoredSource, RunTime {
  submission: number;
  name: string;
  toolchain?: string;
  screen?: ScreenResult;
  /** Why jbench has failed to screen or prove it so far. */
  failure?: string;
}

export type ScoredSubmission = Submission & { screen: Extract<ScreenResult, { verdict: "screened" }> };

export type TimedUsage = Usage & RunTime;

/** A ledger, folded. `apply` takes constant time, so the harness keeps one up to date as it writes. */
export class RunState {
  readonly config: RunConfig;
  readonly submissions: Submission[] = [];
  /** The last proof of each module, by its hash. */
  readonly proofs = new Map<string, ProofResult & { tier?: number }>();
  /** The modules whose proofs no prompt has had the chance to tell of. */
  readonly undecidedSincePrompt = new Set<string>();
  readonly usage: TimedUsage[] = [];
  readonly openings: EventOf<"opened">[] = [];
  readonly served: EventOf<"served">[] = [];
  readonly invalid: EventOf<"invalid">[] = [];
  readonly disclosed: EventOf<"disclosed">[] = [];
  rows = 0;
  time: RunTime = { seconds: 0, activeSeconds: 0 };
  /** How the agent's last turn ended, unless another has begun since. */
  lastOutcome?: string;
  waits = 0;
  waiting = false;
  conversation?: Session;
  ended?: RunTime & { reason: string };
  completed?: EventOf<"completed">;
  readonly #scoredModules = new Set<string>();

  constructor(config: RunConfig) {
    this.config = config;
  }

  /** Whether a provider's failure, and nothing else, has voided the run. */
  get isResumable(): boolean {
    return this.invalid.length > 0 && this.invalid.every(({ resumable }) => resumable);
  }

  /** Returns what is wrong with the row, if it cannot follow those before it. */
  apply(row: Row): string | undefined {
    const time = { seconds: row.seconds, activeSeconds: row.activeSeconds };
    if (time.seconds < this.time.seconds || time.activeSeconds < this.time.activeSeconds) {
      return "its time is earlier than that of the row before.";
    }
    if (time.activeSeconds > time.seconds) return "its active time exceeds its wall time.";
    this.rows = row.row;
    this.time = time;
    this.completed = undefined;

    switch (row.type) {
      case "opened":
        this.openings.push(row);
        this.waiting = false;
        return;
      case "submitted": {
        const { submission, name, language, sourceSha256 } = row;
        if (submission !== this.submissions.length + 1) return `submission ${submission} is out of order.`;
        this.submissions.push({ submission, name, language, sourceSha256, ...time });
        return;
      }
      case "screened": {
        const submission = this.submissions[row.submission - 1];
        if (!submission || submission.screen) return `submission ${row.submission} does not await a screen.`;
        Object.assign(submission, { screen: row.result, toolchain: row.toolchain, failure: undefined });
        if (row.result.verdict === "screened") this.#scoredModules.add(row.result.moduleSha256);
        return;
      }
      case "proved": {
        const { moduleSha256, tier, result } = row;
        const awaited = this.awaitedTier(moduleSha256);
        if (!this.#scoredModules.has(moduleSha256) || !awaited)
          return `module ${moduleSha256} does not await a proof.`;
        if ((tier ?? 1) !== awaited) return `module ${moduleSha256} awaits a proof at tier ${awaited}.`;
        if (result.verdict === "undecided") {
          if (result.nextTier && result.nextTier <= awaited)
            return "its next tier is no higher than its own.";
          this.undecidedSincePrompt.add(moduleSha256);
        }
        this.proofs.set(moduleSha256, { ...result, ...(tier && { tier }) });
        return;
      }
      case "grader-failed": {
        const submission = this.submissions[row.submission - 1];
        if (!submission) return `there is no submission ${row.submission}.`;
        submission.failure = row.detail;
        return;
      }
      case "turn-started":
        this.lastOutcome = undefined;
        this.undecidedSincePrompt.clear();
        return;
      case "turn-ended":
        this.lastOutcome = row.outcome;
        return;
      case "conversation":
        this.conversation = { id: row.id, usageBefore: row.usageBefore };
        return;
      case "served":
        this.served.push(row);
        return;
      case "usage":
        this.usage.push({ tokens: row.tokens, costUsd: row.costUsd, costSource: row.costSource, ...time });
        return;
      case "wait-started":
        this.waits += 1;
        this.waiting = true;
        return;
      case "wait-ended":
        this.waiting = false;
        return;
      case "invalid":
        this.invalid.push(row);
        return;
      case "reopened":
        if (!this.isResumable) return "no outage had ended the run.";
        this.invalid.length = 0;
        this.ended = undefined;
        return;
      case "disclosed":
        this.disclosed.push(row);
        return;
      case "ended":
        this.ended = { reason: row.reason, ...time };
        return;
      case "completed":
        if (!this.ended || this.standing().pending.length > 0) return "the run is not complete here.";
        this.completed = row;
        return;
      case "skipped":
        return;
      default:
        throw new Error(`unknown row ${JSON.stringify(row satisfies never)}`);
    }
  }

  /** The tier of a module's next proof, unless it is settled. */
  awaitedTier(moduleSha256: string): number | undefined {
    const proof = this.proofs.get(moduleSha256);
    if (!proof) return 1;
    return proof.verdict === "undecided" ? proof.nextTier : undefined;
  }

  /** The submissions whose last proof was undecided, best first. */
  undecided(): { submission: ScoredSubmission; proof: UndecidedResult }[] {
    return this.submissions
      .filter(isScored)
      .flatMap((submission) => {
        const proof = this.proofs.get(submission.screen.moduleSha256);
        return proof?.verdict === "undecided" ? [{ submission, proof }] : [];
      })
      .sort((a, b) => b.submission.screen.score - a.submission.screen.score);
  }

  /**
   * `improvements` are the proven submissions that beat the start and every proven one before them.
   * `pending` are those that might still join them: not screened yet, or as good and awaiting a proof at some tier.
   */
  standing(): { improvements: ScoredSubmission[]; pending: Submission[] } {
    const improvements: ScoredSubmission[] = [];
    const pending: Submission[] = [];
    let best = this.config.start.score;
    for (const submission of this.submissions) {
      if (!submission.screen) pending.push(submission);
      if (!isScored(submission) || submission.screen.score <= best) continue;
      const { moduleSha256 } = submission.screen;
      if (this.awaitedTier(moduleSha256)) pending.push(submission);
      if (this.proofs.get(moduleSha256)?.verdict !== "proven") continue;
      improvements.push(submission);
      best = submission.screen.score;
    }
    return { improvements, pending };
  }
}

export function isScored(submission: Submission): submission is ScoredSubmission {
  return submission.screen?.verdict === "screened";
}
