import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { UsageError } from "../../base/errors.js";
import { MAX_FILE_BYTES } from "../../base/small-file.js";
import { ALL_LANGUAGES, anyOf, EXTENSIONS, type Language } from "../../compilers/languages.js";
import type { Source } from "../../compilers/source.js";
import { HIGHEST_TIER } from "../../tasks/machinery/tiers.js";
import type { Progress } from "../../verifiers/verdict.js";

import { feedbackOf } from "./feedback.js";
import type { Grade, PassingGrade } from "./grade-result.js";
import { Grader, rejectedGrade } from "./grader.js";
import { reward } from "./reward.js";

export type GradeEvent =
  | { stage: "screened"; grade: PassingGrade }
  | ({ stage: "proving" } & Progress)
  | ({ stage: "certifying" } & Progress);

export interface GradeRequest {
  /** Such as "int-print", "int-print@1" or "texture-decode:my-seed", or a task's folder. */
  task: string;
  /** The text of the solution, or the bytes of its file. */
  source: string | Uint8Array;
  /** By default "as", for AssemblyScript. */
  language?: Language;
  /** Only screen: the same score, provisional. */
  quick?: boolean;
  /** The budget of the proof, from 1, the default, to 3. An `undecided` result names the `nextTier` to try. */
  tier?: number;
  /** An abort rejects with the signal's reason. */
  signal?: AbortSignal;
  /**
   * Told how far the certifying of a new draw has come. Then, unless the grade is quick, told the provisional
   * score and how far the proof has come.
   */
  onProgress?: (event: GradeEvent) => void;
}

/** What `jbench grade --json` prints, with the reward and the verdict in words. */
export type GradeResult = Grade & { reward: number; feedback: string };

export interface PoolOptions {
  /** By default, one for each core. */
  threads?: number;
  /** The folder in which modules and proofs are kept, or null for none. By default the user's cache. */
  cache?: string | null;
  /** The URL of a Redis whose workers do the sweeps. */
  redis?: string;
}

/** One set of threads and one loaded compiler, for any number of grades at a time. */
export interface GradingPool {
  /** A bad submission gives a verdict. Only a bad request (UsageError), the machine, or an abort rejects. */
  grade(request: GradeRequest): Promise<GradeResult>;
  /** Ends the threads and the compiler. Grades still under way reject. */
  close(): Promise<void>;
}

function sourceOf({ task, source, language = "as" }: GradeRequest): Source {
  if (typeof task !== "string") throw new UsageError('Give "task" as a name, such as "int-print".');
  if (!Object.hasOwn(EXTENSIONS, language)) {
    throw new UsageError(
      `There is no language ${JSON.stringify(language)}. Use ${anyOf(ALL_LANGUAGES.map((name) => `"${name}"`))}.`,
    );
  }
  if (typeof source !== "string" && !(source instanceof Uint8Array)) {
    throw new UsageError('Give "source" as the text of the solution, or as the bytes of its file.');
  }
  // A copy, so that what is graded is what was there at the call.
  return { name: `solution${EXTENSIONS[language]}`, language, bytes: new Uint8Array(Buffer.from(source)) };
}

export async function createPool({ threads, cache, redis }: PoolOptions = {}): Promise<GradingPool> {
  if (threads !== undefined && !(Number.isInteger(threads) && threads > 0)) {
    throw new UsageError('Give "threads" as a whole number from 1 up.');
  }
  const runner =
    redis === undefined
      ? undefined
      : await (await import("../queue/redis-runner.js")).RedisRunner.open(redis);
  const grader = new Grader({ threads, cache, runner });
  const compileSlot = pLimit(threads ?? availableParallelism());
  const underWay = new Set<AbortController>();
  let isClosed = false;
  const closed = () => new UsageError("The pool is closed. Make another with createPool.");

  async function gradeNow(request: GradeRequest, signal: AbortSignal): Promise<GradeResult> {
    const source = sourceOf(request);
    const { tier = 1 } = request;
    if (!Number.isInteger(tier) || tier < 1 || tier > HIGHEST_TIER)
      throw new UsageError(`Give "tier" as a whole number from 1 to ${HIGHEST_TIER}.`);
    const onCertifying = (progress: Progress) => request.onProgress?.({ stage: "certifying", ...progress });
    const task = await grader.open(request.task, { signal, onCertifying });
    const compile = () => {
      signal.throwIfAborted();
      return grader.compile(source, task.abi.rules);
    };
    const compilation =
      source.bytes.length > MAX_FILE_BYTES
        ? { reason: "The source is over the limit of 1 MiB. Make it smaller." }
        : await compileSlot(compile);
    const grade =
      "reason" in compilation
        ? rejectedGrade(task, compilation.reason)
        : await grader.gradeModule(task, compilation.module, {
            quick: request.quick,
            tier,
            signal,
            source,
            onCertifying,
            onScreened: (screened) => request.onProgress?.({ stage: "screened", grade: screened }),
            onProgress: (progress) => request.onProgress?.({ stage: "proving", ...progress }),
          });
    return { ...grade, reward: reward(grade), feedback: await feedbackOf(task, grade) };
  }

  return {
    async grade(request) {
      if (isClosed) throw closed();
      if (typeof request !== "object" || request === null)
        throw new UsageError("Call grade({ task, source }).");
      const { signal } = request;
      signal?.throwIfAborted();
      const own = new AbortController();
      const abort = () => own.abort(signal?.reason);
      signal?.addEventListener("abort", abort);
      underWay.add(own);
      // The caller need not wait for a compile that cannot be interrupted, or for a turn that has not come.
      const aborted = new Promise<never>((_, reject) =>
        own.signal.addEventListener("abort", () => reject(own.signal.reason)),
      );
      try {
        return await Promise.race([aborted, gradeNow(request, own.signal)]);
      } finally {
        signal?.removeEventListener("abort", abort);
        underWay.delete(own);
      }
    },
    close() {
      isClosed = true;
      for (const own of underWay) own.abort(closed());
      return grader.close();
    },
  };
}
