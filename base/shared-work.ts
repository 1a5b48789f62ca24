export interface Waiter<Progress> {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

interface Job<Result, Progress> {
  result: Promise<Result>;
  waiters: Set<Waiter<Progress>>;
  stop: AbortController;
}

/** Does a job once for all who ask for it while it runs, and aborts it when the last of them has given up. */
export class SharedWork<Result, Progress> {
  readonly #jobs = new Map<string, Job<Result, Progress>>();

  /** `work` is given one waiter, who stands for all. */
  async join(
    key: string,
    { signal, onProgress }: Waiter<Progress>,
    work: (all: Waiter<Progress>) => Promise<Result>,
  ): Promise<Result> {
    signal?.throwIfAborted();
    const running = this.#jobs.get(key);
    const job = running && !running.stop.signal.aborted ? running : this.#start(key, work);
    const waiter = { onProgress };
    job.waiters.add(waiter);
    let leave = () => {};
    try {
      return await new Promise<Result>((resolve, reject) => {
        leave = () => {
          job.waiters.delete(waiter);
          // The last to leave waits for the job to wind down, which may save its progress.
          if (job.waiters.size === 0) job.stop.abort(signal?.reason);
          else reject(signal?.reason);
        };
        signal?.addEventListener("abort", leave);
        job.result.then(resolve, reject);
      });
    } finally {
      signal?.removeEventListener("abort", leave);
    }
  }

  #start(key: string, work: (all: Waiter<Progress>) => Promise<Result>): Job<Result, Progress> {
    const [waiters, stop] = [new Set<Waiter<Progress>>(), new AbortController()];
    const onProgress = (progress: Progress) => {
      for (const waiter of waiters) waiter.onProgress?.(progress);
    };
    const result = work({ signal: stop.signal, onProgress }).finally(() => {
      if (this.#jobs.get(key)?.stop === stop) this.#jobs.delete(key);
    });
    const job = { result, waiters, stop };
    this.#jobs.set(key, job);
    return job;
  }
}
