import { formatCount } from "../../../base/format.js";
import { abiOf } from "../../../verifiers/numbers/signature.js";
import type { TaskKind } from "../kind.js";
import type { NumberDefinition } from "./schema.js";

/** A domain up to this size is swept in a moment. */
const SMALL_DOMAIN_BITS = 24;
const NANOSECONDS_AN_INPUT = { fixed: 8, perCost: 0.1 };

export const numberKind: TaskKind<NumberDefinition> = {
  unit: "call",
  template: "tasks/machinery/numbers/template",
  abi: abiOf,
  domain: ({ domainBits: bits }) => ({
    bits,
    short: `2^${bits}`,
    inWords: `all ${formatCount(2 ** bits)} inputs`,
  }),
  secondsToProve: ({ domainBits }, cost) =>
    (2 ** domainBits * (NANOSECONDS_AN_INPUT.fixed + NANOSECONDS_AN_INPUT.perCost * cost)) / 1e9,
  proofsInACheck: ({ domainBits }) => (domainBits <= SMALL_DOMAIN_BITS ? "many" : "none"),
  schema: async () => (await import("./schema.js")).numberDefinition,
  tools: async () => (await import("./tools.js")).tools,
};
