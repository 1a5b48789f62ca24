import { inOwnTerms } from "../../../verifiers/strings/notation.js";
import { SpecReader } from "../../../verifiers/strings/spec-reader.js";
import type { StringDefinition } from "../definition.js";
import type { TaskKind } from "../kind.js";
import { notationOf, paddingOf } from "./definition.js";
import { notes } from "./notes.js";
import { StringVerifier } from "./verifier.js";
import { drawWorkload } from "./workload.js";

export const stringKind: TaskKind<StringDefinition> = {
  drawWorkload: (definition, module, spec) =>
    drawWorkload(definition, module, new SpecReader({ spec, padding: paddingOf(definition) })),
  verifier: (materials, workload, keep) => new StringVerifier(materials, workload, keep),
  inOwnTerms: (definition, counterexample) => inOwnTerms(notationOf(definition), counterexample),
  notes,
};
