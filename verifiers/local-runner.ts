import { type ThreadOptions, ThreadPool } from "../base/thread-pool.js";
import type { Shard, ShardResult, ShardRunner, SweepProblem } from "./shard.js";

/** Enough queued behind a slow shard that no thread waits for it. */
const SHARDS_PER_THREAD = 8;

/** Runs shards on this machine's threads. */
export class LocalRunner implements ShardRunner {
  readonly capacity: number;
  readonly #pool: ThreadPool<{ problem: SweepProblem; shard: Shard }, ShardResult>;

  constructor(options: ThreadOptions = {}) {
    this.#pool = new ThreadPool("verifiers/run-shard.js", options);
    this.capacity = SHARDS_PER_THREAD * this.#pool.threads;
  }

  run(problem: SweepProblem, shard: Shard, signal: AbortSignal): Promise<ShardResult> {
    return this.#pool.run({ problem, shard }, signal);
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}
