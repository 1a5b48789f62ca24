import { MachineError } from "../../base/errors.js";
import type { Counterexample } from "../verdict.js";
import { CHUNK_INPUTS, Driver, type DriverOptions } from "./driver.js";
import { OneInputJudge, type Pairing } from "./one-input.js";
import { abiOf } from "./signature.js";

export type FailureFinderOptions = Pick<DriverOptions, "mode" | "feed" | "probe" | "keepOutputs">;

/** Finds the first input on which a subject is wrong: the driver finds the chunk, and the judge the input. */
export class FailureFinder {
  readonly driver: Driver;
  readonly #pairing: Pairing;

  constructor(pairing: Pairing, options: FailureFinderOptions) {
    this.#pairing = pairing;
    this.driver = new Driver({
      ...pairing,
      ...options,
      abi: abiOf(pairing.signature, pairing.subject.rules),
    });
  }

  /** For a finder fed by range. `onChunk` is given the outputs of each chunk that agreed, if they are kept. */
  firstFailureFrom(
    first: number,
    count: number,
    onChunk?: (records: Uint8Array) => void,
  ): number | undefined {
    for (let done = 0; done < count; done += CHUNK_INPUTS) {
      const length = Math.min(CHUNK_INPUTS, count - done);
      if (!this.driver.agree(first + done, length)) {
        return this.#single(Uint32Array.from({ length }, (_, step) => first + done + step));
      }
      onChunk?.(this.driver.records);
    }
    return undefined;
  }

  /** For a finder fed by list. `groups` holds each input's class, for the probe. */
  firstFailureIn(inputs: Uint32Array, groups?: Uint8Array): number | undefined {
    for (let done = 0; done < inputs.length; done += CHUNK_INPUTS) {
      const chunk = inputs.subarray(done, done + CHUNK_INPUTS);
      this.driver.inputs.set(chunk);
      if (groups) this.driver.groups.set(groups.subarray(done, done + CHUNK_INPUTS));
      if (!this.driver.agree(0, chunk.length)) return this.#single(chunk);
    }
    return undefined;
  }

  #single(chunk: Uint32Array): number {
    const judge = new OneInputJudge(this.#pairing);
    const failure = chunk.find((input) => !judge.agrees(input));
    if (failure === undefined) throw unconfirmed(chunk[0]);
    return failure;
  }
}

/** A counterexample is shown only once the plain path has failed on it here. */
export function confirm(pairing: Pairing, bits: number): Counterexample {
  const { right, ...counterexample } = new OneInputJudge(pairing).rule(bits);
  if (right) throw unconfirmed(bits);
  return counterexample;
}

function unconfirmed(input: number): MachineError {
  return new MachineError(
    `A failure found at or after input ${input} did not repeat, so there is no verdict. ` +
      "jbench or the machine is faulty. Please report it, with the module.",
  );
}
