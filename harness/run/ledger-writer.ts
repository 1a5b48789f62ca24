import { appendFileSync, closeSync, fdatasyncSync, ftruncateSync, openSync } from "node:fs";
import { prettyJson, writeAtomically } from "../../base/files.js";
import { sha256 } from "../../base/hash.js";
import type { RunConfig } from "./config.js";
import { runPath } from "./folder.js";
import { Chain, type Ledger } from "./ledger.js";
import { type Row, type RunEvent, type RunTime, rowSchema } from "./rows.js";

export interface TimedEvent {
  event: RunEvent;
  time: RunTime;
}

/** Writes a run's three files at once. `run.json` comes last, since it is what makes the folder a run. */
export function writeLedger(
  folder: string,
  config: RunConfig,
  events: readonly TimedEvent[],
  { flush = true } = {},
): void {
  const configText = prettyJson(config);
  const chain = new Chain(configText, config.task.digest);
  let text = "";
  for (const { event, time } of events) {
    chain.extend(JSON.stringify(chain.link(event, time)));
    text += `${chain.last}\n`;
  }
  writeAtomically(runPath(folder, "ledger"), text, { flush });
  writeAtomically(runPath(folder, "seal"), chain.seal(), { flush });
  writeAtomically(runPath(folder, "config"), configText, { flush });
}

/** Appends to a ledger. A row is acknowledged, and on the disk, once `append` returns. */
export class LedgerWriter {
  readonly #folder: string;
  readonly #chain: Chain;
  readonly #descriptor: number;
  #failure?: unknown;

  /** The caller holds the run's lock. A torn line is moved to a file of its own, or completed. */
  constructor(folder: string, { chain, torn, wholeBytes, restored }: Ledger) {
    this.#folder = folder;
    this.#chain = chain;
    const path = runPath(folder, "ledger");
    this.#descriptor = openSync(path, "a");
    if (restored) {
      this.#write(Buffer.from(`${chain.last}\n`).subarray(torn.length));
    } else if (torn.length > 0) {
      writeAtomically(`${path}.torn-${sha256(torn).slice(0, 12)}`, torn, { flush: true });
      ftruncateSync(this.#descriptor, wholeBytes);
    }
    this.#seal();
  }

  append(event: RunEvent, time: RunTime): Row {
    // A failed write may have left part of a line, and nothing may follow that.
    if (this.#failure) throw this.#failure;
    const row = this.#chain.link(event, time);
    // One row that readers refuse would make the whole run unreadable.
    rowSchema.parse(row);
    try {
      const line = JSON.stringify(row);
      this.#write(`${line}\n`);
      this.#chain.extend(line);
      this.#seal();
    } catch (error) {
      this.#failure = error;
      throw error;
    }
    return row;
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  #write(data: string | Uint8Array): void {
    appendFileSync(this.#descriptor, data);
    fdatasyncSync(this.#descriptor);
  }

  #seal(): void {
    writeAtomically(runPath(this.#folder, "seal"), this.#chain.seal(), { flush: true });
  }
}
