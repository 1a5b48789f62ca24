import { MachineError } from "../../base/errors.js";
import { sha256 } from "../../base/hash.js";
import type { ShardResult, ShardRunner } from "../../verifiers/shard.js";
import { sweepProblem } from "../../verifiers/sweep.js";
import type { Link } from "./link.js";
import { checkTerms, moduleKey, type Reply, type ShardMessage } from "./messages.js";

const KEPT_PROBLEMS = 32;

/** A worker's side of a shard. It runs it as a local sweep would. */
export class ShardHandler {
  shardsDone = 0;
  inputsChecked = 0;
  readonly #problems = new Map<string, ReturnType<typeof sweepProblem>>();

  constructor(
    readonly link: Link,
    readonly runner: ShardRunner,
  ) {}

  async handle(
    { terms, problem: named, shard }: ShardMessage,
    leaving: AbortSignal,
  ): Promise<Reply<ShardResult>> {
    checkTerms(terms);
    let problem = this.#problems.get(named.id);
    if (!problem) {
      const [subject, reference] = await Promise.all(
        [named.subject, named.reference].map((hash) => this.#module(hash)),
      );
      if (!subject || !reference) return { again: true };
      const { id, ...parts } = named;
      problem = sweepProblem({ ...parts, subject, reference });
      if (problem.id !== id)
        throw new MachineError("The job's problem is not the one that its name stands for.");
      this.#problems.set(id, problem);
      if (this.#problems.size > KEPT_PROBLEMS)
        this.#problems.delete(this.#problems.keys().next().value as string);
    }
    const result = await this.runner.run(problem, shard, leaving);
    this.shardsDone++;
    if ("checked" in result) this.inputsChecked += result.checked;
    return { result };
  }

  async #module(hash: string): Promise<Uint8Array | undefined> {
    const bytes = await this.link.redis.getBuffer(moduleKey(hash));
    // A copy, since a Buffer may be a view of a much larger one, which would be sent to each thread.
    return bytes && sha256(bytes) === hash ? new Uint8Array(bytes) : undefined;
  }
}
