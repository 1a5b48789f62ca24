import { MachineError, UsageError } from "../../../base/errors.js";
import { Meter, totalCost } from "../../../cost-model/meter.js";
import { confirm, FailureFinder } from "../../../verifiers/numbers/failure-finder.js";
import { parseInput, readInput } from "../../../verifiers/numbers/notation.js";
import { OneInputJudge, type Pairing } from "../../../verifiers/numbers/one-input.js";
import { warmedOracle } from "../../../verifiers/numbers/oracle.js";
import { edgeInputs, spreadInputs } from "../../../verifiers/numbers/screen-inputs.js";
import type { ProofContext } from "../../../verifiers/parts.js";
import { sweep, sweepProblem } from "../../../verifiers/sweep.js";
import type { Proof } from "../../../verifiers/verdict.js";
import { admitted } from "../../../wasm/admit.js";
import type { Mode } from "../../../wasm/embed.js";
import type { Program } from "../../../wasm/program.js";
import type { Attempt, Certification, Materials, Screening, TaskVerifier } from "../task-verifier.js";
import { callsByClass } from "../workload-classes.js";
import type { NumberDefinition } from "./schema.js";

import { splitWorkload } from "./workload.js";

type FixedInputs = { edges: Uint32Array; spread: Uint32Array } & ReturnType<typeof splitWorkload>;

/** Small, since a failed attempt is time added to the sweep. */
const SYMBOLIC_BUDGET = { steps: 8e6, nodes: 2 ** 23 };

export class NumberVerifier implements TaskVerifier {
  readonly #signature: NumberDefinition;
  readonly #reference: Program;
  #fixedInputs?: FixedInputs;

  constructor(
    readonly materials: Materials<NumberDefinition>,
    readonly workload: () => Uint8Array,
    readonly mode: Mode = "fast",
  ) {
    const { definition, abi, modules, standIn } = materials;
    this.#signature = definition;
    this.#reference = standIn ? admitted(standIn, abi) : warmedOracle(modules.oracle, definition, abi.rules);
  }

  prepare(): FixedInputs {
    this.#fixedInputs ??= {
      edges: edgeInputs(this.#signature),
      spread: spreadInputs(this.#signature),
      ...splitWorkload(this.workload()),
    };
    return this.#fixedInputs;
  }

  screen(program: Program, remembered: readonly string[]): Screening {
    const signature = this.#signature;
    const { edges, spread, inputs, groups } = this.prepare();
    const named = Uint32Array.from(
      [...remembered, ...(signature.edges ?? [])].flatMap((text) => readInput(signature, text) ?? []),
    );

    // One module serves every list, so that it is compiled and optimised once.
    const pairing = this.#pair(program);
    const meter = new Meter(program, signature.classes.length);
    const finder = new FailureFinder(pairing, { mode: this.mode, feed: "list", probe: meter.attach });
    let failure =
      finder.firstFailureIn(named) ?? finder.firstFailureIn(edges) ?? finder.firstFailureIn(spread);
    meter.reset(finder.driver.memory);
    failure ??= finder.firstFailureIn(inputs, groups);
    if (failure !== undefined) return { counterexample: confirm(pairing, failure) };

    const classes = callsByClass(signature, inputs.length);
    return {
      measurement: { charges: meter.read(finder.driver.memory), classes },
      inputsChecked: named.length + edges.length + spread.length + inputs.length,
    };
  }

  async prove(program: Program, context: ProofContext): Promise<Proof> {
    if (await this.#isProvenSymbolically(program, context.signal)) {
      return { verdict: "proven", inputsChecked: 2 ** this.#signature.domainBits };
    }
    const problem = sweepProblem({
      task: this.materials.label,
      rules: this.materials.abi.rules,
      signature: this.#signature,
      subject: program.bytes,
      reference: this.#reference.bytes,
      referenceIsOracle: !this.materials.standIn,
      mode: this.mode,
      hashOutputs: false,
    });
    const outcome = await sweep(problem, context);
    return outcome.verdict === "wrong"
      ? outcome
      : { verdict: "proven", inputsChecked: outcome.inputsChecked };
  }

  attempt(program: Program, input: string): Attempt {
    const bits = parseInput(this.#signature, input);
    const meter = new Meter(program);
    const judge = new OneInputJudge(this.#pair(program), meter.attach);
    const ruling = judge.rule(bits);
    return { ...ruling, cost: ruling.fault ? null : totalCost(meter.read(judge.subject.memory)) };
  }

  certify(given: Uint8Array, context: ProofContext): Promise<Certification> {
    const { oracle } = this.materials.modules;
    const problem = sweepProblem({
      task: this.materials.label,
      rules: this.materials.abi.rules,
      signature: this.#signature,
      subject: given,
      reference: oracle,
      referenceIsOracle: true,
      mode: this.mode,
      hashOutputs: true,
    });
    return sweep(problem, context);
  }

  /** Only a proof is taken from the prover. All else goes to the sweep, which alone names counterexamples. */
  async #isProvenSymbolically(program: Program, signal?: AbortSignal): Promise<boolean> {
    const { abi, standIn } = this.materials;
    const { symbolicOrder: order, domainBits: bits } = this.#signature;
    if (!order || !standIn || this.mode === "plain") return false;
    const { proveEqual } = await import("../../../verifiers/prover/prover.js");
    const problem = {
      module: program.bytes,
      reference: this.#reference.bytes,
      abi,
      bits,
      order,
      budget: SYMBOLIC_BUDGET,
    };
    try {
      return (await proveEqual(problem, { signal })).verdict === "proven";
    } catch (error) {
      // It cannot follow this given, or found no memory. The sweep needs neither.
      if (error instanceof UsageError || error instanceof MachineError) return false;
      throw error;
    }
  }

  #pair(subject: Program): Pairing {
    const referenceIsOracle = !this.materials.standIn;
    return { signature: this.#signature, subject, reference: this.#reference, referenceIsOracle };
  }
}
