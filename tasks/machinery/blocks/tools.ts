import type { KindTools } from "../kind.js";
import { notes } from "./notes.js";
import type { BlockDefinition } from "./schema.js";
import { BlockVerifier } from "./verifier.js";
import { drawWorkload } from "./workload.js";

export const tools: KindTools<BlockDefinition> = {
  drawWorkload,
  verifier: (materials, workload) => new BlockVerifier(materials, workload),
  inOwnTerms: (_definition, counterexample) => counterexample,
  notes,
};
