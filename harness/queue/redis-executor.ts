import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MachineError } from "../../base/errors.js";
import { copyTask, type Task } from "../../tasks/machinery/load.js";
import { labelOf } from "../../tasks/machinery/task.js";
import type { JobHooks, RunExecutor, RunJob } from "../matrix/executor.js";
import { isRunFolder } from "../run/folder.js";
import { readRun } from "../run/read-run.js";
import { POST_MS } from "./board.js";
import { Dispatcher } from "./dispatcher.js";
import { Link, type LinkOptions } from "./link.js";
import { KEEP_SECONDS, type RunMessage, taskKey, termsFor } from "./messages.js";
import { readManifest, restoreSnapshot, SnapshotWriter } from "./snapshot.js";
import { runKeys, ticketFile, ticketOf } from "./ticket.js";

/** Has the runs of a matrix conducted by the workers of a Redis, and brings their folders back. */
export class RedisExecutor implements RunExecutor {
  /** One upload at a time, since a snapshot has one writer. */
  #uploads: Promise<unknown> = Promise.resolve();

  private constructor(
    readonly dispatcher: Dispatcher<RunMessage, null>,
    readonly concurrency: number,
  ) {}

  static async open(url: string, concurrency: number, options?: LinkOptions): Promise<RedisExecutor> {
    return new RedisExecutor(await Dispatcher.open(await Link.open(url, options), "runs"), concurrency);
  }

  /** Agents and keys are on the workers, and one that lacks them refuses the run. */
  async check(): Promise<void> {}

  async execute(job: RunJob, { signal, onStatus }: JobHooks): Promise<void> {
    const { redis } = this.dispatcher.link;
    const { task, settings, matrix, folder } = job;
    const ticket = ticketOf(folder);
    const keys = runKeys(ticket);
    const provide = () => {
      const upload = this.#uploads.then(() => this.#provide(job, keys.files));
      this.#uploads = upload.catch(() => {});
      return upload;
    };
    const request = {
      id: ticket,
      group: ticket,
      data: { terms: termsFor(labelOf(task)), settings, matrix },
      provide,
    };

    let isOver = false;
    const showStatus = (text: string | null) => text && !isOver && onStatus(JSON.parse(text));
    const poll = setInterval(() => redis.get(keys.status).then(showStatus, () => {}), POST_MS);
    try {
      await provide();
      for (;;) {
        const manifest = await readManifest(redis, keys.files);
        if (manifest?.complete && (await restoreSnapshot(redis, keys.files, manifest, folder))) break;
        // A snapshot that has lost a part is of no use. Its worker still has the folder, and sends it again.
        if (manifest?.complete) await redis.del(keys.files);
        await this.dispatcher.request(request, signal);
      }
      const run = readRun(folder);
      if (!run.complete || run.config.matrix?.id !== matrix.id || run.config.task.digest !== task.digest) {
        throw new MachineError(`The folder that came back for ${matrix.id} is not its complete run.`);
      }
      // The mark stays, so that a late second delivery does not start the run afresh.
      await redis.multi().set(keys.collected, 1, "EX", KEEP_SECONDS).del(keys.files, keys.status).exec();
      rmSync(ticketFile(folder));
    } catch (error) {
      throw this.dispatcher.link.explain(error);
    } finally {
      isOver = true;
      clearInterval(poll);
    }
  }

  close(): Promise<void> {
    return this.dispatcher.link.close();
  }

  async #provide({ task, folder }: RunJob, filesKey: string): Promise<void> {
    const { redis } = this.dispatcher.link;
    if (!task.official && !(await readManifest(redis, taskKey(task.digest)))) await this.#provideTask(task);
    // A run that was begun on this machine is resumed by the worker.
    if (isRunFolder(folder) && !(await redis.exists(filesKey))) {
      await new SnapshotWriter(redis, filesKey, folder, "coordinator").save(false);
    }
  }

  async #provideTask(task: Task): Promise<void> {
    // Only the task's own files, whatever else its author keeps in the folder.
    const copy = mkdtempSync(join(tmpdir(), "jbench-task-"));
    try {
      copyTask(task, copy);
      await new SnapshotWriter(this.dispatcher.link.redis, taskKey(task.digest), copy, "coordinator").save(
        true,
      );
    } finally {
      rmSync(copy, { recursive: true, force: true });
    }
  }
}
