import { formatDuration } from "../base/format.js";
import type { Progress } from "../verifiers/verdict.js";

const BAR_WIDTH = 30;
const TERMINAL_INTERVAL_MS = 100;
const PLAIN_INTERVAL_MS = 10_000;

/** Progress with the time left, on standard error: a bar in a terminal, occasional plain lines elsewhere. */
export class ProgressBar {
  readonly #label: string;
  readonly #inTerminal = process.stderr.isTTY === true;
  #first?: { time: number; done: number };
  #nextDraw = 0;

  constructor(label: string) {
    this.#label = label;
  }

  readonly update = ({ done, total }: Progress): void => {
    const now = performance.now();
    if (!this.#first) {
      // Work that an earlier process did is left out of the rate.
      this.#first = { time: now, done };
      this.#nextDraw = now + (this.#inTerminal ? TERMINAL_INTERVAL_MS : 2000);
      if (done > 0 && done < total) console.error(`Continuing from ${percent(done / total)}.`);
    }
    if (now < this.#nextDraw || done === this.#first.done) return;
    this.#nextDraw = now + (this.#inTerminal ? TERMINAL_INTERVAL_MS : PLAIN_INTERVAL_MS);

    const secondsLeft = (((now - this.#first.time) / 1000) * (total - done)) / (done - this.#first.done);
    const status = `${percent(done / total)}, ${formatDuration(secondsLeft)} left`;
    const bar = "█".repeat(Math.round((done / total) * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
    process.stderr.write(
      this.#inTerminal ? `\r\x1b[K${this.#label} ${bar} ${status}` : `${this.#label}: ${status}\n`,
    );
  };

  clear(): void {
    if (this.#inTerminal) process.stderr.write("\r\x1b[K");
  }
}

function percent(share: number): string {
  return `${Math.floor(share * 100)} %`;
}
