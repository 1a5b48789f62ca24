import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { MachineError, messageOf, UsageError } from "../../base/errors.js";
import { packageFile } from "../../base/package.js";
import type {
  EqualityOutcome,
  EqualityProblem,
  ProofOptions,
  StepOutcome,
  StepProblem,
  TokenSpec,
} from "./problems.js";
import type { Jobs, Reply } from "./worker.js";

/** Decides whether a step is right on every window, and so on every string. */
export function proveStep(
  { abi, module, spec, padding, budget }: StepProblem,
  options?: ProofOptions,
): Promise<StepOutcome> {
  return inWorker("decideStep", { abi, module, spec, padding, budget }, options);
}

/** Decides whether a module gives the same results as a reference, on every input of a domain. */
export function proveEqual(problem: EqualityProblem, options?: ProofOptions): Promise<EqualityOutcome> {
  return inWorker("decideEquality", problem, options);
}

/** The conditions of the induction that a spec breaks, each as a sentence with an example. */
export function checkSpec({ abi, spec, padding }: TokenSpec, options?: ProofOptions): Promise<string[]> {
  return inWorker("brokenConditions", { abi, spec, padding }, options);
}

/** Each proof has a thread of its own, whose end gives all its memory back. */
async function inWorker<Job extends keyof Jobs>(
  job: Job,
  problem: Parameters<Jobs[Job]>[0],
  { signal }: ProofOptions = {},
): Promise<ReturnType<Jobs[Job]>> {
  signal?.throwIfAborted();
  const worker = new Worker(packageFile("dist", "verifiers", "prover", "worker.js"), {
    workerData: { job, problem },
    // The host's own flags, such as --input-type, can keep a worker from starting.
    execArgv: [],
    // Counting fuel exactly recurses once for each merge of paths.
    resourceLimits: { stackSizeMb: 32, maxOldGenerationSizeMb: 1024 },
  });
  let reply: Reply<ReturnType<Jobs[Job]>>;
  try {
    [reply] = await once(worker, "message", { signal });
  } catch (error) {
    signal?.throwIfAborted();
    throw new MachineError(`The prover failed: ${messageOf(error)}`, { cause: error });
  } finally {
    await worker.terminate();
  }
  if ("usageError" in reply) throw new UsageError(reply.usageError);
  return reply.result;
}
