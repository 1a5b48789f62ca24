import { sha256 } from "../../base/hash.js";
import type { Shard, ShardResult, ShardRunner, SweepProblem } from "../../verifiers/shard.js";
import type { Progress } from "../../verifiers/verdict.js";
import { Board, POST_MS } from "./board.js";
import { Dispatcher } from "./dispatcher.js";
import { Link, type LinkOptions } from "./link.js";
import { KEEP_SECONDS, moduleKey, type ShardMessage, termsFor } from "./messages.js";

const SHARDS_PER_THREAD = 8;
const LEAST_CAPACITY = 32;

/** What this runner knows of one sweep. */
interface Known {
  message: Omit<ShardMessage, "shard">;
  provided: Promise<void>;
  first?: { time: number; done: number };
  postedAt: number;
}

/** Runs shards on the workers of a Redis. */
export class RedisRunner implements ShardRunner {
  readonly #known = new WeakMap<SweepProblem, Known>();
  readonly #board: Board<"sweeps">;
  readonly #posted = new Set<string>();

  private constructor(readonly dispatcher: Dispatcher<ShardMessage, ShardResult>) {
    this.#board = new Board(dispatcher.link, "sweeps");
    dispatcher.link.onClose(() => Promise.all([...this.#posted].map((id) => this.#board.remove(id))));
  }

  static async open(url: string, options?: LinkOptions): Promise<RedisRunner> {
    return new RedisRunner(await Dispatcher.open(await Link.open(url, options), "shards"));
  }

  get threads(): number {
    return this.dispatcher.workers.reduce((sum, { threads }) => sum + threads, 0);
  }

  get capacity(): number {
    return Math.max(LEAST_CAPACITY, SHARDS_PER_THREAD * this.threads);
  }

  async run(problem: SweepProblem, shard: Shard, signal: AbortSignal): Promise<ShardResult> {
    const { message, provided } = this.#knownOf(problem);
    await provided;
    const id = `${problem.id}-${shard.first}-${shard.count}`;
    const provide = () => this.#provide(problem);
    return this.dispatcher.request({ id, group: problem.id, data: { ...message, shard }, provide }, signal);
  }

  noteProgress(problem: SweepProblem, { done, total }: Progress): void {
    const known = this.#knownOf(problem);
    const { id } = problem;
    const now = performance.now();
    known.first ??= { time: now, done };
    if (done === total) {
      this.#posted.delete(id);
      this.#board.remove(id).catch(() => {});
    } else if (now - known.postedAt >= POST_MS) {
      known.postedAt = now;
      const gained = done - known.first.done;
      const secondsLeft = gained > 0 ? (((now - known.first.time) / 1000) * (total - done)) / gained : null;
      this.#posted.add(id);
      this.#board.post({ id, task: problem.task?.id ?? "unnamed", done, total, secondsLeft }).catch(() => {});
    }
  }

  close(): Promise<void> {
    return this.dispatcher.link.close();
  }

  #knownOf(problem: SweepProblem): Known {
    let known = this.#known.get(problem);
    if (!known) {
      const hashes = { subject: sha256(problem.subject), reference: sha256(problem.reference) };
      const message = { terms: termsFor(problem.task), problem: { ...problem, ...hashes } };
      // If this fails, a worker asks for the modules, and the second attempt's error is reported.
      known = { message, provided: this.#provide(problem).catch(() => {}), postedAt: -Infinity };
      this.#known.set(problem, known);
    }
    return known;
  }

  async #provide({ subject, reference }: SweepProblem): Promise<void> {
    const { redis } = this.dispatcher.link;
    await Promise.all(
      [subject, reference].map((bytes) =>
        redis.set(moduleKey(sha256(bytes)), Buffer.from(bytes), "EX", KEEP_SECONDS),
      ),
    );
  }
}
