import { type ThreadOptions, ThreadPool } from "../base/thread-pool.js";
import type { PartRunner, Problem } from "./parts.js";

/** Enough queued behind a slow part that no thread waits for it. */
const PARTS_PER_THREAD = 8;

/** Runs parts on this machine's threads. */
export class LocalRunner implements PartRunner {
  readonly capacity: number;
  readonly #pool: ThreadPool<{ problem: Problem; part: object; gauge?: Float32Array }, object>;

  constructor(options: ThreadOptions = {}) {
    this.#pool = new ThreadPool("verifiers/run-part.js", options);
    this.capacity = PARTS_PER_THREAD * this.#pool.threads;
  }

  run(problem: Problem, part: object, signal: AbortSignal, gauge?: Float32Array): Promise<object> {
    return this.#pool.run({ problem, part, gauge }, signal);
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}
