import { RULES_1 } from "../rules/versions.js";
import { abiOf } from "../verifiers/numbers/signature.js";
import { stepAbi } from "../verifiers/strings/abi.js";

export const NUMBER_ABI = abiOf({ input: "u32", output: "u32", domainBits: 32 }, RULES_1);
export const STEP_ABI = stepAbi(RULES_1);
