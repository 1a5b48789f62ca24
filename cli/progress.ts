import { formatDuration } from "../base/format.js";
import type { Progress } from "../verifiers/verdict.js";
import { inert } from "./terminal.js";

const BAR_WIDTH = 30;
const TICK_MS = 100;
/** Elsewhere than in a terminal: the first line, and the time between lines. */
const FIRST_LINE_MS = 2000;
const LINE_INTERVAL_MS = 10_000;
/** What a rate must rest on before it gives an estimate. */
const SOUND = { ms: 3000, steps: 3, share: 0.01 };

interface Stage extends Progress {
  label: string;
  startedAt: number;
  /** The rate is measured from the first step, which leaves out starting up, and what an earlier process did. */
  firstStep?: { time: number; done: number };
  steps: number;
  steppedAt: number;
  hasEstimate?: boolean;
}

/** Progress on standard error: a bar in a terminal, and elsewhere a line now and then, even while nothing moves. */
export class ProgressBar {
  readonly update: (progress: Progress) => void;
  readonly #inTerminal = process.stderr.isTTY === true;
  #stage?: Stage;
  #path?: Progress["path"];
  #timer?: NodeJS.Timeout;
  #nextDraw = 0;

  constructor(label: string) {
    this.update = this.of(label);
  }

  /** The `update` of another stage of the same work. The bar shows the stage that was last heard of. */
  of(label: string): (progress: Progress) => void {
    return ({ done, total, path }) => {
      const now = performance.now();
      const stage = this.#stage;
      if (stage?.label !== label || stage.total !== total || done < stage.done) {
        const isNew = stage?.label !== label || stage.done === 0;
        if (isNew && done > 0 && done < total) console.error(`Continuing from ${percent(done / total)}.`);
        if (!stage) this.#nextDraw = now + (this.#inTerminal ? TICK_MS : FIRST_LINE_MS);
        const startedAt = stage?.label === label ? stage.startedAt : now;
        this.#stage = { label, done, total, startedAt, steps: 0, steppedAt: now };
      } else if (done > stage.done) {
        stage.firstStep ??= { time: now, done };
        Object.assign(stage, { done, steps: stage.steps + 1, steppedAt: now });
      }
      this.#path = path;
      this.#timer ??= setInterval(() => this.#draw(), TICK_MS).unref();
      this.#draw();
    };
  }

  /** Ends the showing, until the next update. */
  clear(): void {
    clearInterval(this.#timer);
    this.#timer = this.#stage = undefined;
    if (this.#inTerminal) process.stderr.write("\r\x1b[K");
  }

  #draw(): void {
    const [stage, now] = [this.#stage, performance.now()];
    if (!stage || stage.done >= stage.total) return;
    // One path can take longer than all the others, so their rate says nothing of the rest.
    const left = this.#path ? undefined : secondsLeft(stage);
    const isFirstEstimate = left !== undefined && !stage.hasEstimate;
    if (now < this.#nextDraw && !isFirstEstimate) return;
    stage.hasEstimate = left !== undefined;
    this.#nextDraw = now + (this.#inTerminal ? TICK_MS : LINE_INTERVAL_MS);

    const share = stage.done / stage.total;
    const elapsed = `${formatDuration((now - stage.startedAt) / 1000)} so far`;
    const time = left === undefined ? elapsed : `${formatDuration(left)} left`;
    const status = (share > 0 ? `${percent(share)}, ${time}` : time) + wordsFor(this.#path);
    const bar = "█".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
    // A line that wraps cannot be drawn over.
    const line = `${stage.label} ${this.#path ? "" : `${bar} `}${status}`.slice(
      0,
      (process.stderr.columns || Infinity) - 1,
    );
    process.stderr.write(this.#inTerminal ? `\r\x1b[K${line}` : `${stage.label}: ${status}\n`);
  }
}

function secondsLeft({ firstStep, steps, steppedAt, done, total }: Stage): number | undefined {
  if (!firstStep) return undefined;
  const [ms, gained] = [steppedAt - firstStep.time, done - firstStep.done];
  const isSound = ms >= SOUND.ms && steps > SOUND.steps && gained >= SOUND.share * total;
  return isSound ? ((ms / 1000) * (total - done)) / gained : undefined;
}

function wordsFor(path: Progress["path"]): string {
  if (!path) return "";
  const budget = path.spent === undefined ? "" : `, ${percent(path.spent)} of its budget`;
  return `; path to ${inert(path.place ?? `byte ${path.end} of the module`)}${budget}`;
}

function percent(share: number): string {
  return `${Math.floor(share * 100)} %`;
}
