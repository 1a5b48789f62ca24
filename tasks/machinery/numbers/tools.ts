import { inOwnTerms } from "../../../verifiers/numbers/notation.js";
import type { KindTools } from "../kind.js";
import { notes } from "./notes.js";
import type { NumberDefinition } from "./schema.js";
import { NumberVerifier } from "./verifier.js";
import { drawWorkload } from "./workload.js";

export const tools: KindTools<NumberDefinition> = {
  drawWorkload: ({ definition, modules }) => drawWorkload(definition, modules.workload),
  verifier: (materials, workload) => new NumberVerifier(materials, workload),
  inOwnTerms,
  notes,
};
