import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "bullmq";
import { messageOf } from "../../base/errors.js";
import { manifest } from "../../base/package.js";
import { LocalRunner } from "../../verifiers/local-runner.js";
import type { PartRunner } from "../../verifiers/parts.js";

import { VERIFIER_VERSION } from "../../verifiers/verdict.js";
import { maskSecrets, secretsInEnvironment } from "../agent/secrets.js";
import type { Agents } from "../run/crew.js";
import { Board, POST_MS } from "./board.js";
import { Link, PREFIX } from "./link.js";
import type { QueueName, Reply, RunMessage, ShardMessage } from "./messages.js";
import { RunHandler } from "./run-handler.js";
import { ShardHandler } from "./shard-handler.js";

/** After a refusal, so that the job goes to another worker rather than straight back to this one. */
const STAND_BACK_MS = 2000;
/** One shard running and one fetched, so that no thread waits for Redis. */
const SHARDS_PER_THREAD = 2;
const LEAVE_MS = 15_000;

export interface WorkerOptions {
  threads: number;
  /** How many runs at a time, where they are kept, and their agents. */
  runs?: { slots: number; folder: string; agents: Agents };
  /** How long after this worker falls silent its jobs go to others. */
  stallSeconds: number;
  /** By default, `threads` threads of this machine. */
  runner?: PartRunner;
  onNotice?: (text: string) => void;
}

/** Takes shards and runs from a Redis until `signal` is aborted, and then hands back what it has not finished. */
export async function serveQueues(url: string, options: WorkerOptions, signal: AbortSignal): Promise<void> {
  const { threads, runs, onNotice } = options;
  const stallMs = options.stallSeconds * 1000;
  const link = await Link.open(url, { onNotice, patient: true });
  const leaving = AbortSignal.any([signal, link.lost]);
  const identity = { id: randomUUID(), name: `${hostname()}/${process.pid}` };
  const runner = options.runner ?? new LocalRunner({ threads: Math.max(threads, 1) });
  const shards = new ShardHandler(link, runner);
  const conductor = runs && new RunHandler(link, { ...runs, stallMs });
  setMaxListeners(0, leaving);

  const workers: Worker[] = [];
  let lastRefusal = "";
  function take<Message>(
    queue: QueueName,
    concurrency: number,
    handle: (id: string, message: Message) => Promise<Reply<unknown>>,
  ) {
    const reply = async (id: string, message: Message): Promise<Reply<unknown>> => {
      try {
        return await handle(id, message);
      } catch (error) {
        link.note(error);
        if (leaving.aborted) return { again: true };
        const refused = maskSecrets(messageOf(error), secretsInEnvironment());
        if (refused !== lastRefusal) link.notice(`Refusing a job: ${refused}`);
        lastRefusal = refused;
        if (!worker.isPaused()) {
          await worker.pause(true);
          setTimeout(() => leaving.aborted || worker.resume(), STAND_BACK_MS).unref();
        }
        return { refused, worker: identity };
      }
    };
    const worker: Worker = new Worker(queue, (job) => reply(job.id as string, job.data), {
      connection: link.connection,
      prefix: PREFIX,
      concurrency,
      lockDuration: stallMs,
      stalledInterval: stallMs / 2,
      maxStalledCount: Number.MAX_SAFE_INTEGER,
      runRetryDelay: POST_MS,
    });
    workers.push(worker.on("error", link.note));
  }

  const board = new Board(link, "workers");
  let last = { time: performance.now(), inputs: 0 };
  const post = () => {
    const now = { time: performance.now(), inputs: shards.inputsChecked };
    const inputsPerSecond = Math.round(
      (1000 * (now.inputs - last.inputs)) / Math.max(now.time - last.time, 1),
    );
    last = now;
    const versions = { jbenchVersion: manifest.version, verifierVersion: VERIFIER_VERSION };
    const conducting = { runSlots: runs?.slots ?? 0, runs: [...(conductor?.active ?? [])] };
    return board.post({
      ...identity,
      ...versions,
      threads,
      ...conducting,
      shardsDone: shards.shardsDone,
      inputsPerSecond,
    });
  };

  const left = new Promise((resolve) => leaving.addEventListener("abort", resolve));
  try {
    await post();
    if (threads > 0)
      take<ShardMessage>("shards", SHARDS_PER_THREAD * threads, (_id, message) =>
        shards.handle(message, leaving),
      );
    if (conductor)
      take<RunMessage>("runs", runs.slots, (id, message) => conductor.handle(id, message, leaving));
    await Promise.race([Promise.all(workers.map((worker) => worker.waitUntilReady())), left]);
    link.notice(
      `Worker ${identity.name} is ready at ${link.name}: ${threads} thread(s) for proofs, ${runs?.slots ?? 0} run(s) at a time.`,
    );
    while (await sleep(POST_MS, true, { signal: leaving }).catch(() => false)) {
      await Promise.race([post().catch(link.note), left]);
    }
    link.lost.throwIfAborted();
  } catch (error) {
    throw link.explain(error);
  } finally {
    // Without Redis there is nobody to hand anything back to.
    const isUp = link.redis.status === "ready" && !link.lost.aborted;
    const closing = Promise.allSettled([
      board.remove(identity.id),
      ...workers.map((worker) => worker.close(!isUp)),
    ]);
    await Promise.race([closing, sleep(isUp ? LEAVE_MS : POST_MS, null, { ref: false })]);
    await Promise.all([runner.close(), link.close()]);
  }
}
