import type { Rules } from "../../rules/rules.js";
import { admitted } from "../../wasm/admit.js";
import { GuardedProgram } from "../../wasm/guarded-program.js";
import type { Program } from "../../wasm/program.js";
import { abiOf, type NumberSignature } from "./signature.js";

/** Enough for each sign and exponent of a float. */
const WARM_UP_BITS = 9;

/**
 * A number task's oracle, with the data that fixed warm-up calls leave. Every later call starts from that state, so
 * its answer depends on its input alone, and yet a table that it fills on first use is not filled for each input.
 */
export function warmedOracle(bytes: Uint8Array, signature: NumberSignature, rules: Rules): Program {
  const abi = abiOf(signature, rules);
  const program = admitted(bytes, abi, "oracle");
  const oracle = new GuardedProgram(program, abi, { isOracle: true });
  let { data } = program;
  for (let call = 0; call < 2 ** WARM_UP_BITS; call++) {
    const input = ((call << (32 - WARM_UP_BITS)) | call) >>> (32 - signature.domainBits);
    // A screen or a sweep will name the fault.
    if ("fault" in oracle.call(input)) break;
    data = [oracle.keepData()];
  }
  return { ...program, data };
}
