import { closeSync, constants, fstatSync, openSync, readdirSync, readSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../base/errors.js";
import { JsonLines } from "../harness/agent/json-lines.js";

const BLOCK_BYTES = 1 << 20;
/** No CLI's log is this long, while a sparse file can be far too long to read. */
const MOST_BYTES = 2 ** 31;

/** The agent can remove or replace its files at any moment. */
function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!codeOf(error)) throw error;
    return undefined;
  }
}

function logsUnder(folder: string): string[] {
  return (unlessGone(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
    if (entry.isDirectory()) return logsUnder(join(folder, entry.name));
    return entry.isFile() && entry.name.endsWith(".jsonl") ? [join(folder, entry.name)] : [];
  });
}

/**
 * Follows the `.jsonl` files that a CLI keeps under one folder of its home. They tell call by call what its
 * output tells only at the end, or never. Links are not followed, and a pipe never blocks.
 */
export class HomeLogs<Entry> {
  readonly #folder: string;
  readonly #files = new Map<string, { position: number; lines: JsonLines }>();

  constructor(home: string, relative: string) {
    this.#folder = join(realpathSync(home), relative);
  }

  /** The entries added since the last call. */
  *read(): Generator<{ path: string; entry: Entry }> {
    for (const { path, descriptor, size } of this.#open()) {
      const file = this.#files.get(path) ?? { position: 0, lines: new JsonLines() };
      this.#files.set(path, file);
      while (file.position < size) {
        const block = Buffer.allocUnsafe(Math.min(BLOCK_BYTES, size - file.position));
        const length = readSync(descriptor, block, 0, block.length, file.position);
        if (length === 0) break;
        file.position += length;
        for (const entry of file.lines.push(block.subarray(0, length))) yield { path, entry: entry as Entry };
      }
    }
  }

  /** Passes over what earlier turns wrote. */
  skip(): this {
    for (const { path, size } of this.#open())
      this.#files.set(path, { position: size, lines: new JsonLines() });
    return this;
  }

  *#open(): Generator<{ path: string; descriptor: number; size: number }> {
    if (unlessGone(() => realpathSync(this.#folder)) !== this.#folder) return;
    for (const path of logsUnder(this.#folder)) {
      const descriptor = unlessGone(() => openSync(path, constants.O_NOFOLLOW | constants.O_NONBLOCK));
      if (descriptor === undefined) continue;
      try {
        const stats = fstatSync(descriptor);
        if (stats.isFile() && stats.size <= MOST_BYTES) yield { path, descriptor, size: stats.size };
      } finally {
        closeSync(descriptor);
      }
    }
  }
}
