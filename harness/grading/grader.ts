import { availableParallelism } from "node:os";
import pLimit, { type LimitFunction } from "p-limit";
import { Cache, defaultCacheFolder } from "../../base/cache.js";
import { sha256 } from "../../base/hash.js";
import { ThreadPool } from "../../base/thread-pool.js";
import { type Compilation, Compiler } from "../../compilers/compiler.js";
import type { Source } from "../../compilers/source.js";
import type { Rules } from "../../rules/rules.js";
import { standIn } from "../../tasks/machinery/certificate.js";
import {
  type CertifyOptions,
  Instances,
  type OpenOptions,
} from "../../tasks/machinery/families/instances.js";
import { parseInstanceName } from "../../tasks/machinery/families/names.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { scoreOf, type Task } from "../../tasks/machinery/task.js";
import type { Attempt } from "../../tasks/machinery/task-verifier.js";
import { nextTierOf } from "../../tasks/machinery/tiers.js";
import { LocalRunner } from "../../verifiers/local-runner.js";
import type { PartRunner, ProofContext } from "../../verifiers/parts.js";

import { type Progress, type Proof, VERIFIER_VERSION } from "../../verifiers/verdict.js";
import { admitted } from "../../wasm/admit.js";
import type { Program } from "../../wasm/program.js";
import { CompilerPool } from "./compiler-pool.js";
import type { Grade, PassingGrade, UnscoredGrade } from "./grade-result.js";
import runJob, { type Job, type JobName, type JobOf, type OutcomeOf } from "./jobs.js";
import { placesIn, withPlaces } from "./places.js";
import { sharedVerifier } from "./screen-job.js";
import { type Stoppable, timed } from "./time-limit.js";

export interface GraderOptions {
  /** By default, one for each core. */
  threads?: number;
  /** The cache's folder, or null for none. */
  cache?: string | null;
  /** Prove at the lowest priority. */
  background?: boolean;
  /** Screen on this thread, which starts sooner but blocks it. For a command that grades one file. */
  blocking?: boolean;
  /** Use the compiler that stays loaded between the user's commands. Never for recording or auditing a run. */
  warm?: boolean;
  /** Where sweeps run, in place of this machine's threads. The grader closes it. */
  runner?: PartRunner;
  /** How many compilers may be loaded, so that an endless compile holds up no other. By default one. */
  compilers?: number;
}

export interface ScreenOptions extends Stoppable {
  /** Earlier counterexamples, which are tried first. */
  remembered?: readonly string[];
}

export interface ProveOptions extends ScreenOptions, CertifyOptions {
  /** Told the provisional score before the proof begins. */
  onScreened?: (grade: PassingGrade) => void;
  onProgress?: (progress: Progress) => void;
  /** How large a budget the proof gets, if it has one: from 1, the default, up to `HIGHEST_TIER`. */
  tier?: number;
  /** Go on to higher tiers, for as long as one could decide the proof. */
  escalate?: boolean;
  /** What the module was compiled from, so that an `undecided` verdict can name a line. */
  source?: Source;
}

/** One proof keeps every thread busy. A few at a time let a short one pass a long one; more only delay them all. */
const PROOFS_AT_A_TIME = 4;
const NO_SCORE = { score: null, cost: null } as const;

function heading(task: Task) {
  return { schema: 1, task: task.name, taskVersion: task.version, taskDigest: task.digest } as const;
}

function failed<Verdict, Hash>(task: Task, verdict: Verdict, moduleSha256: Hash) {
  return {
    ...heading(task),
    verdict,
    ...NO_SCORE,
    givenCost: task.givenCost,
    inputsChecked: null,
    moduleSha256,
  };
}

/** The grade of a file that gave no module. */
export function rejectedGrade(task: Task, reason: string): UnscoredGrade {
  return { ...failed(task, "rejected" as const, null), reason };
}

/** Compiles, screens and proves submissions, any number at a time, with one set of compilers and threads. */
export class Grader {
  readonly compiler: Compiler;
  /** The cache's folder. */
  readonly cache: string | null;
  readonly instances: Instances = new Instances(this);
  readonly #runner: PartRunner;
  readonly #proofSlot = pLimit(PROOFS_AT_A_TIME);
  /** Apart from the sweep's threads, so that a score never waits for a proof. */
  readonly #screeners?: ThreadPool<Job, unknown>;
  /** A job waits here, where its time limit does not run, and not in the threads' queue. */
  readonly #screenSlot: LimitFunction;

  constructor({
    threads,
    cache = defaultCacheFolder(),
    background,
    blocking,
    warm,
    runner,
    compilers,
  }: GraderOptions = {}) {
    this.compiler = compilers ? new CompilerPool(compilers, cache) : new Compiler({ cache, warm });
    this.cache = cache;
    this.#runner = runner ?? new LocalRunner({ threads, background });
    // At least two, so that a dear screen never holds up all others.
    const screeners = Math.max(threads ?? availableParallelism(), 2);
    this.#screenSlot = pLimit(screeners);
    if (!blocking)
      this.#screeners = new ThreadPool("harness/grading/jobs.js", {
        threads: screeners,
        abortEndsThread: true,
      });
  }

  /** The task of any name. An instance that is new here is made and certified. */
  async open(reference: string, options?: OpenOptions): Promise<Task> {
    const name = parseInstanceName(reference);
    return name ? this.instances.open(name, options) : loadTask(reference);
  }

  compile(source: Source, rules: Rules, options?: Stoppable): Promise<Compilation> {
    return this.withCompiler((compiler) => compiler.compile(source, rules), options);
  }

  /** Only a grader with several compilers can stop one compile. */
  withCompiler<T>(work: (compiler: Compiler) => Promise<T>, options: Stoppable = {}): Promise<T> {
    if (!(this.compiler instanceof CompilerPool)) return work(this.compiler);
    return this.compiler.lend((compiler) => timed(options, () => work(compiler)), options.signal);
  }

  /** Runs a submission's code, on a screening thread unless this grader is `blocking`. */
  runJob<Name extends JobName>(
    name: Name,
    job: JobOf<Name>,
    options: Stoppable = {},
  ): Promise<OutcomeOf<Name>> {
    const named = { name, job };
    const run = () => this.#screeners?.run(named, options.signal) ?? runJob(named);
    return this.#screenSlot(() => timed(options, run)) as Promise<OutcomeOf<Name>>;
  }

  /** Gives `screened`, `wrong` or `rejected`. */
  async screen(task: Task, module: Uint8Array, options: ScreenOptions = {}): Promise<Grade> {
    const { remembered = [], signal } = options;
    signal?.throwIfAborted();
    const job = { task, module, remembered, cache: this.cache };
    const outcome = await this.runJob("screen", job, options);
    const moduleSha256 = sha256(module);
    if ("reason" in outcome) return { ...failed(task, "rejected" as const, moduleSha256), ...outcome };
    if ("counterexample" in outcome) return { ...failed(task, "wrong" as const, moduleSha256), ...outcome };
    const { cost, bytes, inputsChecked } = outcome;
    const { givenCost } = task;
    return {
      ...heading(task),
      verdict: "screened",
      score: scoreOf(task, cost),
      cost,
      givenCost,
      bytes,
      inputsChecked,
      moduleSha256,
    };
  }

  /** Screens and then proves. Gives any verdict but `screened`. An aborted proof continues where it stopped. */
  async prove(task: Task, module: Uint8Array, options: ProveOptions = {}): Promise<Grade> {
    const screened = await this.screen(task, module, options);
    if (screened.verdict !== "screened") return screened;
    options.onScreened?.(screened);
    return this.#proveScreened(task, module, screened, options);
  }

  async #proveScreened(
    task: Task,
    module: Uint8Array,
    screened: PassingGrade,
    options: ProveOptions,
  ): Promise<Grade> {
    const { tier = 1 } = options;
    const { moduleSha256 } = screened;
    const proofs = new Cache(this.cache, "proofs");
    // A proof against the given must not outlive the given's certificate.
    const restsOnGiven = standIn(task, this.cache) !== undefined;
    const identity = [moduleSha256, task.digest, VERIFIER_VERSION, restsOnGiven];
    // A decided verdict serves every tier, and an undecided one only its own.
    const [key, tierKey] = [identity, [...identity, tier]].map((fields) => JSON.stringify(fields));
    let proof = proofs.getJson<Proof>(key) ?? proofs.getJson<Proof>(tierKey);
    if (!proof) {
      const verifier = await sharedVerifier(await this.instances.certified(task, options), this.cache);
      proof = await this.#proofSlot(() => {
        const program = admitted(module, task.abi);
        const onProgress =
          options.onProgress &&
          withPlaces(options.onProgress, () => placesIn(this.compiler, program, options.source));
        return timed(options, () => verifier.prove(program, this.proofContext({ ...options, onProgress })));
      });
      proofs.putJson(proof.verdict === "undecided" ? tierKey : key, proof);
    }
    if (proof.verdict === "proven") return { ...screened, ...proof };
    if (proof.verdict === "wrong") return { ...failed(task, proof.verdict, moduleSha256), ...proof };
    const nextTier = nextTierOf(proof, tier);
    if (nextTier && options.escalate)
      return this.#proveScreened(task, module, screened, { ...options, tier: nextTier });
    const reason = await this.#withPlaces(proof, admitted(module, task.abi), options.source);
    return { ...failed(task, proof.verdict, moduleSha256), reason, tier, ...(nextTier && { nextTier }) };
  }

  /** The reason, after a place such as "solution.ts:12: ", and with the path that it is about. */
  async #withPlaces(
    { reason, position, pathEnd }: Extract<Proof, { verdict: "undecided" }>,
    program: Program,
    source?: Source,
  ): Promise<string> {
    if (position === undefined) return reason;
    const places = await placesIn(this.compiler, program, source);
    const placeOf = (at: number, byte: string) => places(at) ?? `${byte} ${at} of the module`;
    const path =
      pathEnd === undefined ? "" : ` The path that is too hard ends at ${placeOf(pathEnd, "byte")}.`;
    return `${placeOf(position, "At byte")}: ${reason}${path}`;
  }

  /** Compiles, and then screens (`quick`) or proves. */
  async grade(task: Task, source: Source, options: ProveOptions & { quick?: boolean } = {}): Promise<Grade> {
    // Compilers run in other processes, so this thread can get ready to screen meanwhile.
    const prepare = async () => (await sharedVerifier(task, this.cache)).prepare?.();
    const [compilation] = await Promise.all([
      this.compile(source, task.abi.rules, options),
      this.#screeners ? undefined : prepare(),
    ]);
    if ("reason" in compilation) return rejectedGrade(task, compilation.reason);
    return this.gradeModule(task, compilation.module, { ...options, source });
  }

  gradeModule(task: Task, module: Uint8Array, options: ProveOptions & { quick?: boolean }): Promise<Grade> {
    return options.quick ? this.screen(task, module, options) : this.prove(task, module, options);
  }

  /** Runs one input. A module that is not admitted gives the reason. */
  attempt(
    task: Task,
    module: Uint8Array,
    input: string,
    options?: Stoppable,
  ): Promise<Attempt | { reason: string }> {
    return this.runJob("attempt", { task, module, input, cache: this.cache }, options);
  }

  /** Compiles, and then runs one input. */
  async attemptSource(
    task: Task,
    source: Source,
    input: string,
    options?: Stoppable,
  ): Promise<Attempt | { reason: string }> {
    const compiled = await this.compile(source, task.abi.rules, options);
    return "reason" in compiled ? compiled : this.attempt(task, compiled.module, input, options);
  }

  /** For running a sweep on this grader's threads, with its checkpoints. */
  proofContext({
    signal,
    onProgress,
    tier,
  }: Pick<ProveOptions, "signal" | "onProgress" | "tier"> = {}): ProofContext {
    return {
      runner: this.#runner,
      checkpoints: new Cache(this.cache, "checkpoints"),
      tier,
      signal,
      onProgress,
    };
  }

  async close(): Promise<void> {
    this.compiler.close();
    await Promise.all([this.#runner.close(), this.#screeners?.close()]);
  }
}

/** Runs `work` with a grader, and closes it afterwards. */
export async function withGrader<T>(
  options: GraderOptions,
  work: (grader: Grader) => Promise<T>,
): Promise<T> {
  const grader = new Grader(options);
  try {
    return await work(grader);
  } finally {
    await grader.close();
  }
}
