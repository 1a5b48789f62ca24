import type { Rules } from "../rules/rules.js";

/** Lists opcodes compactly: types that share the same operations are named together. */
function listOpcodes(opcodes: readonly string[]): string {
  const operationsByType = new Map<string, string[]>();
  for (const opcode of opcodes) {
    const [operation, type = ""] = opcode.split(".").reverse();
    operationsByType.set(type, [...(operationsByType.get(type) ?? []), operation]);
  }
  const typesByOperations = new Map<string, string[]>();
  for (const [type, operations] of operationsByType) {
    const key = operations.join(" ");
    typesByOperations.set(key, [...(typesByOperations.get(key) ?? []), type]);
  }
  return [...typesByOperations]
    .map(([operations, types]) => `${types[0] ? `${types.join(", ")}: ` : ""}\`${operations}\``)
    .join("; ");
}

/** The whole cost table in Markdown, with every admitted opcode. TASK.md and the manual both show it. */
export function describeCostTable({ cost }: Rules, withSteps = true): string {
  const {
    divideByConstant,
    remainderByConstant,
    flip,
    learnsStreaks,
    branchingSelects,
    stall,
    stallSettlesStores,
    subnormal,
    wait,
  } = cost;
  const rows = cost.groups
    .toSorted((a, b) => a.weight - b.weight)
    .map(({ name, weight, opcodes }) => `| ${weight} | ${name} | ${listOpcodes(opcodes.split(" "))} |`);
  const selectTypes = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(branchingSelects);
  return [
    "| Weight | Group | Opcodes |",
    "|---|---|---|",
    ...rows,
    "",
    `- An integer divide right after a \`const\` costs ${divideByConstant}, and a remainder ${remainderByConstant}.`,
    "- `else` is charged when the first arm runs into it.",
    `- A **flip** adds ${flip}: an \`if\`, \`br_if\` or \`br_table\` goes another way than it did the last time it ran, in`,
    "  this call or an earlier one. Its first run is never a flip. A `br_table` flips by the label that it resolves to.",
    learnsStreaks && [
      "  A two-way branch's flip is free if the streak that it ends is as long as that branch's last streak in the same way. So a",
      "  loop of fixed length is free, and a rare case is charged once. A `br_table` pays for every flip.",
    ],
    `- A \`select\` between two values of type ${selectTypes} runs as a branch, and flips as an \`if\` does.`,
    "  A `select` of integers and a `v128.bitselect` never flip.",
    `- A **stall** adds ${stall}: a load reads a byte that this call has stored, and its bytes were not all last written`,
    "  by one and the same store. Loading all or part of one store is no stall; joining several stores in one load is.",
    stallSettlesStores && "  After a stall, the stores before it cause no other.",
    subnormal && [
      `- A **subnormal** adds ${subnormal}: a float \`mul\`, \`div\` or \`sqrt\` has a subnormal number in any lane of an operand or of`,
      "  its result. An integer below 2^23 that is read as an f32 is one: convert it first.",
    ],
    withSteps &&
      wait && [
        `- A string task's next step **waits** for this one's result. So the heaviest chain of instructions that ends in the result, each`,
        `  an operand of the next, adds ${wait} times its weights. Locals, globals, blocks and calls pass a value on for nothing, and a load`,
        "  of scratch or output follows all earlier stores. A `select` follows its condition. A branch is guessed, so nothing follows its",
        "  condition unless it is charged a flip. Then the result and all later instructions do.",
      ],
  ]
    .flat()
    .filter((line) => typeof line === "string")
    .join("\n");
}
