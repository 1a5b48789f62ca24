import { MachineError, UsageError } from "../../base/errors.js";
import { sha256 } from "../../base/hash.js";
import { seededRandom } from "../../base/random.js";
import type { Compiler } from "../../compilers/compiler.js";
import { languageOf } from "../../compilers/source.js";
import type { ProofContext } from "../../verifiers/parts.js";

import { admit, admitted } from "../../wasm/admit.js";
import { mutantsOf } from "../../wasm/mutants.js";
import type { Program } from "../../wasm/program.js";
import { standIn } from "./certificate.js";
import { certifyTask } from "./certify.js";
import {
  folderOf,
  frozenFileOf,
  MODULE_NAMES,
  ORACLE_FILES,
  PLAIN_FILES,
  type TaskFolder,
} from "./folder.js";
import { buildFile, disagreement, freezeTask, officialInstead } from "./freeze.js";
import { domainOf, kindOf } from "./kinds.js";
import { changedSources, readTask, withoutGiven } from "./load.js";
import { isOfficialFolder } from "./locate.js";
import { LOCK_FILE, type Lock } from "./lock.js";
import { givenOf, scoreOf, type Task } from "./task.js";
import type { TaskVerifier } from "./task-verifier.js";
import { throughTiers } from "./tiers.js";
import { meanCost, verifierFor } from "./verifier-for.js";

export interface Finding {
  check: string;
  status: "ok" | "warning" | "failed";
  detail: string;
}

/** What the checks need of the harness's grader. */
export interface CheckGrader {
  compiler: Compiler;
  cache: string | null;
  gradeModule(
    task: Task,
    module: Uint8Array,
    options: { quick: boolean; signal?: AbortSignal },
  ): Promise<{ verdict: string; score: number | null }>;
}

type Outcome = Omit<Finding, "check">;

const MUTANTS = 40;
const ok = (detail: string): Outcome => ({ status: "ok", detail });
const warning = (detail: string): Outcome => ({ status: "warning", detail });
const failed = (detail: string): Outcome => ({ status: "failed", detail });

class TaskChecks {
  readonly #folder: TaskFolder;
  readonly #given: Program;
  readonly #isSmall: boolean;
  readonly #provesQuickly: boolean;

  /** `verifier` compares with the oracle, whatever the certificate says. */
  constructor(
    readonly task: Task,
    readonly verifier: TaskVerifier,
    readonly grader: CheckGrader,
    readonly context: ProofContext,
  ) {
    this.#folder = folderOf(task);
    this.#given = admitted(givenOf(task).module, task.abi);
    const proofs = kindOf(task.definition).proofsInACheck(task.definition);
    this.#isSmall = proofs === "many";
    this.#provesQuickly = proofs !== "none";
  }

  async sources(): Promise<Outcome> {
    for (const name of MODULE_NAMES) {
      const file = this.#folder.sourceFileOf(name);
      const { module, toolchain } = await buildFile(
        this.#folder,
        file,
        this.grader.compiler,
        this.task.abi.rules,
      );
      if (sha256(module) === sha256(this.#folder.bytes(frozenFileOf(name)))) continue;
      const pinned = this.#folder.stored<Lock>(LOCK_FILE)?.modules[name].toolchain;
      return toolchain === pinned
        ? failed(`${file} does not build to its frozen module. Delete frozen/${name}.wasm and freeze again.`)
        : warning(
            `${file} builds to other bytes with ${toolchain}. The module frozen with ${pinned} stands.`,
          );
    }
    return ok("each frozen module builds from its source");
  }

  async workload(): Promise<Outcome> {
    const { definition, workloadSha256 } = this.task;
    const drawn = sha256((await kindOf(definition).tools()).drawWorkload(this.task));
    if (drawn === workloadSha256) return ok("drawn again, it matches its pin");
    return failed(
      `drawn again, it hashes to ${drawn}, not to its pin. Draw only on random(), and freeze again.`,
    );
  }

  async limits(): Promise<Outcome> {
    const screening = this.verifier.screen(this.#given, []);
    if ("counterexample" in screening)
      return failed(
        disagreement(givenOf(this.task).source.name, this.task.oracleFile, screening.counterexample),
      );
    const cost = meanCost(screening.measurement);
    if (cost !== this.task.givenCost) return failed(`the given costs ${cost}, not its pin. Freeze again.`);
    return ok(
      `the given costs ${cost.toFixed(2)}, and takes ${this.#given.size} of ${this.task.abi.rules.limits.sizeBytes} bytes`,
    );
  }

  async oracle(): Promise<Outcome> {
    if (!this.#provesQuickly) {
      return standIn(this.task, this.grader.cache)
        ? ok("a trusted certificate says that the given equals the oracle on every input")
        : warning(`the given is only screened against it. Run: jbench task certify ${this.task.folder}`);
    }
    const outcome = await certifyTask(this.task, this.grader.cache, this.context);
    if ("problem" in outcome) return failed(outcome.problem);
    return ok(`certified: the given equals the oracle on ${domainOf(this.task).inWords}`);
  }

  /** The other checks compare with the oracle. This one takes the path that users get. */
  async givenAsGraded(): Promise<Outcome> {
    const isCertified = standIn(this.task, this.grader.cache) !== undefined;
    const wanted = isCertified ? "proven" : "screened";
    const options = { quick: !isCertified, signal: this.context.signal };
    const { verdict, score } = await this.grader.gradeModule(this.task, this.#given.bytes, options);
    if (verdict === wanted && score === 0) return ok(`the given is ${verdict}, with a score of exactly 0`);
    return failed(
      `the given should be ${wanted} with a score of 0, and is ${verdict} with ${score}. Grade it to see why.`,
    );
  }

  async independence(): Promise<Outcome> {
    if (sha256(this.task.modules.oracle) !== sha256(this.#given.bytes))
      return ok("the oracle is not the given");
    return failed(
      `${this.task.oracleFile} builds to the same module as the given, so it checks nothing. Use another method.`,
    );
  }

  async plainStart(file: string): Promise<Outcome> {
    if (!this.#folder.has(file))
      return warning(
        `there is none, so \`jbench init --start plain --lang ${languageOf(file)}\` will not work`,
      );
    const admission = admit(
      (await buildFile(this.#folder, file, this.grader.compiler, this.task.abi.rules)).module,
      this.task.abi,
    );
    if ("reason" in admission) return failed(admission.reason);
    const screening = this.verifier.screen(admission.program, []);
    if ("counterexample" in screening)
      return failed(disagreement(file, this.task.oracleFile, screening.counterexample));
    const proof = this.#provesQuickly
      ? await throughTiers(this.context, (atTier) => this.verifier.prove(admission.program, atTier))
      : undefined;
    if (proof?.verdict === "wrong")
      return failed(disagreement(file, this.task.oracleFile, proof.counterexample));
    if (proof?.verdict === "undecided") return failed(proof.reason);
    const score = scoreOf(this.task, meanCost(screening.measurement));
    const summary = `${proof ? "proven" : "screened"}, with a score of ${score.toFixed(2)}`;
    return score > 0
      ? warning(`${summary}. It beats the given, which should be the best known.`)
      : ok(summary);
  }

  async mutants(): Promise<Outcome> {
    const mutants = mutantsOf(this.#given, MUTANTS, seededRandom(1));
    let refuted = 0;
    for (const { module } of mutants) {
      const program = admit(module, this.task.abi);
      if ("reason" in program || "counterexample" in this.verifier.screen(program.program, [])) refuted++;
      else if (
        this.#isSmall &&
        (await this.verifier.prove(program.program, this.context)).verdict === "wrong"
      )
        refuted++;
    }
    const rest = this.#isSmall ? "are proven equal to it" : "pass the screen, and only a proof could tell";
    const summary = `${refuted} of ${mutants.length} changed givens are refuted`;
    if (2 * refuted > mutants.length)
      return ok(refuted < mutants.length ? `${summary}; the rest ${rest}` : summary);
    const advice = `only ${summary}. Check that the domain reaches all of the given's code.`;
    return refuted > 0 ? warning(advice) : failed(advice);
  }
}

async function findingOf(check: string, run: () => Promise<Outcome>): Promise<Finding> {
  try {
    return { check, ...(await run()) };
  } catch (error) {
    if (error instanceof UsageError) return { check, ...failed(error.message) };
    if (error instanceof MachineError) return { check, ...warning(`not checked. ${error.message}`) };
    throw error;
  }
}

/** Tells an author what is wrong with a task. One of their own is first frozen, if its sources have changed. */
export async function* checkTask(
  folder: TaskFolder,
  grader: CheckGrader,
  context: ProofContext,
): AsyncGenerator<Finding> {
  // This comes first, since the oracle that is not meant would fail the freezing.
  const [oracle, unused] = ORACLE_FILES.filter((file) => folder.has(file));
  if (unused)
    yield { check: "sources", ...warning(`the oracle is ${oracle}, and ${unused} is not used. Keep one.`) };
  let task: Task | undefined;
  const pins = await findingOf("pins", async () => {
    const freeze = !isOfficialFolder(folder) && changedSources(folder, folder.stored(LOCK_FILE)).length > 0;
    task = freeze ? await freezeTask(folder, grader.compiler) : readTask(folder);
    if (task.folder !== folder.path) return warning(officialInstead(task));
    return ok(`${task.id} ${freeze ? "is now frozen under" : "matches its"} digest ${task.digest}`);
  });
  yield task ? pins : { ...pins, status: "failed" };
  if (!task) return;

  const checks = new TaskChecks(task, await verifierFor(withoutGiven(task), null), grader, context);
  const steps: Record<string, () => Promise<Outcome>> = {
    sources: () => checks.sources(),
    workload: () => checks.workload(),
    limits: () => checks.limits(),
    independence: () => checks.independence(),
    oracle: () => checks.oracle(),
    grade: () => checks.givenAsGraded(),
    ...Object.fromEntries(PLAIN_FILES.map((file) => [file, () => checks.plainStart(file)])),
    mutants: () => checks.mutants(),
  };
  for (const [check, run] of Object.entries(steps)) {
    context.signal?.throwIfAborted();
    yield await findingOf(check, run);
  }
}
