// What the agent is told of a proof that was undecided.
import { formatScore } from "../../base/format.js";
import type { UndecidedResult } from "./rows.js";
import type { RunState, ScoredSubmission } from "./state.js";

export function undecidedNotice({ screen }: ScoredSubmission, { reason, nextTier }: UndecidedResult): string {
  const outlook = nextTier
    ? `A larger budget may decide it. That is tried when the run is over, or now by \`jbench grade --tier ${nextTier}\`.`
    : "No larger budget would decide it.";
  return `News of an earlier submission, which scored ${formatScore(screen.score)}: its proof is undecided, so that score does not count.\n${reason}\n${outlook}`;
}

/** Of the proofs that were undecided since the last prompt, the best one's notice. */
export function noticeForPrompt(state: RunState): string | undefined {
  const [best] = state
    .undecided()
    .filter(({ submission }) => state.undecidedSincePrompt.has(submission.screen.moduleSha256));
  return best && undecidedNotice(best.submission, best.proof);
}

export function withNotice(prompt: string, notice: string | undefined): string {
  return notice ? `${prompt}\n\n${notice}` : prompt;
}
