import { sha256 } from "../../base/hash.js";
import type { PartRunner, Problem } from "../../verifiers/parts.js";
import type { Progress } from "../../verifiers/verdict.js";
import { Board, POST_MS } from "./board.js";
import { Dispatcher } from "./dispatcher.js";
import { Link, type LinkOptions } from "./link.js";
import { KEEP_SECONDS, problemKey, problemText, type ShardMessage, termsFor } from "./messages.js";

const SHARDS_PER_THREAD = 8;
const LEAST_CAPACITY = 32;

/** What this runner knows of one sweep. */
interface Known {
  message: Omit<ShardMessage, "part">;
  provided: Promise<void>;
  first?: { time: number; done: number };
  postedAt: number;
}

/** Runs shards on the workers of a Redis. */
export class RedisRunner implements PartRunner {
  readonly #known = new WeakMap<Problem, Known>();
  readonly #board: Board<"sweeps">;
  readonly #posted = new Set<string>();

  private constructor(readonly dispatcher: Dispatcher<ShardMessage, object>) {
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

  async run(problem: Problem, part: object, signal: AbortSignal): Promise<object> {
    const { message, provided } = this.#knownOf(problem);
    await provided;
    const id = `${problem.id}-${sha256(JSON.stringify(part))}`;
    const provide = () => this.#provide(problem);
    return this.dispatcher.request({ id, group: problem.id, data: { ...message, part }, provide }, signal);
  }

  noteProgress(problem: Problem, { done, total }: Progress): void {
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

  #knownOf(problem: Problem): Known {
    let known = this.#known.get(problem);
    if (!known) {
      const message = { terms: termsFor(problem.task), problemId: problem.id };
      // If this fails, a worker asks for the problem, and the second attempt's error is reported.
      known = { message, provided: this.#provide(problem).catch(() => {}), postedAt: -Infinity };
      this.#known.set(problem, known);
    }
    return known;
  }

  async #provide(problem: Problem): Promise<void> {
    await this.dispatcher.link.redis.set(problemKey(problem.id), problemText(problem), "EX", KEEP_SECONDS);
  }
}
