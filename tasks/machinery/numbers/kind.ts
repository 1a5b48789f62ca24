import { inOwnTerms } from "../../../verifiers/numbers/notation.js";
import type { NumberDefinition } from "../definition.js";
import type { TaskKind } from "../kind.js";
import { notes } from "./notes.js";
import { NumberVerifier } from "./verifier.js";
import { drawWorkload } from "./workload.js";

export const numberKind: TaskKind<NumberDefinition> = {
  drawWorkload,
  verifier: (materials, workload) => new NumberVerifier(materials, workload),
  inOwnTerms,
  notes,
};
