import { Worker } from "node:worker_threads";
import { messageOf } from "../../base/errors.js";
import { packageFile } from "../../base/package.js";
import { type Build, COMPILE_MEMORY_MB, failed, timedOut } from "../build.js";
import { EXTENSIONS } from "../languages.js";

import type { Job } from "./channel.js";

/** Runs jobs one after another in a thread, and replaces the thread when a job hangs or crashes it. */
export class CompileThread {
  #worker?: Worker;
  #last: Promise<unknown> = Promise.resolve();

  /** `abandoned` is aborted once nobody waits for the job, so that it holds up no other. */
  run(job: Job, abandoned: AbortSignal): Promise<Build> {
    const build = this.#last.then(() => this.#runNow(job, abandoned));
    this.#last = build.catch(() => {});
    return build;
  }

  #runNow(job: Job, abandoned: AbortSignal): Promise<Build> {
    abandoned.throwIfAborted();
    this.#worker ??= new Worker(packageFile("dist/compilers/process/compile-worker.js"), {
      resourceLimits: { maxOldGenerationSizeMb: COMPILE_MEMORY_MB },
    });
    const worker = this.#worker;
    return new Promise((resolve, reject) => {
      let timer: NodeJS.Timeout | undefined;
      const settle = (): void => {
        clearTimeout(timer);
        abandoned.removeEventListener("abort", onCrash);
        worker.off("message", onMessage).off("error", onCrash).off("exit", onCrash);
      };
      const discard = (): void => {
        settle();
        this.#worker = undefined;
        worker.on("error", () => {}).terminate();
      };
      const onMessage = (message: "started" | Build): void => {
        if (message !== "started") {
          settle();
          resolve(message);
          return;
        }
        timer = setTimeout(() => {
          discard();
          resolve(timedOut(job.seconds));
        }, job.seconds * 1000);
      };
      const onCrash = (cause: unknown): void => {
        discard();
        // Until the job has started, the submission cannot be the cause.
        if (!timer) reject(new Error(messageOf(cause)));
        else resolve(crashed(job));
      };
      abandoned.addEventListener("abort", onCrash);
      worker.on("message", onMessage).on("error", onCrash).on("exit", onCrash).postMessage(job);
    });
  }
}

function crashed({ language }: Job): Build {
  return failed(
    `solution${EXTENSIONS[language]}: error: the compiler crashed or ran out of memory on this file. ` +
      "Simplify what is deeply nested or unusual in it.",
  );
}
