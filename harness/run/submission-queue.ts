import { messageOf } from "../../base/errors.js";
import { sha256 } from "../../base/hash.js";
import type { Task } from "../../tasks/machinery/task.js";
import type { Progress } from "../../verifiers/verdict.js";
import type { Grade } from "../grading/grade-result.js";
import type { Grader } from "../grading/grader.js";
import { readStoredModule, readStoredSource, storeModule } from "./folder.js";
import { copiesGiven, GIVEN_COPY, givenCopyDetail } from "./given-copy.js";
import type { Recorder } from "./recorder.js";
import type { ProofResult, ScreenResult } from "./rows.js";
import { isScored, type ScoredSubmission, type Submission } from "./state.js";
import { undecidedNotice } from "./undecided.js";

export type RunGrader = Pick<Grader, "compile" | "screen" | "prove" | "close">;

export interface GradingHooks {
  signal: AbortSignal;
  onCounterexample(input: string): void;
  /** Something that the agent should know of a submission. */
  onNotice(submission: number, text: string): void;
  /** The run's own files could not be read or written. */
  onFatal(error: unknown): void;
}

function screenResultOf(grade: Grade, moduleSha256: string): ScreenResult {
  switch (grade.verdict) {
    case "proven":
    case "screened":
      return { verdict: "screened", moduleSha256, score: grade.score, cost: grade.cost };
    case "wrong":
      return { verdict: "wrong", moduleSha256, counterexample: grade.counterexample };
    default:
      return { verdict: grade.verdict, moduleSha256, reason: grade.reason };
  }
}

function proofResultOf(grade: Grade): ProofResult {
  if (grade.verdict === "proven") return { verdict: "proven", inputsChecked: grade.inputsChecked };
  if (grade.verdict === "wrong") return { verdict: "wrong", counterexample: grade.counterexample };
  if (grade.verdict === "undecided")
    return { verdict: "undecided", reason: grade.reason, nextTier: grade.nextTier };
  throw new Error(`a module that passed the screen came back from its proof as ${grade.verdict}`);
}

/**
 * Screens submissions in order, and meanwhile proves those that could lie on the curve, best first. Both
 * find their work in the run's state and their bytes in its folder, so a resume is no special case. Higher
 * tiers wait until the agent has ended: they would take its cores, and hold up the verdicts that it can act on.
 */
export class SubmissionQueue {
  proving?: Progress & { submission: number };
  readonly #recorder: Recorder;
  readonly #task: Task;
  readonly #grader: RunGrader;
  readonly #hooks: GradingHooks;
  readonly #screens = new Map<string, ScreenResult>();
  /** Inputs that only a proof found. */
  readonly #remembered: string[] = [];
  readonly #failed = new Set<Submission>();
  readonly #busy = new Map<string, Promise<void>>();
  #nextToScreen = 0;

  constructor(recorder: Recorder, task: Task, grader: RunGrader, hooks: GradingHooks) {
    this.#recorder = recorder;
    this.#task = task;
    this.#grader = grader;
    this.#hooks = hooks;
    for (const proof of recorder.state.proofs.values()) this.#remember(proof);
    recorder.listen(({ type }) => type === "submitted" && this.wake());
  }

  wake(): void {
    this.#start("screen", () => this.#unscreened(), this.#screen);
    this.#start("proof", () => this.#bestUnproved(), this.#prove);
  }

  /** Settles when there is nothing left to do, having tried once more whatever failed. */
  async settle(): Promise<void> {
    await this.idle();
    this.#failed.clear();
    this.#nextToScreen = 0;
    this.wake();
    await this.idle();
  }

  async idle(): Promise<void> {
    while (this.#busy.size > 0) await Promise.all(this.#busy.values());
  }

  #start<T>(lane: string, next: () => T | undefined, work: (item: T) => Promise<void>): void {
    const item = this.#busy.has(lane) || this.#hooks.signal.aborted ? undefined : next();
    if (!item) return;
    const job = work.call(this, item).catch(this.#hooks.onFatal);
    this.#busy.set(
      lane,
      job.then(() => {
        this.#busy.delete(lane);
        this.wake();
      }),
    );
  }

  #unscreened(): Submission | undefined {
    const { submissions } = this.#recorder.state;
    while (this.#nextToScreen < submissions.length) {
      const submission = submissions[this.#nextToScreen++];
      if (!submission.screen) return submission;
    }
    return undefined;
  }

  #bestUnproved(): ScoredSubmission | undefined {
    const { state } = this.#recorder;
    let best: ScoredSubmission | undefined;
    for (const submission of state.standing().pending) {
      if (!isScored(submission) || this.#failed.has(submission)) continue;
      if (!state.ended && state.proofs.has(submission.screen.moduleSha256)) continue;
      if (!best || submission.screen.score > best.screen.score) best = submission;
    }
    return best;
  }

  async #screen(submission: Submission): Promise<void> {
    const { folder } = this.#recorder;
    const source = readStoredSource(folder, submission);
    const compiled = await this.#attempt(submission, () =>
      this.#grader.compile(source, this.#task.abi.rules),
    );
    if (!compiled) return;
    let result: ScreenResult | undefined;
    if ("reason" in compiled) {
      result = { verdict: "rejected", moduleSha256: null, reason: compiled.reason };
    } else {
      storeModule(folder, compiled.module);
      result = await this.#attempt(submission, () => this.#screenModule(compiled.module));
      if (result?.verdict === "screened") this.#flagCopy(submission, compiled.module);
    }
    if (!result) return;
    const { toolchain } = compiled;
    this.#recorder.record({ type: "screened", submission: submission.submission, toolchain, result });
  }

  /** It comes before the screen's row, so that no kill leaves a score without its flag. */
  #flagCopy({ submission }: Submission, module: Uint8Array): void {
    const { folder, state } = this.#recorder;
    if (state.config.settings.start !== "plain" || !copiesGiven(this.#task, module)) return;
    // A task's plain version may be its given.
    if (copiesGiven(this.#task, readStoredModule(folder, state.config.start.moduleSha256))) return;
    this.#recorder.disclose(GIVEN_COPY, givenCopyDetail(`Submission ${submission}`));
  }

  async #screenModule(module: Uint8Array): Promise<ScreenResult> {
    const hash = sha256(module);
    const options = { remembered: this.#remembered, signal: this.#hooks.signal };
    const result =
      this.#screens.get(hash) ?? screenResultOf(await this.#grader.screen(this.#task, module, options), hash);
    this.#screens.set(hash, result);
    return result;
  }

  async #prove(scored: ScoredSubmission): Promise<void> {
    const { submission } = scored;
    const { moduleSha256 } = scored.screen;
    const { folder, state } = this.#recorder;
    const module = readStoredModule(folder, moduleSha256);
    const source = readStoredSource(folder, scored);
    const tier = state.awaitedTier(moduleSha256);
    const onProgress = (progress: Progress) => {
      this.proving = { ...progress, submission };
    };
    onProgress({ done: 0, total: 1 });
    const result = await this.#attempt(scored, async () =>
      proofResultOf(
        await this.#grader.prove(this.#task, module, {
          signal: this.#hooks.signal,
          onProgress,
          tier,
          source,
        }),
      ),
    );
    this.proving = undefined;
    if (!result) return;
    this.#remember(result);
    if (result.verdict === "undecided" && !state.ended)
      this.#hooks.onNotice(submission, undecidedNotice(scored, result));
    this.#recorder.record({ type: "proved", moduleSha256, tier, result });
  }

  #remember(proof: ProofResult): void {
    if (proof.verdict !== "wrong") return;
    this.#remembered.push(proof.counterexample.input);
    this.#hooks.onCounterexample(proof.counterexample.input);
  }

  /** A failure of the grader is ours: it is never held against the submission, and the agent works on. */
  async #attempt<T>(submission: Submission, work: () => Promise<T>): Promise<T | undefined> {
    const { signal } = this.#hooks;
    try {
      const value = await work();
      return signal.aborted ? undefined : value;
    } catch (error) {
      if (signal.aborted) return undefined;
      this.#failed.add(submission);
      this.#recorder.record({
        type: "grader-failed",
        submission: submission.submission,
        detail: messageOf(error),
      });
      return undefined;
    }
  }
}
