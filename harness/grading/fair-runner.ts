import type { PartRunner, Problem } from "../../verifiers/parts.js";

/** A part that has run this long is no small proof's, and must give way if its proof has more than its share. */
const PATIENCE_MS = 2000;

interface Job {
  problem: Problem;
  part: object;
  signal: AbortSignal;
  resolve(result: object): void;
  reject(reason: unknown): void;
}

interface Queue {
  waiting: Job[];
  /** The oldest first. */
  running: { startedAt: number; giveWay: AbortController }[];
}

/**
 * Shares threads between proofs. The next part is of the proof that has the fewest running. A proof that is alone
 * gets all `cores`, and in company half. `runner` must have a thread more than that, so that a newcomer never
 * waits for the end of another's part, which may take minutes.
 */
export class FairRunner implements PartRunner {
  readonly capacity: number;
  /** By problem. The one that was served longest ago comes first. */
  readonly #queues = new Map<string, Queue>();

  constructor(
    readonly runner: PartRunner,
    readonly cores: number,
    /** Whether there are other requests, though they may only be compiling. */
    readonly hasCompany: () => boolean,
  ) {
    this.capacity = runner.capacity;
  }

  run(problem: Problem, part: object, signal: AbortSignal): Promise<object> {
    let leave = () => {};
    return new Promise<object>((resolve, reject) => {
      signal.throwIfAborted();
      leave = () => reject(signal.reason);
      signal.addEventListener("abort", leave);
      const queue = this.#queues.get(problem.id) ?? { waiting: [], running: [] };
      this.#queues.set(problem.id, queue);
      queue.waiting.push({ problem, part, signal, resolve, reject });
      this.share();
    }).finally(() => signal.removeEventListener("abort", leave));
  }

  /** Takes back what is over a proof's share, and starts what may start. Call it when company comes or goes. */
  share(): void {
    const most = this.hasCompany() ? Math.ceil(this.cores / 2) : this.cores;
    for (const [id, queue] of this.#queues) {
      queue.waiting = queue.waiting.filter(({ signal }) => !signal.aborted);
      if (queue.waiting.length + queue.running.length === 0) this.#queues.delete(id);
      // The oldest parts always run to their end, so every proof gets on.
      for (const { startedAt, giveWay } of queue.running.slice(most))
        if (performance.now() - startedAt > PATIENCE_MS) giveWay.abort();
    }
    for (;;) {
      const queues = [...this.#queues];
      if (queues.reduce((sum, [, { running }]) => sum + running.length, 0) > this.cores) return;
      const [next] = queues
        .filter(([, { waiting, running }]) => waiting.length > 0 && running.length < most)
        .sort(([, a], [, b]) => a.running.length - b.running.length);
      if (!next) return;
      this.#queues.delete(next[0]);
      this.#queues.set(...next);
      this.#startNext(next[1]);
    }
  }

  async #startNext(queue: Queue): Promise<void> {
    const job = queue.waiting.shift() as Job;
    const turn = { startedAt: performance.now(), giveWay: new AbortController() };
    const abort = () => turn.giveWay.abort();
    job.signal.addEventListener("abort", abort);
    queue.running.push(turn);
    try {
      job.resolve(await this.runner.run(job.problem, job.part, turn.giveWay.signal));
    } catch (error) {
      if (turn.giveWay.signal.aborted) queue.waiting.unshift(job);
      else job.reject(error);
    }
    job.signal.removeEventListener("abort", abort);
    queue.running.splice(queue.running.indexOf(turn), 1);
    this.share();
  }

  close(): Promise<void> {
    // A part that started now would start the threads again.
    for (const { waiting } of this.#queues.values())
      for (const job of waiting.splice(0)) job.reject(new Error("The threads were closed."));
    return this.runner.close();
  }
}
