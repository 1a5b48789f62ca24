import { once } from "node:events";
import { realpathSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import { MachineError } from "../../base/errors.js";
import { manifest } from "../../base/package.js";
import type { Task } from "../../tasks/machinery/task.js";
import { VERIFIER_VERSION } from "../../verifiers/verdict.js";
import { reclaimFolder } from "../agent/agent-folder.js";
import { scrubFolder, UNSCRUBBED } from "../agent/scrub.js";
import { priceOf } from "../agent/usage-meter.js";
import { rememberCounterexample } from "../workspace/counterexamples.js";
import { leaveNotice } from "../workspace/notices.js";
import { withholdGiven } from "../workspace/withhold-given.js";
import { AgentDriver } from "./agent-driver.js";
import { Budget } from "./budget.js";
import { Collector } from "./collector.js";
import type { Crew } from "./crew.js";
import { runPath } from "./folder.js";
import type { Recorder } from "./recorder.js";
import type { Row } from "./rows.js";
import { unrecordedMismatch } from "./served.js";
import type { RunState } from "./state.js";
import { type RunStatus, statusOf } from "./status.js";
import { type RunGrader, SubmissionQueue } from "./submission-queue.js";
import { sealTranscript } from "./transcript.js";

const POLL_MS = 200;
const REPORT_MS = 1000;

export interface RunObserver {
  /** Leaves the run unfinished, to be resumed. */
  signal?: AbortSignal;
  /** Ends the agent's work, or a watch, and lets the run complete. */
  finish?: AbortSignal;
  /** How many runs may share the machine. It is recorded, and divides the cores. */
  concurrency?: number;
  onRow?(row: Row, state: RunState): void;
  onStatus?(status: RunStatus): void;
  onNotice?(text: string): void;
}

export interface Conduct extends RunObserver {
  task: Task;
  grader: RunGrader;
  /** Absent when watching, and when only proofs are left. */
  crew?: Crew;
}

/** Takes an open run from wherever its ledger stands to its completion. */
export class Conductor {
  readonly #recorder: Recorder;
  readonly #conduct: Conduct;
  /** Real paths. A link in the workspace's place is never followed. */
  readonly #folder: string;
  readonly #workspace: string;
  /** Aborted, with the error, when the run cannot go on in this process. */
  readonly #halt = new AbortController();
  readonly #stopAgent = new AbortController();
  readonly #submissions: SubmissionQueue;
  #driver?: AgentDriver;

  constructor(recorder: Recorder, conduct: Conduct) {
    const { config, ended } = recorder.state;
    this.#recorder = recorder;
    this.#conduct = conduct;
    this.#folder = realpathSync.native(recorder.folder);
    this.#workspace = config.watched ?? runPath(this.#folder, "workspace");
    if (!ended && config.watched === null) reclaimFolder(this.#workspace);
    this.#submissions = new SubmissionQueue(recorder, conduct.task, conduct.grader, {
      signal: this.#halt.signal,
      onFatal: (error) => this.#fail(error),
      onCounterexample: (input) => rememberCounterexample(this.#workspace, input),
      onNotice: (submission, text) => leaveNotice(this.#workspace, submission, text),
    });
  }

  async run(): Promise<void> {
    const recorder = this.#recorder;
    const { signal, finish, onRow, onStatus } = this.#conduct;
    const listening = new AbortController();
    signal?.throwIfAborted();
    signal?.addEventListener("abort", () => this.#fail(signal.reason), listening);
    finish?.addEventListener("abort", () => this.#stopAgent.abort(), listening);
    if (finish?.aborted) this.#stopAgent.abort();
    recorder.listen((row) => onRow?.(row, recorder.state));
    const report = this.#every(REPORT_MS, () => {
      recorder.saveClock();
      onStatus?.(statusOf(recorder, this.#submissions.proving));
    });
    try {
      this.#open();
      this.#submissions.wake();
      if (!recorder.state.ended) await this.#work();
      await this.#submissions.settle();
      this.#halt.signal.throwIfAborted();
      await this.#complete();
    } catch (error) {
      this.#fail(error);
      recorder.clock.stop();
      await this.#submissions.idle();
      throw this.#halt.signal.reason;
    } finally {
      clearInterval(report);
      listening.abort();
    }
    rmSync(runPath(recorder.folder, "clock"), { force: true });
  }

  #open(): void {
    const { crew, concurrency = 1 } = this.#conduct;
    const { state } = this.#recorder;
    const before = state.openings.at(-1);
    this.#recorder.record({
      type: "opened",
      at: new Date().toISOString(),
      jbenchVersion: manifest.version,
      verifierVersion: VERIFIER_VERSION,
      node: process.versions.node,
      platform: `${process.platform}-${process.arch}`,
      cores: availableParallelism(),
      concurrency,
      sandbox: crew ? (crew.sandbox.kind === "none" ? null : crew.sandbox.kind) : (before?.sandbox ?? null),
      agentVersion: crew ? crew.version : (before?.agentVersion ?? null),
    });
    if (crew && state.isResumable) this.#reopen();
    const mismatch = unrecordedMismatch(state);
    if (mismatch) this.#recorder.record(mismatch);
    if (crew?.sandbox.warning) this.#conduct.onNotice?.(crew.sandbox.warning);
    const { maxCostUsd, agentOptions } = state.config.settings;
    if (crew && maxCostUsd !== null && !agentOptions.prices) {
      this.#conduct.onNotice?.("Without --prices, --max-cost holds only if the agent reports its own cost.");
    }
    const { model } = state.config.settings;
    if (crew && model && agentOptions.prices && !priceOf(agentOptions.prices, model)) {
      this.#conduct.onNotice?.(
        `The price file has no model "${model}", so its cost may stay unknown. Add it.`,
      );
    }
    if (crew && before && before.agentVersion !== crew.version) {
      this.#recorder.disclose(
        "agent-version",
        `The agent changed from ${before.agentVersion} to ${crew.version}.`,
      );
    }
  }

  #reopen(): void {
    const recorder = this.#recorder;
    const { ended, time, invalid } = recorder.state;
    const [{ cause }] = invalid;
    // The last proofs ran on the clock, but without the agent.
    recorder.takeBack((ended ?? time).activeSeconds);
    reclaimFolder(this.#workspace);
    recorder.record({ type: "reopened" });
    recorder.disclose(
      "reopened",
      `The provider's failure (${cause}) had ended it, and it was taken up again.`,
    );
  }

  async #work(): Promise<void> {
    const recorder = this.#recorder;
    const collector = new Collector(recorder, this.#workspace);
    const budget = new Budget(recorder);
    collector.drain();
    if (recorder.state.openings.length === 1 && recorder.state.submissions.length > 0) {
      recorder.disclose("head-start", "The workspace had been edited before the clock started.");
    }

    let reached: string | undefined;
    let backlog: NodeJS.Immediate | undefined;
    const poll = () => {
      clearImmediate(backlog);
      this.#driver?.tick();
      reached ??= budget.reached();
      if (reached) this.#stopAgent.abort();
      if (collector.poll()) backlog = setImmediate(() => this.#guarded(poll));
    };
    const polling = this.#every(POLL_MS, poll);
    let reason: string | undefined;
    try {
      reason = await this.#awaitAuthor(budget, collector);
    } finally {
      clearInterval(polling);
      clearImmediate(backlog);
    }
    collector.drain();
    recorder.saveClock();
    this.#halt.signal.throwIfAborted();
    reason ??= reached ?? "stopped";
    this.#driver?.explain(reason);
    recorder.record({ type: "ended", reason });
  }

  async #awaitAuthor(budget: Budget, collector: Collector): Promise<string | undefined> {
    const { crew } = this.#conduct;
    const { signal } = this.#stopAgent;
    if (!crew) {
      if (!signal.aborted) await once(signal, "abort");
      // A turn that was killed did not get to do this.
      for (const part of ["home", "workspace"] as const) {
        const isWhole = await scrubFolder(runPath(this.#folder, part), this.#recorder.secrets());
        if (!isWhole) this.#recorder.disclose("unscrubbed", UNSCRUBBED);
      }
      return undefined;
    }
    const folder = this.#folder;
    const { task } = this.#conduct;
    const { config, openings } = this.#recorder.state;
    const withoutGiven = config.settings.start === "plain";
    if (withoutGiven && openings.length > 1) withholdGiven(task, this.#workspace);
    const place = {
      workspace: this.#workspace,
      home: runPath(folder, "home"),
      hidden: [dirname(folder), folder, ...(withoutGiven ? [task.folder] : [])],
      withoutGiven,
    };
    this.#driver = new AgentDriver(this.#recorder, { ...crew, place, budget, collector, signal });
    return this.#driver.drive();
  }

  async #complete(): Promise<void> {
    const { state, folder } = this.#recorder;
    const [failed] = state.standing().pending;
    if (failed) {
      throw new MachineError(
        `Submission ${failed.submission} could not be graded: ${failed.failure}\n` +
          `Nothing is lost. Put that right, then run \`jbench resume ${folder}\`.`,
      );
    }
    this.#recorder.record({ type: "completed", ...(await sealTranscript(folder)) });
  }

  #every(milliseconds: number, work: () => void): NodeJS.Timeout {
    return setInterval(() => this.#guarded(work), milliseconds);
  }

  #guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    this.#halt.abort(error);
    this.#stopAgent.abort();
  }
}
