import { MachineError, UsageError } from "../../../base/errors.js";
import { Meter, totalCost } from "../../../cost-model/meter.js";
import { type Case, casesOfPatterns, EVERY_INPUT, uncovered } from "../../../verifiers/blocks/cases.js";
import { BlockDriver } from "../../../verifiers/blocks/driver.js";
import { expectedOf, outputOf } from "../../../verifiers/blocks/one-block.js";
import type { BlockPairing, BlockProblem } from "../../../verifiers/blocks/problem.js";
import { screenBlocks } from "../../../verifiers/blocks/screen-blocks.js";
import { sweepBlocks } from "../../../verifiers/blocks/spans.js";
import type { ProofContext } from "../../../verifiers/parts.js";
import { formatBytes } from "../../../verifiers/strings/notation.js";
import type { Counterexample, Method, Proof } from "../../../verifiers/verdict.js";
import { admitted } from "../../../wasm/admit.js";
import { GuardedProgram } from "../../../wasm/guarded-program.js";
import type { Program } from "../../../wasm/program.js";
import type { Attempt, Certification, Materials, Screening, TaskVerifier } from "../task-verifier.js";
import { callsByClass } from "../workload-classes.js";
import { encodingsOf, isStream } from "./encodings.js";
import { nameByte, parseBlock, readBlock } from "./notation.js";
import type { BlockDefinition } from "./schema.js";
import { splitWorkload, WORKLOAD_BLOCKS } from "./workload.js";

/** The budget of each tier. */
export const MOST_CALLS = [2 ** 29, 2 ** 31, 2 ** 32];
/** An input of the first size is swept sooner than it is sliced. One of the second is swept if all else fails. */
const SWEPT_BYTES = { atOnce: 2, atLast: 4 };

export class BlockVerifier implements TaskVerifier {
  readonly #definition: BlockDefinition;
  readonly #reference: Omit<BlockPairing, "subject">;
  readonly #cases: Case[];
  #fixedInputs?: { spread: Uint8Array } & ReturnType<typeof splitWorkload>;

  constructor(
    readonly materials: Materials<BlockDefinition>,
    readonly workload: () => Uint8Array,
  ) {
    const { definition, abi, modules, standIn } = materials;
    this.#definition = definition;
    const reference = standIn ? admitted(standIn, abi) : admitted(modules.oracle, abi, "oracle");
    this.#reference = { abi, reference, referenceIsOracle: !standIn };
    const { cases = [EVERY_INPUT] } = definition;
    // Freezing has checked this, but a stranger's task may never have been frozen.
    if (uncovered(cases))
      throw new UsageError(`The cases of ${definition.name} miss some inputs. Run: jbench task freeze`);
    this.#cases = casesOfPatterns(cases);
  }

  prepare(): { spread: Uint8Array } & ReturnType<typeof splitWorkload> {
    this.#fixedInputs ??= {
      spread: screenBlocks(this.#definition.inputBytes, this.#cases),
      ...splitWorkload(this.workload()),
    };
    return this.#fixedInputs;
  }

  screen(program: Program, remembered: readonly string[]): Screening {
    const definition = this.#definition;
    const { inputBytes, edges = [] } = definition;
    const { spread, blocks, groups } = this.prepare();
    const named = Buffer.concat(
      [...remembered, ...edges].flatMap((text) => readBlock(definition, text) ?? []),
    );
    const meter = new Meter(program, definition.classes.length);
    const driver = new BlockDriver({ ...this.#reference, subject: program }, "list", meter.attach);
    for (const list of [named, spread, blocks]) {
      meter.reset(driver.memory);
      const [index] = driver.failuresIn(list, list === blocks ? groups : undefined);
      if (index === undefined) continue;
      return {
        counterexample: this.#confirm(
          program,
          list.subarray(index * inputBytes, (index + 1) * inputBytes),
          driver,
        ),
      };
    }
    return {
      measurement: { charges: meter.read(driver.memory), classes: callsByClass(definition, WORKLOAD_BLOCKS) },
      inputsChecked: (named.length + spread.length + blocks.length) / inputBytes,
    };
  }

  async prove(program: Program, context: ProofContext): Promise<Proof> {
    const { inputBytes, outputBytes } = this.#definition;
    const problem: BlockProblem = {
      task: this.materials.label,
      rules: program.rules,
      shape: { inputBytes, outputBytes },
      subject: program.bytes,
      reference: this.#reference.reference.bytes,
      referenceIsOracle: this.#reference.referenceIsOracle,
    };
    const count = 2 ** (8 * inputBytes);
    const decided = (method: Method, failure?: Uint8Array): Proof =>
      failure
        ? { verdict: "wrong", counterexample: this.#confirm(program, failure) }
        : { verdict: "proven", inputsChecked: Number.isSafeInteger(count) ? count : null, method };
    if (inputBytes <= SWEPT_BYTES.atOnce) return decided("sweep", await sweepBlocks(problem, context));

    const byDiagrams = async (): Promise<Proof> => {
      const { proveByDiagrams } = await import("../../../verifiers/blocks/diagrams.js");
      const compared = await proveByDiagrams(problem, encodingsOf(this.#definition), context);
      if (compared.verdict === "undecided") return compared;
      return decided(
        "diagrams",
        compared.verdict === "refuted" ? Uint8Array.from(compared.input) : undefined,
      );
    };
    const asStream = isStream(this.#definition) ? await byDiagrams() : undefined;
    if (asStream && asStream.verdict !== "undecided") return asStream;

    const { proveBySlices } = await import("../../../verifiers/slices/prove.js");
    const task = {
      cases: this.#cases,
      mostCalls: MOST_CALLS[(context.tier ?? 1) - 1],
      nameByte: (index: number) => nameByte(this.#definition, index),
    };
    const sliced = await proveBySlices(problem, task, context);
    if (sliced.verdict !== "undecided")
      return decided("slices", sliced.verdict === "refuted" ? sliced.input : undefined);
    if (inputBytes <= SWEPT_BYTES.atLast) return decided("sweep", await sweepBlocks(problem, context));
    const { callsNeeded = Infinity, ...outcome } = sliced;
    const undecided = {
      ...outcome,
      leastTier: MOST_CALLS.findIndex((most) => most >= callsNeeded) + 1 || undefined,
    };
    // A task that lists cases is one for slices, and diagrams would only delay its verdict.
    if (this.#definition.cases) return undecided;
    if (asStream) return asStream;
    const compared = await byDiagrams();
    if (compared.verdict !== "undecided") return compared;
    return { ...undecided, reason: `${sliced.reason} Decision diagrams could not decide it either.` };
  }

  attempt(program: Program, input: string): Attempt {
    return this.#attempt(program, parseBlock(this.#definition, input));
  }

  async certify(given: Uint8Array, context: ProofContext): Promise<Certification> {
    const byOracle = new BlockVerifier({ ...this.materials, standIn: undefined }, this.workload);
    const proof = await byOracle.prove(admitted(given, this.materials.abi), context);
    return proof.verdict === "proven" ? { ...proof, outputsSha256: null } : proof;
  }

  #attempt(program: Program, block: Uint8Array): Attempt {
    const { abi, reference, referenceIsOracle: isOracle } = this.#reference;
    const expected = expectedOf(new GuardedProgram(reference, abi, { isOracle }), abi, block);
    const meter = new Meter(program);
    const subject = new GuardedProgram(program, abi, { probe: meter.attach });
    const actual = outputOf(subject, abi, block);
    const shown = { input: formatBytes(block), expected: formatBytes(expected) };
    if (!(actual instanceof Uint8Array))
      return { ...shown, actual: actual.text, fault: actual.kind, right: false, cost: null };
    const at = actual.findIndex((byte, index) => byte !== expected[index]);
    const difference = at >= 0 && {
      firstDifference: `${nameByte(this.#definition, at)} is ${actual[at]}, and should be ${expected[at]}`,
    };
    return {
      ...shown,
      actual: formatBytes(actual),
      ...difference,
      right: at < 0,
      cost: totalCost(meter.read(subject.memory)),
    };
  }

  /** A counterexample is shown only once the plain path has failed on it here. */
  #confirm(
    program: Program,
    block: Uint8Array,
    driver = new BlockDriver({ ...this.#reference, subject: program }, "list"),
  ): Counterexample {
    const { right, cost: _, ...counterexample } = this.#attempt(program, block);
    if (right) {
      throw new MachineError(
        `A failure found on ${counterexample.input} did not repeat, so there is no verdict. jbench or the machine is faulty. Please report it, with the module.`,
      );
    }
    const { blocks, groups } = this.prepare();
    const failuresByClass = callsByClass(this.#definition, WORKLOAD_BLOCKS).map(({ name, units }) => ({
      name,
      failed: 0,
      of: units,
    }));
    for (const index of driver.failuresIn(blocks)) failuresByClass[groups[index]].failed++;
    return { ...counterexample, failuresByClass };
  }
}
