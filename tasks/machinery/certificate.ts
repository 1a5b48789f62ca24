import { sha256 } from "../../base/hash.js";
import type { TaskFolder } from "./folder.js";
import type { Materials } from "./task.js";

export const CERTIFICATE_FILE = "certificate.json";

/** The record that a given equals its oracle on the whole domain. */
export interface Certificate {
  givenSha256: string;
  oracleSha256: string;
  verifierVersion: number;
  /** Both are null where the domain is infinite. docs/authoring.md defines the hash. */
  inputsChecked: number | null;
  outputsSha256: string | null;
}

/** The folder's certificate, if it is about these very modules and this domain. */
export function readCertificate(
  folder: TaskFolder,
  { definition, modules }: Pick<Materials, "definition" | "modules">,
): Certificate | undefined {
  const certificate = folder.stored<Certificate>(CERTIFICATE_FILE);
  const holds =
    modules.given &&
    certificate?.givenSha256 === sha256(modules.given) &&
    certificate.oracleSha256 === sha256(modules.oracle) &&
    certificate.inputsChecked === (definition.kind === "number" ? 2 ** definition.domainBits : null);
  return holds ? certificate : undefined;
}
