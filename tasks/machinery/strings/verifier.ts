import { MachineError } from "../../../base/errors.js";
import { Meter, totalCost } from "../../../cost-model/meter.js";
import type { ProofContext } from "../../../verifiers/parts.js";
import { budgetOf, type StepProblem, type TokenSpec } from "../../../verifiers/prover/problems.js";
import { checkSpec, proveParts, proveStep } from "../../../verifiers/prover/prover.js";
import { partsOf } from "../../../verifiers/prover/step-parts.js";
import { Ways } from "../../../verifiers/prover/ways.js";
import { batchOf, type InputString } from "../../../verifiers/strings/batch.js";
import { formatInput, type Notation, parseInput, readInput } from "../../../verifiers/strings/notation.js";
import { OneStringJudge } from "../../../verifiers/strings/one-string.js";
import { screenStrings } from "../../../verifiers/strings/screen-strings.js";
import { type Reading, SpecReader } from "../../../verifiers/strings/spec-reader.js";
import { StepDriver } from "../../../verifiers/strings/step-driver.js";
import { tokenClasses } from "../../../verifiers/strings/token-classes.js";
import type { Counterexample, Proof } from "../../../verifiers/verdict.js";
import { admitted } from "../../../wasm/admit.js";
import type { Program } from "../../../wasm/program.js";
import type {
  Attempt,
  Certification,
  Keep,
  Materials,
  PathUse,
  Screening,
  TaskVerifier,
} from "../task-verifier.js";
import { notationOf, tokenSpecOf } from "./definition.js";
import type { StringDefinition } from "./schema.js";
import { useOfWays } from "./way-use.js";
import { workloadBatch } from "./workload.js";

export class StringVerifier implements TaskVerifier {
  readonly #spec: TokenSpec;
  readonly #notation: Notation;
  readonly #reader: SpecReader;
  #broken?: string[];
  #readings?: { screen: Reading; workload: Reading };

  constructor(
    readonly materials: Materials<StringDefinition>,
    readonly workload: () => Uint8Array,
    readonly keep: Keep = (_name, derive) => derive(),
  ) {
    this.#spec = tokenSpecOf(materials);
    this.#notation = notationOf(materials.definition);
    this.#reader = new SpecReader(this.#spec);
  }

  prepare(): { screen: Reading; workload: Reading } {
    this.#readings ??= this.keep("readings", () => this.#readFixedStrings());
    return this.#readings;
  }

  screen(program: Program, remembered: readonly string[]): Screening {
    const { definition } = this.materials;
    const named = [...remembered, ...(definition.edges ?? [])]
      .map((input) => readInput(this.#notation, input))
      .filter((string) => string instanceof Uint8Array);
    const { screen, workload } = this.prepare();
    const checks = [this.#readAll(named), screen];

    const meter = new Meter(program, definition.classes.length, this.materials.abi.memory.input);
    const driver = new StepDriver(program, [...checks, workload], meter.attach);
    for (const reading of checks) {
      const drive = driver.drive(reading);
      if ("failure" in drive) return { counterexample: this.#confirm(program, drive.failure) };
    }
    meter.reset(driver.memory);
    const drive = driver.drive(workload);
    if ("failure" in drive) return { counterexample: this.#confirm(program, drive.failure) };

    const classes = definition.classes.map(({ name }, group) => ({
      name,
      units: 0,
      overhead: program.rules.cost.step * drive.steps[group],
    }));
    for (const { start, end, group } of workload.spans) classes[group].units += end - start;
    return { measurement: { charges: meter.read(driver.memory), classes }, inputsChecked: null };
  }

  async prove(program: Program, context: ProofContext): Promise<Proof> {
    // A certificate says that the spec meets the conditions; without them, a proof of a step means nothing.
    const broken = this.materials.standIn ? undefined : await this.#brokenConditions(context);
    return broken ?? this.#proveStep(program, context);
  }

  async paths(program: Program, onlyClass?: number, context?: ProofContext): Promise<PathUse[]> {
    const ways = new Ways(program);
    const parts = partsOf(program);
    const outcomes = context && (await proveParts(this.#problemOf(program), context, () => false));
    return useOfWays(program, ways, this.prepare().workload, onlyClass).map((use, way) => {
      const part = parts.findIndex((each) => each.ways.includes(way));
      const outcome = outcomes?.[part];
      const proof = outcome && {
        verdict: outcome.verdict === "refuted" ? ("wrong" as const) : outcome.verdict,
        budgetShare: outcome.verdict === "undecided" ? 1 : outcome.work.steps / budgetOf(context?.tier).steps,
      };
      return { end: ways.endOf(way), ...use, part, proof };
    });
  }

  attempt(program: Program, input: string): Attempt {
    const string = parseInput(this.#notation, input);
    const meter = new Meter(program, 1, this.materials.abi.memory.input);
    const judge = new OneStringJudge(this.#reader, program, meter.attach);
    const { wrongAt, steps, ...answers } = judge.rule(string);
    const cost =
      steps === undefined
        ? null
        : totalCost(meter.read(judge.subject.memory)) + program.rules.cost.step * steps;
    return {
      input: formatInput(this.#notation, string),
      ...answers,
      right: wrongAt === undefined,
      cost,
    };
  }

  async certify(given: Uint8Array, context: ProofContext): Promise<Certification> {
    const { abi } = this.materials;
    const proof =
      (await this.#brokenConditions(context)) ?? (await this.#proveStep(admitted(given, abi), context));
    return proof.verdict === "proven" ? { ...proof, outputsSha256: null } : proof;
  }

  async brokenCondition({ signal }: Pick<ProofContext, "signal">): Promise<string | undefined> {
    this.#broken ??= await checkSpec(this.#spec, { signal });
    if (this.#broken.length === 0) return undefined;
    return [
      "The task's oracle.ts breaks a condition that every proof rests on. Mend it.",
      ...this.#broken,
    ].join("\n");
  }

  async #brokenConditions(context: ProofContext): Promise<Proof | undefined> {
    const reason = await this.brokenCondition(context);
    return reason === undefined ? undefined : { verdict: "undecided", reason };
  }

  async #proveStep(program: Program, context: ProofContext): Promise<Proof> {
    const outcome = await proveStep(this.#problemOf(program), context);
    switch (outcome.verdict) {
      case "proven":
        return { verdict: "proven", inputsChecked: null };
      case "refuted":
        return { verdict: "wrong", counterexample: this.#confirm(program, outcome.input) };
      case "undecided":
        return {
          verdict: "undecided",
          reason: outcome.reason,
          position: outcome.position,
          pathEnd: outcome.pathEnd,
          leastTier: 1,
        };
    }
  }

  #problemOf(program: Program): StepProblem {
    return { ...this.#spec, module: program.bytes, task: this.materials.label };
  }

  #readAll(strings: readonly InputString[]): Reading {
    return this.#reader.read(batchOf(strings, this.#spec.padding));
  }

  #readFixedStrings(): { screen: Reading; workload: Reading } {
    const { padding } = this.#spec;
    const workload = this.#reader.read(workloadBatch(this.workload(), padding));
    return { workload, screen: this.#readAll(screenStrings(tokenClasses(this.#reader, workload), padding)) };
  }

  /** A counterexample is shown only once the plain loop has really failed on it here. */
  #confirm(program: Program, suspect: InputString): Counterexample {
    const judge = new OneStringJudge(this.#reader, program);
    const string = judge.shorten(suspect);
    const { wrongAt, steps: _, ...answers } = judge.rule(string);
    const input = formatInput(this.#notation, string);
    if (wrongAt !== undefined) return { input, ...answers };
    throw new MachineError(
      `A failure found on ${input} did not repeat, so there is no verdict. Either the task's oracle looks past ` +
        "its token (run: jbench task certify), or jbench or the machine is faulty. Please report it, with the module.",
    );
  }
}
