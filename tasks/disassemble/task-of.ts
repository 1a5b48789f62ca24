import type { Draw } from "../machinery/families/family.js";
import type { Isa } from "./isa.js";
import { givenSource } from "./sources/given.js";
import { literalSource } from "./sources/literal.js";
import { specOf } from "./sources/spec.js";
import { workloadSource } from "./sources/workload.js";

export function taskOf(isa: Isa, goal: string): Draw {
  const literal = literalSource(isa);
  return {
    definition: {
      kind: "number",
      rules: 2,
      goal,
      classes: [
        ...isa.formats.map(({ opcode, title, share }) => ({ name: `opcode ${opcode}: ${title}`, share })),
        { name: "random words", share: isa.randomShare },
      ],
      input: "u32",
      output: "text",
      domainBits: isa.bits,
      argument: "word",
    },
    files: {
      "spec.md": specOf(isa),
      "oracle.ts": literal,
      "given.ts": givenSource(isa),
      "plain.ts": literal,
      "workload.ts": workloadSource(isa),
    },
  };
}
