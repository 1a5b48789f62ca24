import type { Draw } from "../machinery/families/family.js";
import { casesOf } from "./cases.js";
import { CHANNELS, type Format } from "./format.js";
import { givenSource } from "./sources/given.js";
import { oracleSource, plainSource } from "./sources/literal.js";
import { specOf } from "./sources/spec.js";
import { workloadSource } from "./sources/workload.js";

export function taskOf(format: Format, goal: string): Draw {
  return {
    definition: {
      kind: "block",
      rules: 2,
      goal,
      classes: format.modes.map(({ share }, mode) => ({ name: `mode ${mode}`, share })),
      inputBytes: 16,
      outputBytes: 64,
      outputTerms: { item: "pixel", parts: CHANNELS },
      cases: casesOf(format),
    },
    files: {
      "spec.md": specOf(format),
      "oracle.ts": oracleSource(format),
      "given.ts": givenSource(format),
      "plain.ts": plainSource(format),
      "workload.ts": workloadSource(format),
    },
  };
}
