import { MachineError, messageOf, UsageError } from "../../base/errors.js";
import { ThreadPool } from "../../base/thread-pool.js";
import { admitted } from "../../wasm/admit.js";
import { type ProofContext, runParts, withId } from "../parts.js";
import { followedBy } from "../strings/batch.js";
import { withPathProgress } from "./path-progress.js";
import type {
  EqualityOutcome,
  EqualityProblem,
  ProofOptions,
  StepOutcome,
  StepProblem,
  TokenSpec,
} from "./problems.js";
import { budgetOf } from "./problems.js";
import type { PartResult, SharedProblem } from "./run-step-part.js";
import { joinOutcomes, partsOf, type StepPart } from "./step-parts.js";
import type { Jobs } from "./worker.js";

/** Decides whether a step is right on every window, and so on every string. */
export async function proveStep(problem: StepProblem, context: ProofContext): Promise<StepOutcome> {
  return joinOutcomes(await proveParts(problem, context, (verdict) => verdict !== "proven"));
}

/** The outcome of each part of a step's proof, in the order of `partsOf`, up to the first that `isFinal`. */
export async function proveParts(
  { abi, module, spec, padding, task, budget }: StepProblem,
  context: ProofContext,
  isFinal: (verdict: StepOutcome["verdict"]) => boolean,
): Promise<StepOutcome[]> {
  const problem: SharedProblem = withId({
    method: "step",
    task,
    rules: abi.rules,
    module,
    spec,
    padding,
    budget: budget ?? budgetOf(context.tier),
  });
  const program = admitted(module, abi);
  const parts = partsOf(program);
  const isLast = (result: PartResult) => "usageError" in result || isFinal(result.verdict);
  const results = await withPathProgress(program, parts, context, (watched) =>
    runParts<StepPart, PartResult>(problem, parts, watched, isLast),
  );
  return results.map((result) => {
    if ("usageError" in result) throw new UsageError(result.usageError);
    if (result.verdict !== "refuted") return result;
    const { input, after = "", ...rest } = result;
    return { ...rest, input: followedBy(Buffer.from(input, "hex"), Buffer.from(after, "hex")) };
  });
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
  const pool = new ThreadPool<object, ReturnType<Jobs[Job]>>("verifiers/prover/worker.js", { threads: 1 });
  try {
    return await pool.run({ job, problem }, signal);
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof UsageError || error instanceof MachineError) throw error;
    throw new MachineError(`The prover failed: ${messageOf(error)}`, { cause: error });
  } finally {
    await pool.close();
  }
}
