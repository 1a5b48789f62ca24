import type { Draw } from "../machinery/families/family.js";
import { type Format, layoutOf, TEXT_BYTES } from "./format.js";
import { givenSource } from "./sources/given.js";
import { literalSource } from "./sources/literal.js";
import { specOf } from "./sources/spec.js";
import { workloadSource } from "./sources/workload.js";

export function taskOf(format: Format, goal: string): Draw {
  const { mechanisms, classes } = format;
  const { fields, stateBytes, marks } = layoutOf(mechanisms);
  const state = fields.filter(({ name, bits }) => name === "region" && bits > 1).map(({ at }) => at);
  const delimiters = [...new Set(mechanisms.flatMap(({ delimiters = [] }) => delimiters))];
  const literal = literalSource(mechanisms);
  return {
    definition: {
      kind: "block",
      rules: 2,
      goal,
      classes: classes.map(({ name, share }) => ({ name, share })),
      inputBytes: stateBytes + TEXT_BYTES,
      outputBytes: stateBytes + 8 * marks.length,
      stateBytes,
      ...(state.length > 0 && { steering: { state, delimiters } }),
    },
    files: {
      "spec.md": specOf(format),
      "oracle.ts": literal,
      "given.ts": givenSource(mechanisms),
      "plain.ts": literal,
      "workload.ts": workloadSource(format),
    },
  };
}
