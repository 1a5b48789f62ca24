import { UsageError } from "../../base/errors.js";
import { type Source, textSource } from "../../compilers/source.js";
import type { Task } from "../../tasks/machinery/task.js";
import type { Attempt } from "../../tasks/machinery/task-verifier.js";
import type { Progress } from "../../verifiers/verdict.js";
import { attemptText, feedbackOf } from "./feedback.js";
import { type Grade, passes } from "./grade-result.js";
import { type Grader, rejectedGrade } from "./grader.js";
import { findClass, profileSource } from "./profile.js";
import type { Profile } from "./profile-job.js";
import { profileFeedback } from "./profile-text.js";
import { promptOf, type TaskPrompt } from "./prompt.js";
import type {
  GradeRequest,
  ProfileRequest,
  PromptRequest,
  SourceRequest,
  TaskRequest,
  TryRequest,
} from "./requests.js";
import { gain, reward } from "./reward.js";
import { Sources } from "./sources.js";
import { type Stoppable, TimeLimit } from "./time-limit.js";

interface AboutSource {
  /** The answer in words, for the model that wrote the source. */
  feedback: string;
  /** For `base` in a later request. Null for a source over the limit of size. */
  sourceId: string | null;
}

/** What `jbench grade --json` prints, with both rewards. */
export type GradeResult = Grade & AboutSource & { reward: number; gain: number };
/** What `jbench profile --json` prints. A source with no score gives its grade. */
export type ProfileResult = (Profile | Grade) & AboutSource;
/** What `jbench try --json` prints. A source that cannot run gives its grade. */
export type TryResult = (({ schema: 1 } & Attempt) | Grade) & AboutSource;

/** What `jbench prompt --json` prints. */
export interface PromptResult extends TaskPrompt, Pick<AboutSource, "sourceId"> {
  schema: 1;
  task: string;
  taskVersion: number;
  taskDigest: string;
  /** The score of `source`, for a grade's `startScore`. */
  startScore: number;
}

type Worded<Answer> = Answer & { feedback: string };

/** Rejects at once on an abort. The caller need not wait for work that cannot be interrupted, or for its turn. */
export function untilAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

async function worded(task: Task, grade: Grade): Promise<Worded<Grade>> {
  return { ...grade, feedback: await feedbackOf(task, grade) };
}

/** What can be done with a task. Each takes a request that has been checked, and a signal. */
export class Operations {
  readonly #sources: Sources;

  constructor(readonly grader: Grader) {
    this.#sources = new Sources(grader.cache);
  }

  async prompt(request: PromptRequest, signal: AbortSignal): Promise<PromptResult> {
    const task = await this.#open(request, signal);
    const prompt = await promptOf(task, { language: request.language, start: request.start });
    const source = textSource(prompt.language, prompt.source);
    // Measured, since a start in another language or from another clang has a cost of its own.
    const start = await this.grader.grade(task, source, { quick: true, signal });
    if (!passes(start))
      throw new UsageError(
        `This start of ${task.id} has no score. Take another.\n${await feedbackOf(task, start)}`,
      );
    const { schema, taskVersion, taskDigest, score: startScore } = start;
    const sourceId = this.#sources.remember(source);
    return { schema, task: task.name, taskVersion, taskDigest, ...prompt, sourceId, startScore };
  }

  async grade(request: GradeRequest, signal: AbortSignal): Promise<GradeResult> {
    const { quick, tier, startScore, onProgress } = request;
    const result = await this.#withSource(request, signal, async (task, source, options) => {
      const grade = await this.grader.grade(task, source, {
        ...options,
        quick,
        tier,
        onScreened: (screened) => onProgress?.({ stage: "screened", grade: screened }),
        // With nobody to tell, no second compile is spent on the lines that progress names.
        onProgress: onProgress && ((progress) => onProgress({ stage: "proving", ...progress })),
        onCertifying: (progress) => onProgress?.({ stage: "certifying", ...progress }),
      });
      return worded(task, grade);
    });
    return { ...result, reward: reward(result), gain: gain(result, startScore) };
  }

  profile(request: ProfileRequest, signal: AbortSignal): Promise<ProfileResult> {
    return this.#withSource<Profile>(request, signal, async (task, source, options) => {
      const onlyClass = request.class === undefined ? undefined : findClass(task, request.class);
      const profiled = await profileSource(this.grader, task, source, [], onlyClass, false, options);
      if ("grade" in profiled) return worded(task, profiled.grade);
      return { ...profiled.profile, feedback: profileFeedback(profiled) };
    });
  }

  try(request: TryRequest, signal: AbortSignal): Promise<TryResult> {
    return this.#withSource<{ schema: 1 } & Attempt>(request, signal, async (task, source, options) => {
      const attempt = await this.grader.attemptSource(task, source, request.input, options);
      if ("reason" in attempt) return worded(task, rejectedGrade(task, attempt.reason));
      return { schema: 1, ...attempt, feedback: await attemptText(task, attempt) };
    });
  }

  #open({ task, onProgress }: TaskRequest, signal: AbortSignal): Promise<Task> {
    const onCertifying = (progress: Progress) => onProgress?.({ stage: "certifying", ...progress });
    return this.grader.open(task, { signal, onCertifying });
  }

  /** Finds a request's source and task, and does `work` within its time limit. */
  async #withSource<Answer>(
    request: SourceRequest,
    signal: AbortSignal,
    work: (task: Task, source: Source, options: Stoppable) => Promise<Worded<Answer | Grade>>,
  ): Promise<(Answer | Grade) & AboutSource> {
    const source = this.#sources.of(request);
    const sourceId = this.#sources.remember(source);
    const task = await this.#open(request, signal);
    if (sourceId === null) {
      const reason = "The source is over the limit of 1 MiB. Make it smaller.";
      return { ...(await worded(task, rejectedGrade(task, reason))), sourceId };
    }
    signal.throwIfAborted();
    const limit = request.timeLimit === undefined ? undefined : new TimeLimit(request.timeLimit);
    const stop = new AbortController();
    for (const cause of [signal, limit?.signal])
      cause?.addEventListener("abort", () => stop.abort(cause.reason));
    try {
      return {
        ...(await untilAborted(stop.signal, work(task, source, { signal: stop.signal, limit }))),
        sourceId,
      };
    } catch (error) {
      if (!limit?.signal.aborted) throw error;
      const reason = `The time limit of ${limit.seconds} s ran out. Simpler and faster code is checked sooner.`;
      const grade: Grade = { ...rejectedGrade(task, reason), verdict: "undecided", timedOut: true };
      return { ...(await worded(task, grade)), sourceId };
    }
  }
}
