import { Cache } from "../../base/cache.js";
import { sha256 } from "../../base/hash.js";
import { folderOf } from "./folder.js";
import { inputCountOf } from "./kinds.js";
import { isOfficialFolder } from "./locate.js";
import type { Certificate, Task } from "./task.js";

export const CERTIFICATE_FILE = "certificate.json";

/** Verifiers before this one did not confine an oracle, so what they certified here proves nothing. */
const OLDEST_TRUSTED_VERIFIER = 2;

/** An entry is tiny, and may have cost hours. */
const register = (cache: string | null): Cache => new Cache(cache, "certificates", { forGood: true });

/** What the folder says, if it is about these very modules and this domain. Anyone can write such a file. */
export function claimedCertificate(task: Task): Certificate | undefined {
  const certificate = folderOf(task).stored<Certificate>(CERTIFICATE_FILE);
  const isAboutTask =
    task.given &&
    certificate?.givenSha256 === sha256(task.given.module) &&
    certificate.oracleSha256 === sha256(task.modules.oracle) &&
    certificate.inputsChecked === inputCountOf(task);
  return isAboutTask ? certificate : undefined;
}

/** A certificate that ships with jbench, or that a verifier still trusted has made in this process or with this cache. */
export function trustedCertificate(task: Task, cache: string | null): Certificate | undefined {
  if (isOfficialFolder(folderOf(task))) return claimedCertificate(task);
  if (task.earned) return task.earned;
  const madeHere = register(cache).getJson<Certificate>(task.digest);
  return madeHere && madeHere.verifierVersion >= OLDEST_TRUSTED_VERIFIER ? madeHere : undefined;
}

/** The one place that decides whether the given may take the oracle's place. It is much the faster of the two. */
export function standIn(task: Task, cache: string | null): Uint8Array | undefined {
  return trustedCertificate(task, cache) && task.given?.module;
}

/** Only for a certificate that is trusted already, or that this process has earned. */
export function registerCertificate(task: Task, certificate: Certificate, cache: string | null): void {
  register(cache).putJson(task.digest, certificate);
}

/** Also stores it in the folder, for readers and for shipping. */
export function recordCertificate(task: Task, certificate: Certificate, cache: string | null): void {
  registerCertificate(task, certificate, cache);
  if (!claimedCertificate(task)) folderOf(task).store(CERTIFICATE_FILE, certificate);
}

/** For a given that was refuted. */
export function revokeCertificate(task: Task, cache: string | null): void {
  register(cache).delete(task.digest);
  if (claimedCertificate(task)) folderOf(task).remove(CERTIFICATE_FILE);
}
