import { times } from "../machinery/families/drawing.js";
import type { Draw } from "../machinery/families/family.js";
import { COLUMNS, type Format, ROWS } from "./format.js";
import { givenSource } from "./sources/given.js";
import { literalSource } from "./sources/literal.js";
import { specOf } from "./sources/spec.js";
import { workloadSource } from "./sources/workload.js";

export function taskOf(format: Format, goal: string): Draw {
  const { modes, modeBits, inputBytes, target } = format;
  const nameOf = (mode: number) => (modeBits > 0 ? `mode ${mode}` : "random tiles");
  const literal = literalSource(format);
  return {
    definition: {
      kind: "block",
      rules: 2,
      goal,
      classes: modes.map(({ share }, mode) => ({ name: nameOf(mode), share })),
      inputBytes,
      outputBytes: 4 * COLUMNS * ROWS,
      outputTerms: { item: "pixel", parts: target },
      cases: times(1 << modeBits, (mode) => ({
        name: mode < modes.length ? nameOf(mode) : `reserved mode ${mode}`,
        bits: times(modeBits, (bit) => (mode >> bit) & 1).join("") || ".",
      })),
    },
    files: {
      "spec.md": specOf(format),
      "oracle.ts": literal,
      "given.ts": givenSource(format),
      "plain.ts": literal,
      "workload.ts": workloadSource(format),
    },
  };
}
