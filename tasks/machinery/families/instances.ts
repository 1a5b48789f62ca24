import pLimit from "p-limit";
import { RecentlyUsed } from "../../../base/recently-used.js";
import { SharedWork, type Waiter } from "../../../base/shared-work.js";
import type { Compiler } from "../../../compilers/compiler.js";
import type { ProofContext } from "../../../verifiers/parts.js";
import type { Progress } from "../../../verifiers/verdict.js";
import { CERTIFICATE_FILE, registerCertificate, trustedCertificate } from "../certificate.js";
import { folderOf } from "../folder.js";
import type { Certificate, Task } from "../task.js";
import { type InstanceName, idOfInstance } from "./names.js";
import { loadFamily } from "./registry.js";

export interface CertifyOptions {
  signal?: AbortSignal;
  /** Told how far the check of an instance's given has come, if this machine has not yet made one. */
  onCertifying?: (progress: Progress) => void;
}

export interface OpenOptions extends CertifyOptions {
  /** Told an instance's id before it is compiled, which takes some seconds. */
  onDrawing?: (id: string) => void;
}

/** What making an instance needs of the harness's grader. */
interface Tools {
  compiler: Compiler;
  cache: string | null;
  proofContext(options: Waiter<Progress>): ProofContext;
}

type Outcome = { certificate: Certificate } | { problem: string };

/** One keeps every thread busy, and a second fills its gaps. */
const CERTIFIED_AT_A_TIME = 2;

/** Makes and certifies instances, each once however many ask for it together. */
export class Instances {
  readonly #made = new RecentlyUsed<Promise<Task>>(64);
  readonly #outcomes = new RecentlyUsed<{ outcome?: Outcome }>(4096);
  readonly #certifying = new SharedWork<Outcome, Progress>();
  readonly #slot = pLimit(CERTIFIED_AT_A_TIME);

  constructor(readonly tools: Tools) {}

  /** Not yet certified. */
  async make(name: InstanceName, { onDrawing }: OpenOptions = {}): Promise<Task> {
    const instance = { ...name, version: (await loadFamily(name.family, name.version)).version };
    const id = idOfInstance(instance);
    const { makeInstance } = await import("./make.js");
    return this.#made.get(id, () =>
      makeInstance(instance, this.tools, () => onDrawing?.(id)).catch((error) => {
        this.#made.delete(id);
        throw error;
      }),
    );
  }

  async open(name: InstanceName, options: OpenOptions = {}): Promise<Task> {
    const task = await this.make(name, options);
    const outcome = await this.#outcomeOf(task, options);
    if ("problem" in outcome) throw (await import("./make.js")).faultyDraw(task.id, outcome.problem);
    folderOf(task).store(CERTIFICATE_FILE, outcome.certificate);
    return { ...task, earned: outcome.certificate };
  }

  /**
   * The task with a given that may stand in for its oracle, if it is a copy of an instance. Such a copy may come
   * from another machine, or outlive the cache. One whose given is not right is left to its oracle.
   */
  async certified(task: Task, options: CertifyOptions = {}): Promise<Task> {
    if (!task.instance || !task.given) return task;
    const outcome = await this.#outcomeOf(task, options);
    return "problem" in outcome ? task : { ...task, earned: outcome.certificate };
  }

  async #outcomeOf(task: Task, { signal, onCertifying }: CertifyOptions): Promise<Outcome> {
    const { cache } = this.tools;
    const certificate = trustedCertificate(task, cache);
    if (certificate) return { certificate };
    const known = this.#outcomes.get(task.digest, () => ({}));
    const certify = async (waiters: Waiter<Progress>): Promise<Outcome> => {
      waiters.signal?.throwIfAborted();
      const { checkGiven } = await import("../certify.js");
      const outcome = await checkGiven(task, this.tools.proofContext(waiters));
      if ("certificate" in outcome) registerCertificate(task, outcome.certificate, cache);
      return outcome;
    };
    known.outcome ??= await this.#certifying.join(
      task.digest,
      { signal, onProgress: onCertifying },
      (waiters) => this.#slot(certify, waiters),
    );
    return known.outcome;
  }
}
