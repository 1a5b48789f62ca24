import { Queue, QueueEvents } from "bullmq";
import { MachineError } from "../../base/errors.js";
import { Board, type WorkerNote } from "./board.js";
import { type Link, PREFIX } from "./link.js";
import type { QueueName, Reply } from "./messages.js";

const RECONCILE_MS = 1500;

export interface Request<Data> {
  /** The same work must have the same id, and do no harm if it is done twice. */
  id: string;
  data: Data;
  /** Requests that a worker would refuse for the same reason. */
  group: string;
  /** Puts into Redis whatever the job refers to. */
  provide(): Promise<void>;
}

interface Pending<Data, Result> extends Request<Data> {
  waiters: Set<{ resolve(result: Result): void; reject(error: unknown): void }>;
  wasMissing: boolean;
}

/**
 * Turns a queue that delivers at least once, and forgets everything when Redis does, into calls that are
 * each answered exactly once. What is pending is known here, not in Redis: a job that has vanished without
 * its reply is sent again, and a reply that nobody awaits is dropped.
 */
export class Dispatcher<Data, Result> {
  /** Those that take from this queue, as last seen. */
  workers: WorkerNote[] = [];
  readonly #queue: Queue;
  readonly #pending = new Map<string, Pending<Data, Result>>();
  readonly #refusers = new Map<string, Set<string>>();
  #saidWaiting = false;
  #closed = false;

  private constructor(
    readonly link: Link,
    readonly name: QueueName,
  ) {
    const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
    this.#queue = link.own(
      new Queue(name, { connection: link.connection, prefix: PREFIX, defaultJobOptions }),
    );
  }

  /** If it fails, it closes the link. */
  static async open<Data, Result>(link: Link, name: QueueName): Promise<Dispatcher<Data, Result>> {
    try {
      return await Dispatcher.#open(link, name);
    } catch (error) {
      await link.close();
      throw link.explain(error);
    }
  }

  static async #open<Data, Result>(link: Link, name: QueueName): Promise<Dispatcher<Data, Result>> {
    const dispatcher = new Dispatcher<Data, Result>(link, name);
    // From before the first job, so that no reply falls between this call and the first read.
    const lastEventId = `${Number((await link.redis.time())[0]) * 1000}-0`;
    const events = link.own(
      new QueueEvents(name, { connection: link.connection, prefix: PREFIX, lastEventId }),
    );
    events.on("completed", ({ jobId, returnvalue }) =>
      dispatcher.#onReply(jobId, returnvalue as unknown as Reply<Result>),
    );
    link.lost.addEventListener("abort", () => {
      for (const id of dispatcher.#pending.keys()) dispatcher.#settle(id, { error: link.lost.reason });
    });
    link.onClose(async () => {
      dispatcher.#closed = true;
      // Removals that were asked for are ahead of this on the connection.
      await dispatcher.#queue.getWaitingCount();
    });
    await dispatcher.#lookForWorkers();
    dispatcher.#reconcileLater();
    return dispatcher;
  }

  /** An abort takes the job off the queue, unless a worker has begun it. */
  async request(request: Request<Data>, signal?: AbortSignal): Promise<Result> {
    signal?.throwIfAborted();
    this.link.lost.throwIfAborted();
    const { id } = request;
    const known = this.#pending.get(id);
    const pending = known ?? { ...request, waiters: new Set(), wasMissing: false };
    this.#pending.set(id, pending);
    if (!known) this.#send(pending, { first: true });

    let withdraw = () => {};
    return new Promise<Result>((resolve, reject) => {
      const waiter = { resolve, reject };
      pending.waiters.add(waiter);
      withdraw = () => {
        pending.waiters.delete(waiter);
        reject(signal?.reason);
        if (pending.waiters.size > 0) return;
        this.#pending.delete(id);
        this.#queue.remove(id).catch(() => {});
      };
      signal?.addEventListener("abort", withdraw);
    }).finally(() => signal?.removeEventListener("abort", withdraw));
  }

  /** A job sent again goes to the front, since everything behind it may be waiting for its result. */
  #send(pending: Pending<Data, Result>, { first = false } = {}): void {
    const { id, data } = pending;
    pending.wasMissing = false;
    const add = async () => {
      if (!first) await pending.provide();
      if (this.#pending.get(id) === pending)
        await this.#queue.add(this.name, data, { jobId: id, lifo: !first });
    };
    add().catch((error) => this.#settle(id, { error: this.link.explain(error) }));
  }

  #settle(id: string, outcome: { result: Result } | { error: unknown }): void {
    for (const waiter of this.#pending.get(id)?.waiters ?? []) {
      if ("result" in outcome) waiter.resolve(outcome.result);
      else waiter.reject(outcome.error);
    }
    this.#pending.delete(id);
  }

  async #onReply(id: string, reply: Reply<Result>): Promise<void> {
    const pending = this.#pending.get(id);
    if (!pending) return;
    if ("result" in reply) return this.#settle(id, reply);
    if ("refused" in reply) {
      const refusers = this.#refusers.get(pending.group) ?? new Set();
      const isNews = !refusers.has(reply.worker.id);
      this.#refusers.set(pending.group, refusers.add(reply.worker.id));
      await this.#lookForWorkers().catch(() => {});
      const text = `Worker ${reply.worker.name} refuses the job: ${reply.refused}`;
      if (this.workers.length > 0 && this.workers.every((worker) => refusers.has(worker.id))) {
        return this.#settle(id, { error: new MachineError(text) });
      }
      if (isNews) this.link.notice(text);
    }
    this.#send(pending);
  }

  async #lookForWorkers(): Promise<void> {
    const all = await new Board(this.link, "workers").list();
    this.workers = all.filter((worker) => (this.name === "shards" ? worker.threads : worker.runSlots) > 0);
  }

  #reconcileLater(): void {
    const again = () => this.#closed || this.#reconcileLater();
    setTimeout(() => this.#reconcile().catch(this.link.note).then(again), RECONCILE_MS).unref();
  }

  async #reconcile(): Promise<void> {
    if (this.#pending.size === 0) return this.#refusers.clear();
    await this.#lookForWorkers();
    if (this.workers.length === 0 && !this.#saidWaiting) {
      this.link.notice(
        `No worker takes ${this.name} at ${this.link.name}. Waiting for one: jbench worker --redis URL`,
      );
    }
    this.#saidWaiting = this.workers.length === 0;

    const check = async (pending: Pending<Data, Result>) => {
      const isMissing = (await this.link.redis.exists(this.#queue.toKey(pending.id))) === 0;
      // Missing once, its reply may just be on the way.
      if (isMissing && pending.wasMissing) this.#send(pending);
      else pending.wasMissing = isMissing;
    };
    await Promise.all([...this.#pending.values()].map(check));
  }
}
