import { lstatSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../base/hash.js";
import type { Unreadable } from "../../base/small-file.js";
import { EXTENSIONS } from "../../compilers/languages.js";
import { isSolutionName, languageOf, readSourceFile } from "../../compilers/source.js";
import { entriesOf, holdFolder, inFolder, tolerantly } from "../agent/agent-folder.js";
import { maskSecrets } from "../agent/secrets.js";
import { OUTBOX } from "../workspace/layout.js";
import { type StoredSource, storeSource } from "./folder.js";
import type { Recorder } from "./recorder.js";

const OUTBOX_NAME = /^\d{13}-[\w-]+\.\w+$/;
/** A flood of files must not keep the harness from its budgets and signals. */
const FILES_A_POLL = 32;
const MOST_ENTRIES = 10_000;
const MOST_SKIPPED_ROWS = 100;
const USUAL_NAMES = Object.values(EXTENSIONS).map((extension) => `solution${extension}`);

function namesIn(folder: string): string[] {
  return entriesOf(folder, MOST_ENTRIES).map(({ name }) => name);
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
  readonly #solutions = new Map<string, { signature: string; reads: number }>();
  /** Why a file was last passed over, so that it is said once. */
  readonly #skipped = new Map<string, string>();
  #skippedRows = 0;
  /** What is left of the last listing of the outbox. */
  #backlog: string[] = [];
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
    // The outbox holds what came before the present solution, and an old listing may lack some of that.
    const wasBehind = this.#backlog.length > 0;
    if (!wasBehind) this.#listOutbox();
    this.#takeBatch();
    if (!wasBehind && this.#backlog.length === 0) this.#pollSolutions();
    return this.#backlog.length > 0;
  }

  /** Takes what is there now. It lists the outbox once, so a writer that never stops cannot hold it. */
  drain(): void {
    this.#listOutbox();
    while (this.#backlog.length > 0) this.#takeBatch();
    this.#pollSolutions();
  }

  #listOutbox(): void {
    const names = inFolder(this.#workspace, OUTBOX, namesIn) ?? [];
    if (names.length === MOST_ENTRIES) {
      const detail = `The outbox held ${MOST_ENTRIES} files or more at once, so some may not have been seen.`;
      this.#recorder.disclose("flood", detail);
    }
    this.#backlog = names.filter((name) => OUTBOX_NAME.test(name) && !this.#unremovable.has(name)).sort();
  }

  #takeBatch(): void {
    const names = this.#backlog.splice(0, FILES_A_POLL);
    const outbox = names.length > 0 ? holdFolder(this.#workspace, OUTBOX) : undefined;
    if (!outbox) return;
    try {
      for (const name of names) this.#takeFromOutbox(outbox.path, name);
    } finally {
      outbox.release();
    }
  }

  #takeFromOutbox(outbox: string, name: string): void {
    const language = languageOf(name);
    const unread = language && this.#take(join(outbox, name), `solution${EXTENSIONS[language]}`);
    this.#noteSkipped(name, unread?.reason);
    if (unread?.isBusy) return;
    const isRemoved = tolerantly(() => {
      unlinkSync(join(outbox, name));
      return true;
    });
    if (!isRemoved) this.#unremovable.add(name);
  }

  /** The usual names are tried even if the listing stops short of them. */
  #pollSolutions(): void {
    const listed = (inFolder(this.#workspace, ".", namesIn) ?? []).filter(isSolutionName);
    const names = [...new Set([...USUAL_NAMES, ...listed])].slice(0, FILES_A_POLL);
    for (const name of names.sort()) this.#pollSolution(name);
  }

  #pollSolution(name: string): void {
    const path = join(this.#workspace, name);
    const stats = tolerantly(() => lstatSync(path, { bigint: true, throwIfNoEntry: false }));
    if (!stats) return;
    const signature = `${stats.ino} ${stats.size} ${stats.ctimeNs}`;
    const known = this.#solutions.get(name);
    const reads = known?.signature === signature ? known.reads : 0;
    // File times are coarse: an edit just after the first read may leave the signature as it was.
    if (reads >= 2) return;
    const unread = this.#take(path, name);
    this.#noteSkipped(name, unread?.reason);
    if (!unread?.isBusy) this.#solutions.set(name, { signature, reads: reads + 1 });
  }

  #noteSkipped(name: string, reason?: string): void {
    if (!reason) this.#skipped.delete(name);
    else if (reason !== this.#skipped.get(name) && this.#skippedRows++ < MOST_SKIPPED_ROWS) {
      this.#skipped.set(name, reason);
      this.#recorder.record({ type: "skipped", name, reason });
    }
  }

  /** Returns why the file cannot be a submission, if it cannot. */
  #take(path: string, name: string): Unreadable | undefined {
    const recorder = this.#recorder;
    const file = tolerantly(() => readSourceFile(path, { followLinks: false }));
    if (!file || "reason" in file) return file;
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
