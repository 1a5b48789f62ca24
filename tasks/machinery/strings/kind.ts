import { inOwnTerms } from "../../../verifiers/strings/notation.js";
import { SpecReader } from "../../../verifiers/strings/spec-reader.js";
import type { StringDefinition } from "../definition.js";
import type { TaskKind } from "../kind.js";
import { notationOf, paddingOf } from "./definition.js";
import { StringExaminer } from "./examiner.js";
import { notes } from "./notes.js";
import { drawWorkload } from "./workload.js";

export const stringKind: TaskKind<StringDefinition> = {
  drawWorkload: (definition, module, spec) =>
    drawWorkload(definition, module, new SpecReader({ spec, padding: paddingOf(definition) })),
  examiner: (materials, workload, keep) => new StringExaminer(materials, workload, keep),
  inOwnTerms: (definition, counterexample) => inOwnTerms(notationOf(definition), counterexample),
  notes,
};
