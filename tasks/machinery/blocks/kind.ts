import { blockAbi } from "../../../verifiers/blocks/abi.js";
import type { TaskKind } from "../kind.js";
import type { BlockDefinition } from "./schema.js";

export const blockKind: TaskKind<BlockDefinition> = {
  unit: "call",
  template: "tasks/machinery/blocks/template",
  abi: blockAbi,
  domain: ({ inputBytes }) => ({
    bits: 8 * inputBytes,
    short: `2^${8 * inputBytes}`,
    inWords: `all 2^${8 * inputBytes} inputs`,
  }),
  secondsToProve: () => 15,
  proofsInACheck: () => "few",
  schema: async () => (await import("./schema.js")).blockDefinition,
  tools: async () => (await import("./tools.js")).tools,
};
