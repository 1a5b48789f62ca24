import { closeSync, constants, fstatSync, readSync, realpathSync } from "node:fs";
import { filesUnder, openAgentFile } from "../harness/agent/agent-folder.js";
import { JsonLines } from "../harness/agent/json-lines.js";

const NEWLINE = 0x0a;
const BLOCK_BYTES = 1 << 16;
const HOLE = Buffer.alloc(BLOCK_BYTES);
const MOST_ENTRIES = 10_000;
/** What one `read` may take on. A CLI writes far less in hours, while an agent can fake any amount at once. */
const MOST = { bytes: 2 ** 28, lines: 200_000 };

function linesIn(block: Buffer): number {
  let count = 0;
  for (let at = block.indexOf(NEWLINE); at >= 0; at = block.indexOf(NEWLINE, at + 1)) count++;
  return count;
}

/**
 * Follows the `.jsonl` files that a CLI keeps under one folder of its home. They tell call by call what its
 * output tells only at the end, or never. Links are not followed, and a pipe never blocks.
 */
export class HomeLogs<Entry> {
  readonly #home: string;
  readonly #folder: string;
  readonly #files = new Map<string, { position: number; lines: JsonLines }>();

  constructor(home: string, relative: string) {
    this.#home = realpathSync.native(home);
    this.#folder = relative;
  }

  /** The entries added since the last call, or the first of them. `path` starts from the home. */
  *read(): Generator<{ path: string; entry: Entry }> {
    const left = { ...MOST };
    const unread = this.#logs()
      .map(({ path, size }) => ({ path, size, bytes: size - (this.#files.get(path)?.position ?? 0) }))
      .filter(({ bytes }) => bytes > 0);
    // A huge file must not keep the others from being read.
    const isHuge = ({ bytes }: { bytes: number }) => Number(bytes > MOST.bytes);
    for (const { path, size } of unread.sort((a, b) => isHuge(a) - isHuge(b))) {
      for (const entry of this.#readLog(path, size, left)) yield { path, entry: entry as Entry };
    }
  }

  /** Passes over what earlier turns wrote. */
  skip(): this {
    for (const { path, size } of this.#logs())
      this.#files.set(path, { position: size, lines: new JsonLines() });
    return this;
  }

  *#readLog(path: string, size: number, left: typeof MOST): Generator<object> {
    const descriptor = openAgentFile(this.#home, path, constants.O_RDONLY);
    if (descriptor === undefined) return;
    try {
      if (!fstatSync(descriptor).isFile()) return;
      const file = this.#files.get(path) ?? { position: 0, lines: new JsonLines() };
      this.#files.set(path, file);
      while (file.position < size && left.bytes > 0 && left.lines > 0) {
        const buffer = Buffer.allocUnsafe(Math.min(BLOCK_BYTES, size - file.position));
        const block = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, file.position));
        if (block.length === 0) return;
        left.bytes -= block.length;
        left.lines -= linesIn(block);
        file.position += block.length;
        // Text has no such run of zeros: the file is sparse, and only what is appended to it can count.
        if (block.equals(HOLE)) this.#files.set(path, { position: size, lines: new JsonLines() });
        if (block.equals(HOLE)) return;
        yield* file.lines.push(block);
      }
    } finally {
      closeSync(descriptor);
    }
  }

  #logs(): { path: string; size: number }[] {
    const { files } = filesUnder(this.#home, this.#folder, MOST_ENTRIES);
    return files.filter(({ path }) => path.endsWith(".jsonl")).sort((a, b) => (a.path < b.path ? -1 : 1));
  }
}
