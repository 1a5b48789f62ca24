import type { RunTime } from "./rows.js";

/**
 * A run's two times. It goes on from where an earlier process stopped, and never reads the calendar. Both
 * are kept in whole milliseconds, so no rounding steps back, and the active time never passes the wall time.
 */
export class RunClock {
  readonly #origin: number;
  #waited: number;
  #waitingSince?: number;
  #stoppedAt?: number;
  /** The active time stands here until what was taken back has passed again. */
  #floor = 0;

  constructor({ seconds, activeSeconds }: RunTime) {
    const elapsed = Math.round(seconds * 1000);
    this.#origin = Math.floor(performance.now()) - elapsed;
    this.#waited = elapsed - Math.round(activeSeconds * 1000);
  }

  now(): RunTime {
    const elapsed = this.#elapsed();
    return {
      seconds: elapsed / 1000,
      activeSeconds: Math.max(this.#floor, this.#active(elapsed)) / 1000,
    };
  }

  startWait(): void {
    this.#waitingSince ??= this.#elapsed();
  }

  endWait(): void {
    if (this.#waitingSince !== undefined) this.#waited += this.#elapsed() - this.#waitingSince;
    this.#waitingSince = undefined;
  }

  /** Makes a wait of the last `seconds`. The active time never falls below `recorded`, which a row already has. */
  takeBack(seconds: number, recorded: number): void {
    this.#floor = Math.round(recorded * 1000);
    this.#waited += Math.round(Math.max(0, seconds) * 1000);
  }

  /** For good. Winding down after an interruption is not the agent's time. */
  stop(): void {
    this.#stoppedAt = this.#elapsed();
  }

  #active(elapsed: number): number {
    return (this.#waitingSince ?? elapsed) - this.#waited;
  }

  #elapsed(): number {
    return this.#stoppedAt ?? Math.floor(performance.now()) - this.#origin;
  }
}
