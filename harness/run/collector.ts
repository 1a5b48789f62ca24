import { closeSync, constants, lstatSync, openSync, readdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../base/errors.js";
import { sha256 } from "../../base/hash.js";
import { EXTENSIONS } from "../../compilers/languages.js";
import { isSolutionName, languageOf, readSourceFile } from "../../compilers/source.js";
import { maskSecrets } from "../agent/secrets.js";
import { OUTBOX } from "../workspace/layout.js";
import { type StoredSource, storeSource } from "./folder.js";
import type { Recorder } from "./recorder.js";

const OUTBOX_NAME = /^\d{13}-[\w-]+\.\w+$/;
/** A flood of files must not keep the harness from its budgets and signals. */
const FILES_A_POLL = 32;

/** The agent may remove, replace or lock anything in its workspace at any moment. */
function tolerantly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    const isAgentsDoing = /^(ENOENT|ENOTDIR|EISDIR|ELOOP|EACCES|EPERM|ENAMETOOLONG)$/.test(
      codeOf(error) ?? "",
    );
    if (!isAgentsDoing) throw error;
    return undefined;
  }
}

function keyOf({ language, sourceSha256 }: StoredSource): string {
  return `${language} ${sourceSha256}`;
}

/** Takes copies of the solutions in a workspace, and of the files that `jbench grade` saw there. */
export class Collector {
  readonly #recorder: Recorder;
  readonly #workspace: string;
  /** The same bytes count once in a run, so that no poll, regrade or resume doubles a submission. */
  readonly #seen: Set<string>;
  readonly #solutions = new Map<string, { signature: string; reads: number; skipped?: string }>();
  readonly #unremovable = new Set<string>();

  /** `workspace` is a real path. */
  constructor(recorder: Recorder, workspace: string) {
    const { config, submissions } = recorder.state;
    this.#recorder = recorder;
    this.#workspace = workspace;
    this.#seen = new Set([config.start, ...submissions].map(keyOf));
  }

  /** Returns whether more files are waiting. */
  poll(): boolean {
    // The outbox holds what came before the present solution.
    if (this.#pollOutbox()) return true;
    const names = tolerantly(() => readdirSync(this.#workspace)) ?? [];
    for (const name of names.filter(isSolutionName).sort()) this.#pollSolution(name);
    return false;
  }

  #pollOutbox(): boolean {
    const outbox = join(this.#workspace, OUTBOX);
    const descriptor = tolerantly(() => openSync(outbox, constants.O_RDONLY | constants.O_DIRECTORY));
    if (descriptor === undefined) return false;
    try {
      // Files are read and removed here, so a link must not lead elsewhere, even one made after the check.
      const pinned = process.platform === "linux" ? `/proc/self/fd/${descriptor}` : outbox;
      if (tolerantly(() => realpathSync.native(pinned)) !== outbox) return false;
      const names = (tolerantly(() => readdirSync(pinned)) ?? [])
        .filter((name) => OUTBOX_NAME.test(name) && !this.#unremovable.has(name))
        .sort();
      for (const name of names.slice(0, FILES_A_POLL)) this.#takeFromOutbox(pinned, name);
      return names.length > FILES_A_POLL;
    } finally {
      closeSync(descriptor);
    }
  }

  #takeFromOutbox(outbox: string, name: string): void {
    const language = languageOf(name);
    const reason = language && this.#take(join(outbox, name), `solution${EXTENSIONS[language]}`);
    if (reason) this.#recorder.record({ type: "skipped", name, reason });
    const isRemoved = tolerantly(() => {
      unlinkSync(join(outbox, name));
      return true;
    });
    if (!isRemoved) this.#unremovable.add(name);
  }

  #pollSolution(name: string): void {
    const path = join(this.#workspace, name);
    const stats = tolerantly(() => lstatSync(path, { bigint: true }));
    if (!stats) return;
    const signature = `${stats.ino} ${stats.size} ${stats.ctimeNs}`;
    const known = this.#solutions.get(name);
    const reads = known?.signature === signature ? known.reads : 0;
    // File times are coarse: an edit just after the first read may leave the signature as it was.
    if (reads >= 2) return;
    const skipped = this.#take(path, name);
    if (skipped && skipped !== known?.skipped)
      this.#recorder.record({ type: "skipped", name, reason: skipped });
    this.#solutions.set(name, { signature, reads: reads + 1, skipped });
  }

  /** Returns why the file cannot be a submission, if it cannot. */
  #take(path: string, name: string): string | undefined {
    const recorder = this.#recorder;
    const file = tolerantly(() => readSourceFile(path, { followLinks: false }));
    if (!file || "reason" in file) return file?.reason;
    const { language } = file.source;
    const bytes = maskSecrets(file.source.bytes, recorder.secrets());
    const stored = { language, sourceSha256: sha256(bytes) };
    // An editor empties a file before it writes it.
    if (bytes.length === 0 || this.#seen.has(keyOf(stored))) return undefined;

    // An agent that submits is not waiting.
    recorder.endWait();
    const time = recorder.clock.now();
    storeSource(recorder.folder, { name, language, bytes });
    recorder.record(
      { type: "submitted", submission: recorder.state.submissions.length + 1, name, ...stored },
      time,
    );
    this.#seen.add(keyOf(stored));
    return undefined;
  }
}
