import { UsageError } from "../../base/errors.js";
import type { Abi } from "../../wasm/abi.js";
import type { Fault } from "../../wasm/fault.js";
import { GuardedProgram } from "../../wasm/guarded-program.js";
import type { AttachProbe } from "../../wasm/probe.js";
import type { Program } from "../../wasm/program.js";
import type { Counterexample } from "../verdict.js";
import { isNanBits } from "./float-bits.js";
import { formatInput, formatText, hexBits } from "./notation.js";
import { abiOf, type NumberSignature } from "./signature.js";

/** A program under test, and the one that says what is right. */
export interface Pairing {
  signature: NumberSignature;
  subject: Program;
  reference: Program;
  referenceIsOracle: boolean;
}

export interface Ruling extends Counterexample {
  right: boolean;
}

/** Two answers are the same result if, and only if, their `value`s are equal. A fault has none. */
interface Answer {
  value?: string;
  shown: string;
  fault?: Fault["kind"];
}

/** Rules on one input at a time, with every guard in place. It defines what "the same result" means. */
export class OneInputJudge {
  readonly subject: GuardedProgram;
  readonly #reference: GuardedProgram;
  readonly #signature: NumberSignature;
  readonly #abi: Abi;

  constructor({ signature, subject, reference, referenceIsOracle }: Pairing, probe?: AttachProbe) {
    this.#signature = signature;
    this.#abi = abiOf(signature, subject.rules);
    this.subject = new GuardedProgram(subject, this.#abi, { probe });
    this.#reference = new GuardedProgram(reference, this.#abi, { isOracle: referenceIsOracle });
  }

  agrees(input: number): boolean {
    const { value } = this.#ask(this.#reference, input);
    return value !== undefined && value === this.#ask(this.subject, input).value;
  }

  /** Throws if the reference itself fails, since that says nothing of the subject. */
  rule(bits: number): Ruling {
    const input = formatInput(this.#signature, bits);
    const [expected, actual] = [this.#reference, this.subject].map((program) => this.#ask(program, bits));
    if (expected.value === undefined) {
      throw new UsageError(`The task's oracle fails on input ${input} (${expected.shown}). Mend oracle.ts.`);
    }
    const right = expected.value === actual.value;
    return {
      input,
      expected: expected.shown,
      actual: actual.shown,
      ...(actual.fault && { fault: actual.fault }),
      right,
    };
  }

  #ask(program: GuardedProgram, input: number): Answer {
    const outcome = program.call(input);
    if ("fault" in outcome) return { shown: outcome.fault.text, fault: outcome.fault.kind };
    const { result } = outcome;
    const { output } = this.#signature;
    if (output !== "text") {
      const shown = hexBits(result);
      return { value: output === "f32" && isNanBits(result) ? "NaN" : shown, shown };
    }
    const { start, end } = this.#abi.memory.output;
    if (result > end - start)
      return { shown: `returned length ${result | 0}, outside 0 to ${end - start}`, fault: "length" };
    const bytes = program.page.subarray(start, start + result);
    return { value: bytes.join(), shown: formatText(bytes) };
  }
}
