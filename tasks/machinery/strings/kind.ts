import { stepAbi } from "../../../verifiers/strings/abi.js";
import type { TaskKind } from "../kind.js";
import type { StringDefinition } from "./schema.js";

export const stringKind: TaskKind<StringDefinition> = {
  unit: "byte",
  template: "tasks/machinery/strings/template",
  abi: (_definition, rules) => stepAbi(rules),
  domain: () => ({ bits: null, short: "strings", inWords: "every string of every length" }),
  secondsToProve: () => 10,
  proofsInACheck: () => "few",
  schema: async () => (await import("./schema.js")).stringDefinition,
  tools: async () => (await import("./tools.js")).tools,
};
