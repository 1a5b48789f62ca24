import { availableParallelism } from "node:os";
import { UsageError } from "../../base/errors.js";
import { LocalRunner } from "../../verifiers/local-runner.js";
import { type Catalogue, catalogue, type Draws, drawsOf } from "./catalogue.js";
import { FairRunner } from "./fair-runner.js";
import { Grader } from "./grader.js";
import {
  type GradeResult,
  Operations,
  type ProfileResult,
  type PromptResult,
  type TryResult,
  untilAborted,
} from "./operations.js";
import {
  checked,
  type DrawsRequest,
  type GradeRequest,
  type ProfileRequest,
  type PromptRequest,
  REQUESTS,
  type TryRequest,
} from "./requests.js";

export interface PoolOptions {
  /** By default, one for each core. */
  threads?: number;
  /** The folder in which modules and proofs are kept, or null for none. By default the user's cache. */
  cache?: string | null;
  /** The URL of a Redis whose workers do the sweeps. */
  redis?: string;
}

/**
 * One set of threads and loaded compilers, shared fairly between any number of requests at a time. A bad submission
 * gives a verdict. Only a bad request (UsageError), the machine, or an abort rejects.
 */
export interface GradingPool {
  /** The fixed tasks and the families. */
  tasks(): Promise<Catalogue>;
  /** Names any number of draws. */
  draws(request?: DrawsRequest): Promise<Draws>;
  /** What to show a model. A draw that is new here is made and certified. */
  prompt(request: PromptRequest): Promise<PromptResult>;
  grade(request: GradeRequest): Promise<GradeResult>;
  profile(request: ProfileRequest): Promise<ProfileResult>;
  /** Runs one input. */
  try(request: TryRequest): Promise<TryResult>;
  /** Ends the threads and the compilers. Requests still under way reject. */
  close(): Promise<void>;
}

/** Compiling is about a quarter of the work of a small grade. */
const CORES_A_COMPILER = 4;

export async function createPool({ threads, cache, redis }: PoolOptions = {}): Promise<GradingPool> {
  if (threads !== undefined && !(Number.isInteger(threads) && threads > 0)) {
    throw new UsageError('Give "threads" as a whole number from 1 up.');
  }
  const cores = threads ?? availableParallelism();
  const underWay = new Set<AbortController>();
  const local = new FairRunner(new LocalRunner({ threads: cores + 1 }), cores, () => underWay.size > 1);
  const runner =
    redis === undefined ? local : await (await import("../queue/redis-runner.js")).RedisRunner.open(redis);
  // One more than is needed, since an endless compile holds its compiler for a minute.
  const compilers = Math.ceil(cores / CORES_A_COMPILER) + 1;
  const grader = new Grader({ threads, cache, runner, compilers });
  const operations = new Operations(grader);
  let isClosed = false;
  const closed = () => new UsageError("The pool is closed. Make another with createPool.");

  async function perform<Result>(
    op: keyof typeof REQUESTS,
    request: object,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    if (isClosed) throw closed();
    checked<unknown>(REQUESTS[op], request);
    const { signal } = request as { signal?: AbortSignal };
    signal?.throwIfAborted();
    const own = new AbortController();
    const abort = () => own.abort(signal?.reason);
    signal?.addEventListener("abort", abort);
    underWay.add(own);
    local.share();
    try {
      return await untilAborted(own.signal, work(own.signal));
    } finally {
      signal?.removeEventListener("abort", abort);
      underWay.delete(own);
      local.share();
    }
  }

  return {
    tasks: () => perform("tasks", {}, catalogue),
    draws: (request = {}) => perform("draws", request, () => drawsOf(request)),
    prompt: (request) => perform("prompt", request, (signal) => operations.prompt(request, signal)),
    grade: (request) => perform("grade", request, (signal) => operations.grade(request, signal)),
    profile: (request) => perform("profile", request, (signal) => operations.profile(request, signal)),
    try: (request) => perform("try", request, (signal) => operations.try(request, signal)),
    close() {
      isClosed = true;
      for (const own of underWay) own.abort(closed());
      return grader.close();
    },
  };
}
