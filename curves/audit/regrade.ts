import { MachineError, messageOf, UsageError } from "../../base/errors.js";
import { sha256 } from "../../base/hash.js";
import { COMPILE_SECONDS, timedOut } from "../../compilers/build.js";
import type { Compilation } from "../../compilers/compiler.js";
import { LANGUAGES } from "../../compilers/languages.js";
import { type Grade, passes } from "../../harness/grading/grade-result.js";
import type { Grader, ProveOptions } from "../../harness/grading/grader.js";
import { readStoredModule, readStoredSource } from "../../harness/run/pack.js";
import { differenceFromDraw } from "../../tasks/machinery/families/make.js";
import type { Task } from "../../tasks/machinery/task.js";
import { givenOf } from "../../tasks/machinery/task.js";
import { HIGHEST_TIER } from "../../tasks/machinery/tiers.js";
import type { Claim } from "./claims.js";
import { type AuditReport, isClose } from "./report.js";
import { startProblem } from "./start.js";

const TIMED_OUT = (timedOut(COMPILE_SECONDS) as { reason: string }).reason;

export type AuditGrader = Pick<Grader, "compile" | "screen" | "prove">;

/** Puts the claims of runs to a grader, and records in the report those that do not hold. */
export class Regrader {
  /** How many sources were not rebuilt, by the reason. */
  readonly notRebuilt = new Map<string, number>();

  constructor(
    readonly grader: AuditGrader,
    readonly report: AuditReport,
    readonly signal?: AbortSignal,
  ) {}

  /** Every score is relative to the given's cost, which a task only states. */
  async checkGiven(task: Task): Promise<void> {
    const fail = (problem: string) => this.report.failures.push(`${task.folder}: ${problem}`);
    try {
      const difference = task.instance && (await differenceFromDraw(task, task.instance));
      if (difference) return void fail(difference);
      const grade = await this.grader.screen(task, givenOf(task).module, { signal: this.signal });
      if (grade.cost !== task.givenCost)
        fail(`the given should cost ${task.givenCost}, and is ${describe(grade)}.`);
    } catch (error) {
      if (task.official || this.signal?.aborted) throw error;
      // This is the first time that a stranger's workload and oracle are run.
      fail(`its given cannot be scored. ${messageOf(error)}`);
    }
  }

  async checkStart(claim: Claim): Promise<void> {
    const problem = claim.statedStart && (await startProblem(claim, claim.statedStart, this.grader));
    if (problem) this.#fail(claim, problem);
  }

  async rebuild(claim: Claim): Promise<void> {
    const { task, language, toolchain, moduleSha256 } = claim;
    const isGiven = claim.sourceSha256 === sha256(givenOf(task).source.bytes);
    // A task pins its given's module, whatever today's compiler makes of the source.
    if (isGiven && moduleSha256 === sha256(givenOf(task).module)) return this.#count("sources");
    let built: Compilation;
    try {
      built = await this.grader.compile(readStoredSource(claim.folder, claim), task.abi.rules);
    } catch (error) {
      const needsSystemProgram = language !== "wasm" && !LANGUAGES[language].loadBundled;
      const lacksCompiler =
        needsSystemProgram && (error instanceof MachineError || error instanceof UsageError);
      if (!lacksCompiler) throw error;
      return this.#skip(error.message);
    }
    const result = "module" in built ? sha256(built.module) : null;
    if (result === moduleSha256) return this.#count("sources");
    if (built.toolchain !== toolchain && language !== "wasm") {
      return this.#skip(
        `the run used ${toolchain ?? "an unrecorded compiler"}, and this machine has ${built.toolchain}.`,
      );
    }
    if ("timedOut" in built || claim.reason === TIMED_OUT) return this.#skip("a compile ran out of time.");
    const name = (hash: string | null) => (hash ? `modules/${hash}.wasm` : "no module");
    this.#fail(claim, `its source is said to give ${name(moduleSha256)}, and gives ${name(result)}.`);
  }

  async screen(claim: Claim): Promise<void> {
    if (claim.moduleSha256 === null) return;
    // A program that is wrong on one input passes a screen, unless the screen is told that input.
    const remembered = claim.counterexample ? [claim.counterexample.input] : [];
    const grade = await this.grader.screen(claim.task, moduleOf(claim), { remembered, signal: this.signal });
    const wasProved = claim.verdict === "proven" || claim.verdict === "undecided";
    if (this.#agrees(claim, grade, wasProved ? "screened" : claim.verdict)) this.#count("verdicts");
  }

  /** The claims share a task and a module. */
  async prove(claims: readonly Claim[], onProgress: ProveOptions["onProgress"]): Promise<void> {
    const [first] = claims;
    const tier = Math.min(Math.max(...claims.map((claim) => claim.tier ?? 1)), HIGHEST_TIER);
    // Today's prover may need a higher tier than the run's did.
    const escalate = claims.some(({ verdict }) => verdict === "proven");
    const grade = await this.grader.prove(first.task, moduleOf(first), {
      signal: this.signal,
      onProgress,
      tier,
      escalate,
    });
    if (claims.map((claim) => this.#agrees(claim, grade, claim.verdict)).every(Boolean))
      this.#count("proofs");
  }

  #agrees(claim: Claim, grade: Grade, verdict: Claim["verdict"]): boolean {
    const { undecidedScore } = claim;
    if (undecidedScore !== undefined && passes(grade) && !isClose(undecidedScore, grade.score)) {
      this.#fail(
        claim,
        `it is said to be undecided with score ${undecidedScore}, and is ${describe(grade)}.`,
      );
      return false;
    }
    // `undecided` says only that the prover of its day gave up. Its score is shown, but is on no curve.
    if (claim.verdict === "undecided" && (grade.verdict === "proven" || grade.verdict === "wrong")) {
      this.report.notes.push(
        `${claim.place}: it was undecided, and is now ${describe(grade)}. The curve stays as recorded.`,
      );
      return true;
    }
    const { score, cost, inputsChecked = grade.inputsChecked } = claim;
    const hasOtherScore =
      passes(grade) && score !== null && (cost !== grade.cost || !isClose(score, grade.score));
    if (grade.verdict !== verdict || hasOtherScore) {
      const said = score === null ? claim.verdict : `${claim.verdict} with score ${score} at cost ${cost}`;
      this.#fail(claim, `it is said to be ${said}, and is ${describe(grade)}.`);
      return false;
    }
    if (verdict !== "proven" || inputsChecked === grade.inputsChecked) return true;
    this.#fail(
      claim,
      `its proof is said to cover ${inputsChecked} inputs, and covers ${grade.inputsChecked}.`,
    );
    return false;
  }

  #count(what: keyof AuditReport["checked"]): void {
    this.report.checked[what] += 1;
  }

  #skip(reason: string): void {
    this.notRebuilt.set(reason, (this.notRebuilt.get(reason) ?? 0) + 1);
  }

  #fail({ place }: Claim, problem: string): void {
    this.report.failures.push(`${place}: ${problem}`);
  }
}

function moduleOf({ folder, moduleSha256 }: Claim): Uint8Array {
  return readStoredModule(folder, moduleSha256 as string);
}

function describe(grade: Grade): string {
  if (passes(grade)) return `${grade.verdict} with score ${grade.score} at cost ${grade.cost}`;
  if (grade.verdict !== "wrong") return `${grade.verdict} (${grade.reason})`;
  const { input, expected, actual } = grade.counterexample;
  return `wrong on the input ${input} (expected ${expected}, got ${actual})`;
}
