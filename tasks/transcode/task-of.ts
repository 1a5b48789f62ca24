import type { Draw } from "../machinery/families/family.js";
import type { Format } from "./format.js";
import { givenSource } from "./sources/given.js";
import type { Reach } from "./sources/kernels.js";
import { oracleSource, plainSource } from "./sources/literal.js";
import { specOf } from "./sources/spec.js";
import { workloadSource } from "./sources/workload.js";

export function taskOf(format: Format, goal: string, reach: Reach): Draw {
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
      "oracle.ts": oracleSource(format),
      "given.ts": givenSource(format, reach),
      "plain.ts": plainSource(format),
      "workload.ts": workloadSource(format),
    },
  };
}
