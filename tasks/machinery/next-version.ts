import { mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { MachineError } from "../../base/errors.js";
import { prettyJson } from "../../base/files.js";
import { sha256 } from "../../base/hash.js";
import type { Compiler } from "../../compilers/compiler.js";
import { EXTENSIONS } from "../../compilers/languages.js";
import { decodeText, type Source } from "../../compilers/source.js";
import { VERIFIER_VERSION } from "../../verifiers/verdict.js";
import { recordCertificate, trustedCertificate } from "./certificate.js";
import type { Provenance } from "./common-fields.js";
import { DEFINITION_FILE, TaskFolder } from "./folder.js";
import { freezeTask } from "./freeze.js";
import { copyTask, readTask } from "./load.js";
import { taskNameFrom } from "./scaffold.js";
import type { Task } from "./task.js";
import { givenOf } from "./task.js";

/** Writes the version after `task`, with another given. The caller has proven the module of `provenance`. */
export async function writeNextVersion(
  task: Task,
  given: { source: Source; provenance: Provenance },
  destination: TaskFolder,
  { compiler, cache }: { compiler: Compiler; cache: string | null },
): Promise<Task> {
  const { source, provenance } = given;
  // Built beside its place and then moved, so that a failure leaves no half-made version.
  mkdirSync(dirname(destination.path), { recursive: true });
  const staging = mkdtempSync(join(dirname(destination.path), ".promote-"));
  try {
    const draft = new TaskFolder(join(staging, "task"));
    copyTask(task, draft.path);
    rmSync(join(draft.path, givenOf(task).source.name));
    draft.write(`given${EXTENSIONS[source.language]}`, decodeText(source.bytes));
    // With another given, an instance is no longer what its family draws, but a task of its own.
    const name = task.instance ? taskNameFrom(task.name) : task.name;
    const definition = { ...task.definition, name, draw: undefined, version: task.version + 1, provenance };
    draft.write(DEFINITION_FILE, prettyJson(definition));

    const givenSha256 = sha256(givenOf(await freezeTask(draft, compiler)).module);
    if (givenSha256 !== provenance.moduleSha256) {
      throw new MachineError(
        "The source built to another module than the one just proven. Promote it again.",
      );
    }
    renameSync(draft.path, destination.path);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  const next = readTask(destination);
  // The new given was proven equal to the old, which was certified equal to the oracle.
  const certificate = trustedCertificate(task, cache);
  if (certificate) {
    recordCertificate(
      next,
      { ...certificate, givenSha256: provenance.moduleSha256, verifierVersion: VERIFIER_VERSION },
      cache,
    );
  }
  return next;
}
