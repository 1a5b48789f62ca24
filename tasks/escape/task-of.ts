import type { Draw } from "../machinery/families/family.js";
import type { Format } from "./format.js";
import { givenSource } from "./sources/given.js";
import { literalSource } from "./sources/literal.js";
import { specOf } from "./sources/spec.js";
import { workloadSource } from "./sources/workload.js";

export function taskOf(format: Format, goal: string): Draw {
  return {
    definition: {
      kind: "string",
      rules: 2,
      goal,
      encoding: "utf8",
      classes: format.classes.map(({ name, share }) => ({ name, share })),
    },
    files: {
      "spec.md": specOf(format),
      "oracle.ts": literalSource(format, "The spec of one token, word for word."),
      "given.ts": givenSource(format),
      "plain.ts": literalSource(format, "The plain start: one token a step."),
      "workload.ts": workloadSource(format),
    },
  };
}
