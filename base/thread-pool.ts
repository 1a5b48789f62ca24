import { availableParallelism } from "node:os";
import { pathToFileURL } from "node:url";
import type { Piscina } from "piscina";
import { MachineError, UsageError } from "./errors.js";
import { packageFile } from "./package.js";
import type { ThreadReply } from "./thread-main.js";

export interface ThreadOptions {
  /** By default, one for each core. */
  threads?: number;
  /** Yield the processor to all other work, where the system allows that for a thread. */
  background?: boolean;
  /** For jobs that never look whether they were cancelled. */
  abortEndsThread?: boolean;
}

/** A job as its worker gets it. */
export type Cancellable<Job> = Job & { cancelled?: Int32Array };

const LOWEST_PRIORITY = 19;

/** For a worker to call now and then. A thread that stops by itself keeps its optimised code for the next job. */
export function throwIfCancelled({ cancelled }: Cancellable<object>): void {
  if (cancelled && Atomics.load(cancelled, 0)) throw new Error("The job was cancelled.");
}

function resultOf<Result>(reply: ThreadReply<Result>): Result {
  if ("usageError" in reply) throw new UsageError(reply.usageError);
  if ("machineError" in reply) throw new MachineError(reply.machineError);
  return reply.result;
}

/** Worker threads that run the default export of one built file. They start with the first job. */
export class ThreadPool<Job, Result> {
  readonly threads: number;
  readonly #url: string;
  readonly #background: boolean;
  readonly #abortEndsThread: boolean;
  #pool?: Promise<Piscina>;

  /** `file` is a path inside dist/. */
  constructor(
    file: string,
    { threads = availableParallelism(), background = false, abortEndsThread = false }: ThreadOptions = {},
  ) {
    this.#url = pathToFileURL(packageFile("dist", file)).href;
    this.threads = threads;
    this.#background = background;
    this.#abortEndsThread = abortEndsThread;
  }

  /** An abort rejects at once, and tells the worker through `throwIfCancelled`. */
  async run(job: Job, signal?: AbortSignal): Promise<Result> {
    this.#pool ??= this.#start();
    const pool = await this.#pool;
    signal?.throwIfAborted();
    const cancelled = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    return new Promise((resolve, reject) => {
      const cancel = () => {
        Atomics.store(cancelled, 0, 1);
        reject(signal?.reason);
      };
      signal?.addEventListener("abort", cancel);
      pool
        .run(
          { url: this.#url, job: { ...job, cancelled } },
          this.#abortEndsThread && signal ? { signal } : {},
        )
        .then(resultOf<Result>)
        .then(resolve, reject)
        .finally(() => signal?.removeEventListener("abort", cancel));
    });
  }

  async close(): Promise<void> {
    const pool = this.#pool;
    this.#pool = undefined;
    await (await pool)?.destroy();
  }

  async #start(): Promise<Piscina> {
    const { Piscina } = await import("piscina");
    const pool = new Piscina({
      filename: packageFile("dist", "base", "thread-main.js"),
      minThreads: 0,
      maxThreads: this.threads,
      idleTimeout: 30_000,
      recordTiming: false,
      stricterFIFO: true,
      niceIncrement: this.#background && process.platform === "linux" ? LOWEST_PRIORITY : 0,
    });
    // An error that concerns a job rejects that job. The rest, such as a result that crosses `close`, harm nobody.
    return pool.on("error", () => {});
  }
}
