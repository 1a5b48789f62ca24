import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, UsageError } from "../../base/errors.js";
import { prettyJson, writeAtomically } from "../../base/files.js";
import { sha256 } from "../../base/hash.js";
import { readSmallFile } from "../../base/small-file.js";
import { EXTENSIONS, LANGUAGES, TEXT_LANGUAGES, type TextLanguage } from "../../compilers/languages.js";
import { decodeText, languageOf, type Source } from "../../compilers/source.js";

export const DEFINITION_FILE = "task.json";
export const SPEC_FILE = "spec.md";
const GIVEN_FILES = TEXT_LANGUAGES.map((language) => `given${EXTENSIONS[language]}`);
export const plainFile = (language: TextLanguage): string => `plain${EXTENSIONS[language]}`;
/** Every task has at least one. */
export const PLAIN_FILES = TEXT_LANGUAGES.filter((language) => LANGUAGES[language].hasPlainStart).map(
  plainFile,
);
export const ORACLE_FILES = ["oracle.ts", "oracle.c"];
export const MODULE_NAMES = ["given", "oracle", "workload"] as const;

export type ModuleName = (typeof MODULE_NAMES)[number];

const STORED_SCHEMA = 1;

/** The files of one task version. Everything in it is data or WebAssembly: loading a task runs no script. */
export class TaskFolder {
  constructor(readonly path: string) {}

  has(file: string): boolean {
    return existsSync(join(this.path, file));
  }

  /** A task may come from a stranger, so a file that is endless, huge or no regular one is refused. */
  bytes(file: string): Buffer {
    try {
      const read = readSmallFile(join(this.path, file));
      if ("bytes" in read) return read.bytes;
      throw new UsageError(`In ${dirname(join(this.path, file))}, ${read.reason}`);
    } catch (error) {
      if (codeOf(error) !== "ENOENT") throw error;
      throw new UsageError(
        `The task in ${this.path} has no ${file}. Add it, as docs/authoring.md describes.`,
      );
    }
  }

  text(file: string): string {
    return decodeText(this.bytes(file));
  }

  source(file: string): Source {
    return { name: file, language: languageOf(file) ?? "as", bytes: this.bytes(file) };
  }

  sourceFileOf(module: ModuleName): string {
    if (module === "workload") return "workload.ts";
    if (module === "oracle") return this.#firstOf(ORACLE_FILES);
    const [file = GIVEN_FILES[0], other] = GIVEN_FILES.filter((name) => this.has(name));
    if (other) throw new UsageError(`The task in ${this.path} has both ${file} and ${other}. Keep one.`);
    return file;
  }

  /** The plain start whose cost is pinned. */
  get mainPlainFile(): string {
    return this.#firstOf(PLAIN_FILES);
  }

  #firstOf(files: readonly string[]): string {
    return files.find((file) => this.has(file)) ?? files[0];
  }

  /** The hash of each file that the author writes. Line ends and encodings do not count. */
  sourceHashes({ withoutGiven = false } = {}): Record<string, string> {
    const modules = MODULE_NAMES.filter((name) => !(withoutGiven && name === "given"));
    const files = [DEFINITION_FILE, SPEC_FILE, ...modules.map((name) => this.sourceFileOf(name))];
    files.push(...PLAIN_FILES.filter((file) => file === this.mainPlainFile || this.has(file)));
    return Object.fromEntries(files.map((file) => [file, sha256(this.text(file))]));
  }

  /** One of the JSON files that jbench writes, or undefined if it is missing or damaged. */
  stored<T>(file: string): T | undefined {
    if (!this.has(file)) return undefined;
    let value: { schema?: unknown } | null;
    try {
      value = JSON.parse(this.text(file));
    } catch (error) {
      if (error instanceof UsageError) throw error;
      return undefined;
    }
    if (Number(value?.schema) > STORED_SCHEMA) {
      throw new UsageError(`${join(this.path, file)} was written by a newer jbench. Upgrade jbench.`);
    }
    return value?.schema === STORED_SCHEMA ? (value as T) : undefined;
  }

  store(file: string, value: object): void {
    this.write(file, prettyJson({ schema: STORED_SCHEMA, ...value }));
  }

  write(file: string, content: Uint8Array | string): void {
    writeAtomically(join(this.path, file), content);
  }

  remove(file: string): void {
    rmSync(join(this.path, file));
  }
}

/** The files of an instance that was drawn by this process. Its `path` is the instance's id. */
export class MemoryFolder extends TaskFolder {
  constructor(
    id: string,
    readonly files: Map<string, Uint8Array>,
  ) {
    super(id);
  }

  override has(file: string): boolean {
    return this.files.has(file);
  }

  override bytes(file: string): Buffer {
    const bytes = this.files.get(file);
    if (!bytes) throw new UsageError(`${this.path} has no ${file}.`);
    return Buffer.from(bytes);
  }

  override write(file: string, content: Uint8Array | string): void {
    this.files.set(file, new Uint8Array(Buffer.from(content)));
  }

  override remove(file: string): void {
    this.files.delete(file);
  }
}

/** The one way to a task's files, which need not be on a disk. */
export function folderOf({ folder, files }: { folder: string; files?: Map<string, Uint8Array> }): TaskFolder {
  return files ? new MemoryFolder(folder, files) : new TaskFolder(folder);
}

export function frozenFileOf(module: ModuleName): string {
  return `frozen/${module}.wasm`;
}
