import { Queue } from "bullmq";
import { Board, type SweepNote, type WorkerNote } from "./board.js";
import { Link, PREFIX } from "./link.js";
import type { QueueName } from "./messages.js";

export interface QueueStatus {
  workers: WorkerNote[];
  queues: Record<QueueName, { waiting: number; active: number }>;
  inputsPerSecond: number;
  sweeps: SweepNote[];
}

export async function readQueueStatus(url: string): Promise<QueueStatus> {
  const link = await Link.open(url);
  try {
    const counts = async (name: QueueName) => {
      const queue = link.own(new Queue(name, { connection: link.connection, prefix: PREFIX }));
      return { waiting: await queue.getWaitingCount(), active: await queue.getActiveCount() };
    };
    const workers = await new Board(link, "workers").list();
    return {
      workers,
      queues: { shards: await counts("shards"), runs: await counts("runs") },
      inputsPerSecond: workers.reduce((sum, { inputsPerSecond }) => sum + inputsPerSecond, 0),
      sweeps: await new Board(link, "sweeps").list(),
    };
  } catch (error) {
    throw link.explain(error);
  } finally {
    await link.close();
  }
}
