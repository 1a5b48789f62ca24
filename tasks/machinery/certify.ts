import { sha256 } from "../../base/hash.js";
import type { ProofContext } from "../../verifiers/parts.js";
import { VERIFIER_VERSION } from "../../verifiers/verdict.js";
import { CERTIFICATE_FILE, claimedCertificate, recordCertificate, revokeCertificate } from "./certificate.js";
import { disagreement } from "./freeze.js";
import { withoutGiven } from "./load.js";
import type { Certificate, Task } from "./task.js";
import { givenOf } from "./task.js";
import { throughTiers } from "./tiers.js";
import { verifierFor } from "./verifier-for.js";

/** `stored` says whether the folder's certificate was written now, or was there and agrees. */
export type CertifyOutcome =
  { certificate: Certificate; stored: "written" | "confirmed" } | { problem: string };

/** Checks the given against the oracle on the whole domain, at whatever tier that takes, and records nothing. */
export async function checkGiven(
  task: Task,
  context: ProofContext,
): Promise<{ certificate: Certificate } | { problem: string; isRefuted?: true }> {
  const { source, module } = givenOf(task);
  const verifier = await verifierFor(withoutGiven(task), null);
  const outcome = await throughTiers(context, (atTier) => verifier.certify(module, atTier));
  if (outcome.verdict === "wrong")
    return { problem: disagreement(source.name, task.oracleFile, outcome.counterexample), isRefuted: true };
  if (outcome.verdict === "undecided") return { problem: outcome.reason };
  return {
    certificate: {
      givenSha256: sha256(module),
      oracleSha256: sha256(task.modules.oracle),
      verifierVersion: VERIFIER_VERSION,
      inputsChecked: outcome.inputsChecked,
      outputsSha256: outcome.outputsSha256,
    },
  };
}

/** Checks the given, and records the outcome in the cache and the folder. */
export async function certifyTask(
  task: Task,
  cache: string | null,
  context: ProofContext,
): Promise<CertifyOutcome> {
  const outcome = await checkGiven(task, context);
  if ("problem" in outcome) {
    if (outcome.isRefuted) revokeCertificate(task, cache);
    return { problem: outcome.problem };
  }
  const { certificate } = outcome;
  const earlier = claimedCertificate(task);
  recordCertificate(task, certificate, cache);
  if (!earlier) return { certificate, stored: "written" };
  if (earlier.outputsSha256 === certificate.outputsSha256) return { certificate, stored: "confirmed" };
  return {
    problem:
      `The outputs hash to ${certificate.outputsSha256}, but ${CERTIFICATE_FILE} says ${earlier.outputsSha256}. ` +
      "If that file was edited, delete it and certify again; if not, please report this.",
  };
}
