import { inOwnTerms } from "../../../verifiers/numbers/notation.js";
import type { NumberDefinition } from "../definition.js";
import type { TaskKind } from "../kind.js";
import { NumberExaminer } from "./examiner.js";
import { notes } from "./notes.js";
import { drawWorkload } from "./workload.js";

export const numberKind: TaskKind<NumberDefinition> = {
  drawWorkload,
  examiner: (materials, workload) => new NumberExaminer(materials, workload),
  inOwnTerms,
  notes,
};
