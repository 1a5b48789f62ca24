import { z } from "zod";
import { UsageError } from "../../base/errors.js";
import { prettyJson } from "../../base/files.js";
import { sha256 } from "../../base/hash.js";
import { configSchema, type RunConfig } from "./config.js";
import { runPath } from "./folder.js";
import { type Row, type RunEvent, type RunTime, rowSchema } from "./rows.js";
import { DamageError, parseStored, readIfPresent } from "./stored-json.js";

/**
 * The chain vouches for every row but the last, and the seal for that one. It is rewritten after each
 * row, so a crash can leave it behind the ledger but never ahead. It holds the whole line, from which
 * a torn copy is restored.
 */
const sealSchema = z.object({ schema: z.literal(1), rows: z.int().nonnegative(), last: z.string() });

/** The end of a chain of rows. */
export class Chain {
  readonly #taskDigest: string;
  rows = 0;
  head: string;
  last = "";

  constructor(configText: string | Uint8Array, taskDigest: string) {
    this.head = sha256(configText);
    this.#taskDigest = taskDigest;
  }

  /** The row that would come next. */
  link(event: RunEvent, { seconds, activeSeconds }: RunTime): Row {
    const row = this.rows + 1;
    return {
      schema: 1,
      row,
      seconds,
      activeSeconds,
      ...event,
      taskDigest: this.#taskDigest,
      prev: this.head,
    };
  }

  extend(line: string): void {
    this.rows += 1;
    this.head = sha256(line);
    this.last = line;
  }

  seal(): string {
    return prettyJson({ schema: 1, rows: this.rows, last: this.last });
  }
}

export interface Ledger {
  config: RunConfig;
  rows: Row[];
  chain: Chain;
  /** Whether the seal covers the last row. */
  sealed: boolean;
  /** The length of the ledger's whole lines. */
  wholeBytes: number;
  /** What follows them: part of a line, left by a crash. */
  torn: Buffer;
  /** The last row is torn in the ledger, and was taken from the seal. */
  restored: boolean;
}

/** Reads a run's configuration and rows, and checks the chain and the seal. Safe while the run goes on. */
export function readLedger(folder: string): Ledger {
  const configPath = runPath(folder, "config");
  const configText = readIfPresent(configPath);
  if (!configText) {
    throw new UsageError(`${folder} is not a run: it has no run.json. Give a folder made by \`jbench run\`.`);
  }
  const config = parseStored(configSchema, configText.toString(), configPath);

  // The seal is read first, so that a harness at work can only make the ledger longer than it says.
  const sealPath = runPath(folder, "seal");
  const sealText = readIfPresent(sealPath);
  if (!sealText) throw new DamageError(sealPath, "the file is missing.");
  const seal = parseStored(sealSchema, sealText.toString(), sealPath);

  const path = runPath(folder, "ledger");
  const bytes = readIfPresent(path) ?? Buffer.alloc(0);
  const wholeBytes = bytes.lastIndexOf("\n") + 1;
  const torn = Buffer.from(bytes.subarray(wholeBytes));
  const lines = bytes.toString("utf8", 0, wholeBytes).split("\n").slice(0, -1);
  const isStartOfSealed = torn.length > 0 && Buffer.from(seal.last).subarray(0, torn.length).equals(torn);
  const restored = lines.length === seal.rows - 1 && isStartOfSealed;
  if (restored) lines.push(seal.last);

  const chain = new Chain(configText, config.task.digest);
  const rows: Row[] = [];
  for (const line of lines) {
    const number = chain.rows + 1;
    const place = `${path} line ${number}`;
    const row = parseStored(rowSchema, line, place);
    if (row.row !== number) {
      throw new DamageError(place, `this is row ${row.row}. Rows were removed, added or reordered.`);
    }
    if (row.prev !== chain.head) {
      const changed = number === 1 ? configPath : `${path} line ${number - 1}`;
      throw new DamageError(
        changed,
        `its hash is not the one that row ${number} holds. One of them was changed.`,
      );
    }
    if (number === seal.rows && line !== seal.last) {
      throw new DamageError(place, "the row differs from its copy in seal.json. One of them was changed.");
    }
    if (row.taskDigest !== config.task.digest) {
      throw new DamageError(place, "the task digest differs from the one in run.json.");
    }
    chain.extend(line);
    rows.push(row);
  }
  if (rows.length < seal.rows) {
    throw new DamageError(
      `${path} line ${rows.length + 1}`,
      `the row is missing. The seal counts ${seal.rows}.`,
    );
  }
  return { config, rows, chain, sealed: rows.length === seal.rows, wholeBytes, torn, restored };
}
