import { rmSync } from "node:fs";
import { join } from "node:path";
import { Cache } from "../../base/cache.js";
import { sha256 } from "../../base/hash.js";
import { TaskFolder } from "./folder.js";
import { inputCountOf } from "./kinds.js";
import { isOfficialFolder } from "./locate.js";
import type { Task } from "./task.js";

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

/** Verifiers before this one did not confine an oracle, so what they certified here proves nothing. */
const OLDEST_TRUSTED_VERIFIER = 2;

const register = (cache: string | null): Cache => new Cache(cache, "certificates");

/** What the folder says, if it is about these very modules and this domain. Anyone can write such a file. */
export function claimedCertificate(task: Task): Certificate | undefined {
  const certificate = new TaskFolder(task.folder).stored<Certificate>(CERTIFICATE_FILE);
  const isAboutTask =
    task.given &&
    certificate?.givenSha256 === sha256(task.given.module) &&
    certificate.oracleSha256 === sha256(task.modules.oracle) &&
    certificate.inputsChecked === inputCountOf(task);
  return isAboutTask ? certificate : undefined;
}

/** A certificate that ships with jbench, or that a verifier still trusted has made with this cache. */
export function trustedCertificate(task: Task, cache: string | null): Certificate | undefined {
  if (isOfficialFolder(new TaskFolder(task.folder))) return claimedCertificate(task);
  const madeHere = register(cache).getJson<Certificate>(task.digest);
  return madeHere && madeHere.verifierVersion >= OLDEST_TRUSTED_VERIFIER ? madeHere : undefined;
}

/** The one place that decides whether the given may take the oracle's place. It is much the faster of the two. */
export function standIn(task: Task, cache: string | null): Uint8Array | undefined {
  return trustedCertificate(task, cache) && task.given?.module;
}

/** Only for a certificate that this process has earned. The folder's copy is for readers, and for shipping. */
export function recordCertificate(task: Task, certificate: Certificate, cache: string | null): void {
  register(cache).putJson(task.digest, certificate);
  if (!claimedCertificate(task)) new TaskFolder(task.folder).store(CERTIFICATE_FILE, certificate);
}

/** For a given that was refuted. */
export function revokeCertificate(task: Task, cache: string | null): void {
  register(cache).delete(task.digest);
  if (claimedCertificate(task)) rmSync(join(task.folder, CERTIFICATE_FILE));
}
