import { domainOf, type KindName } from "./kinds.js";
import { scoreOf, type Task } from "./task.js";

/** One row of `jbench tasks --json`. */
export interface TaskSummary {
  task: string;
  taskVersion: number;
  taskDigest: string;
  kind: KindName;
  goal: string;
  headline: boolean;
  /** There are 2^domainBits inputs. Null for a string task. */
  domainBits: number | null;
  givenCost: number;
  /** What the cheapest public code costs, where that was measured. */
  bestPublicCost: number | null;
  plainScore: number;
}

export function summaryOf(task: Task): TaskSummary {
  const { definition } = task;
  return {
    task: task.name,
    taskVersion: task.version,
    taskDigest: task.digest,
    kind: definition.kind,
    goal: task.goal,
    headline: task.headline,
    domainBits: domainOf(task).bits,
    givenCost: task.givenCost,
    bestPublicCost: definition.bestPublic?.cost ?? null,
    plainScore: scoreOf(task, task.plainCost),
  };
}
