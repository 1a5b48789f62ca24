import { inOwnTerms } from "../../../verifiers/strings/notation.js";
import { SpecReader } from "../../../verifiers/strings/spec-reader.js";
import type { KindTools } from "../kind.js";
import { notationOf, tokenSpecOf } from "./definition.js";
import { notes } from "./notes.js";
import type { StringDefinition } from "./schema.js";
import { StringVerifier } from "./verifier.js";
import { drawWorkload } from "./workload.js";

export const tools: KindTools<StringDefinition> = {
  drawWorkload: (materials) =>
    drawWorkload(materials.definition, materials.modules.workload, new SpecReader(tokenSpecOf(materials))),
  verifier: (materials, workload, keep) => new StringVerifier(materials, workload, keep),
  inOwnTerms: (definition, counterexample) => inOwnTerms(notationOf(definition), counterexample),
  notes,
};
