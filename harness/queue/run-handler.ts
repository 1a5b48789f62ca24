import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MachineError } from "../../base/errors.js";
import { loadTask, type Task } from "../../tasks/machinery/load.js";
import type { TaskLabel } from "../../verifiers/parts.js";

import { secretsOf } from "../agent/secrets.js";
import { localExecutor } from "../matrix/executor.js";
import type { Agents } from "../run/crew.js";
import { isRunFolder } from "../run/folder.js";
import { agentOptionsOf } from "../run/settings.js";
import type { RunStatus } from "../run/status.js";
import { POST_MS } from "./board.js";
import { Lease } from "./lease.js";
import type { Link } from "./link.js";
import { checkTerms, type Reply, type RunMessage, taskKey } from "./messages.js";
import { readManifest, restoreSnapshot, SnapshotWriter } from "./snapshot.js";
import { runKeys, ticketOf } from "./ticket.js";

const STATUS_LIFE_SECONDS = 60;

export interface RunHandlerOptions {
  agents: Agents;
  /** Where this worker keeps the runs that it conducts. */
  folder: string;
  slots: number;
  stallMs: number;
}

/** A worker's side of a run: it conducts the run on its own disk, and mirrors the folder to Redis as it goes. */
export class RunHandler {
  readonly active = new Set<string>();

  constructor(
    readonly link: Link,
    readonly options: RunHandlerOptions,
  ) {}

  async handle(ticket: string, message: RunMessage, leaving: AbortSignal): Promise<Reply<null>> {
    const { redis } = this.link;
    const keys = runKeys(ticket);
    checkTerms(message.terms);
    const lease = new Lease(redis, keys.lease, this.options.stallMs);
    await lease.acquire(leaving);
    try {
      const manifest = await readManifest(redis, keys.files);
      if (manifest?.complete || (await redis.exists(keys.collected))) return { result: null };
      const task = await this.#taskOf(message.terms.task);
      if (!task) return { again: true };

      // This disk's copy is the newer, unless another worker has had the run since.
      const folder = join(this.options.folder, ticket);
      const origin = ticketOf(folder);
      if (manifest && (manifest.origin !== origin || !isRunFolder(folder))) {
        if (!(await restoreSnapshot(redis, keys.files, manifest, folder))) {
          throw new MachineError("Redis has lost part of the run. Set its maxmemory-policy to noeviction.");
        }
      }
      this.active.add(message.matrix.id);
      await this.#conduct({ ...message, task, folder, origin }, keys, lease, leaving);
      return { result: null };
    } catch (error) {
      if (lease.lost.aborted) return { again: true };
      throw error;
    } finally {
      this.active.delete(message.matrix.id);
      lease.release();
    }
  }

  async #conduct(
    { task, settings, matrix, folder, origin }: RunMessage & { task: Task; folder: string; origin: string },
    keys: ReturnType<typeof runKeys>,
    lease: Lease,
    leaving: AbortSignal,
  ): Promise<void> {
    const { redis, notice, connection } = this.link;
    const { agents, slots } = this.options;
    const agent = await agents.createAgent(agentOptionsOf(settings));
    const secrets = () => [...secretsOf(agent), ...(connection.password?.match(/.{8,}/s) ?? [])];
    const writer = new SnapshotWriter(redis, keys.files, folder, origin, secrets);
    let status: RunStatus | undefined;
    const mirror = async (complete: boolean) => {
      await lease.renew();
      if (isRunFolder(folder)) await writer.save(complete);
      if (status) await redis.set(keys.status, JSON.stringify(status), "EX", STATUS_LIFE_SECONDS);
    };

    notice(`${isRunFolder(folder) ? "Resuming" : "Starting"} ${matrix.id} in ${folder}.`);
    const hooks = {
      signal: AbortSignal.any([leaving, lease.lost]),
      onStatus: (latest: RunStatus) => {
        status = latest;
      },
      onNotice: notice,
    };
    const over = new AbortController();
    const mirroring = (async () => {
      // A failure here costs only freshness. If it lasts, the final copy reports it.
      while (await sleep(POST_MS, true, over).catch(() => false)) await mirror(false).catch(() => {});
    })();
    let complete = false;
    try {
      await localExecutor(slots, { agents }).execute({ task, settings, matrix, folder }, hooks);
      complete = true;
    } finally {
      over.abort();
      await mirroring;
      await mirror(complete);
    }
    notice(`Finished ${matrix.id}.`);
  }

  async #taskOf({ id, digest, official }: TaskLabel): Promise<Task | undefined> {
    if (official) return loadTask(id);
    const folder = join(this.options.folder, "tasks", digest);
    if (!existsSync(folder)) {
      const manifest = await readManifest(this.link.redis, taskKey(digest));
      if (!manifest || !(await restoreSnapshot(this.link.redis, taskKey(digest), manifest, folder)))
        return undefined;
    }
    const task = loadTask(folder);
    if (task.digest !== digest)
      throw new MachineError(`${id} has the task digest ${task.digest} here, not ${digest}.`);
    return task;
  }
}
