import type { Recorder } from "./recorder.js";

export type BudgetName = "max-time" | "max-cost" | "max-idle";

/** The optional limits of a run. Waiting out a rate limit counts against none of them. */
export class Budget {
  readonly #recorder: Recorder;
  #lastActivity: number;
  /** While a failed call is tried again, its time may yet be taken back, so no limit on time ends the run. */
  isHeld = false;

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
    this.#lastActivity = recorder.clock.now().activeSeconds;
    recorder.listen(({ type }) => {
      if (type !== "submitted") return;
      this.noteActivity();
      this.isHeld = false;
    });
  }

  noteActivity(): void {
    this.#lastActivity = this.#recorder.clock.now().activeSeconds;
  }

  get dollarsLeft(): number | undefined {
    const { config, usage } = this.#recorder.state;
    const { maxCostUsd } = config.settings;
    return maxCostUsd === null ? undefined : maxCostUsd - (usage.at(-1)?.costUsd ?? 0);
  }

  /** Whether there is a limit on cost, and no cost to hold against it. */
  get isBlind(): boolean {
    return this.dollarsLeft !== undefined && (this.#recorder.state.usage.at(-1)?.costUsd ?? null) === null;
  }

  reached(): BudgetName | undefined {
    const { maxSeconds, maxIdleSeconds } = this.#recorder.state.config.settings;
    const { activeSeconds } = this.#recorder.clock.now();
    if (!this.isHeld && activeSeconds >= (maxSeconds ?? Infinity)) return "max-time";
    if ((this.dollarsLeft ?? Infinity) <= 0) return "max-cost";
    if (!this.isHeld && activeSeconds - this.#lastActivity >= (maxIdleSeconds ?? Infinity)) return "max-idle";
    return undefined;
  }
}
