import type { Rules } from "../../rules/rules.js";
import type { Abi } from "../../wasm/abi.js";
import { admitted } from "../../wasm/admit.js";
import type { Program } from "../../wasm/program.js";
import type { Problem } from "../parts.js";
import { type BlockShape, blockAbi } from "./abi.js";

/** What every method of proving a block task starts from. */
export interface BlockProblem extends Pick<Problem, "task"> {
  rules: Rules;
  shape: BlockShape;
  subject: Uint8Array;
  reference: Uint8Array;
  referenceIsOracle: boolean;
}

/** A program under test, and the one that says what is right. */
export interface BlockPairing {
  abi: Abi;
  subject: Program;
  reference: Program;
  referenceIsOracle: boolean;
}

export function pairingOf({
  rules,
  shape,
  subject,
  reference,
  referenceIsOracle,
}: BlockProblem): BlockPairing {
  const abi = blockAbi(shape, rules);
  return {
    abi,
    subject: admitted(subject, abi),
    reference: admitted(reference, abi, referenceIsOracle ? "oracle" : "solution"),
    referenceIsOracle,
  };
}
