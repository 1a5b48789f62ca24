/**
 * Runs only while its request has a compiler, a thread or a turn to prove. So a long queue, which is not the
 * submission's fault, never costs it a reward.
 */
export class TimeLimit {
  readonly #ranOut = new AbortController();
  #leftMs: number;

  constructor(readonly seconds: number) {
    this.#leftMs = 1000 * seconds;
  }

  get signal(): AbortSignal {
    return this.#ranOut.signal;
  }

  /** A request's pieces of work follow one another. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    const startedAt = performance.now();
    const timer = setTimeout(() => this.#ranOut.abort(), Math.max(this.#leftMs, 0));
    try {
      return await work();
    } finally {
      clearTimeout(timer);
      this.#leftMs -= performance.now() - startedAt;
    }
  }
}

export interface Stoppable {
  signal?: AbortSignal;
  /** Whoever gives it must abort `signal` when it runs out. */
  limit?: TimeLimit;
}

/** For work whose turn has come. */
export async function timed<T>({ signal, limit }: Stoppable, work: () => Promise<T>): Promise<T> {
  signal?.throwIfAborted();
  return limit ? limit.during(work) : work();
}
