import { throwIfCancelled } from "../base/thread-pool.js";
import type { PartJob } from "./parts.js";

const METHODS: Record<string, () => Promise<{ default: (job: never) => object }>> = {
  "block diagrams": () => import("./blocks/diagrams.js"),
  slices: () => import("./slices/plan-cases.js"),
  spans: () => import("./blocks/spans.js"),
  step: () => import("./prover/run-step-part.js"),
  sweep: () => import("./run-shard.js"),
};

/** Runs one part of a proof on this thread. It is the entry point of the workers. */
export default async function runPart(job: PartJob): Promise<object> {
  throwIfCancelled(job);
  return (await METHODS[job.problem.method]()).default(job as never);
}
