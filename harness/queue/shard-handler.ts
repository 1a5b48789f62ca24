import { MachineError } from "../../base/errors.js";
import { RecentlyUsed } from "../../base/recently-used.js";
import type { PartRunner, Problem } from "../../verifiers/parts.js";
import type { Link } from "./link.js";
import { checkTerms, problemKey, problemOfText, type Reply, type ShardMessage } from "./messages.js";

const KEPT_PROBLEMS = 32;

/** A worker's side of a shard. It runs it as a local sweep would. */
export class ShardHandler {
  shardsDone = 0;
  inputsChecked = 0;
  readonly #problems = new RecentlyUsed<Promise<Problem | undefined>>(KEPT_PROBLEMS);

  constructor(
    readonly link: Link,
    readonly runner: PartRunner,
  ) {}

  async handle({ terms, problemId, part }: ShardMessage, leaving: AbortSignal): Promise<Reply<object>> {
    checkTerms(terms);
    let problem: Problem | undefined;
    try {
      problem = await this.#problems.get(problemId, () => this.#fetch(problemId));
    } finally {
      if (!problem) this.#problems.delete(problemId);
    }
    if (!problem) return { again: true };
    const result = await this.runner.run(problem, part, leaving);
    this.shardsDone++;
    if ("checked" in result) this.inputsChecked += Number(result.checked);
    return { result };
  }

  async #fetch(id: string): Promise<Problem | undefined> {
    const text = await this.link.redis.get(problemKey(id));
    if (text === null) return undefined;
    const problem = problemOfText(text);
    if (problem.id === id) return problem;
    throw new MachineError("The job's problem is not the one that its name stands for.");
  }
}
