import { z } from "zod";
import { writeAtomically } from "../../base/files.js";
import { maskSecrets } from "../agent/secrets.js";
import { RunClock } from "./clock.js";
import { runPath } from "./folder.js";
import type { Ledger } from "./ledger.js";
import { LedgerWriter } from "./ledger-writer.js";
import { foldLedger } from "./read-run.js";
import { type Row, type RunEvent, type RunTime, timeSchema } from "./rows.js";
import type { RunState } from "./state.js";
import { DamageError, parseStored, readIfPresent } from "./stored-json.js";

const FREE_TEXT = ["detail", "reason", "name", "model", "effort"];
const LONGEST_TEXT = 4000;
const MOST_DISCLOSURES_OF_A_KIND = 20;

const clockSchema = timeSchema.extend({ schema: z.literal(1) });

function savedTime(folder: string): RunTime | undefined {
  const path = runPath(folder, "clock");
  const text = readIfPresent(path);
  try {
    return text && parseStored(clockSchema, text.toString(), path);
  } catch (error) {
    // It is written without a flush, so a power cut may leave it empty.
    if (error instanceof DamageError) return undefined;
    throw error;
  }
}

/** The only writer of an open run: it stamps each event, appends it, and keeps the state in step. */
export class Recorder {
  readonly folder: string;
  readonly state: RunState;
  readonly clock: RunClock;
  readonly secrets: () => readonly string[];
  readonly #writer: LedgerWriter;
  readonly #listeners = new Set<(row: Row) => void>();

  constructor(folder: string, ledger: Ledger, secrets: () => readonly string[]) {
    this.folder = folder;
    this.secrets = secrets;
    this.state = foldLedger(folder, ledger);
    const { time } = this.state;
    const saved = savedTime(folder);
    const isLater = saved && saved.seconds >= time.seconds && saved.activeSeconds >= time.activeSeconds;
    this.clock = new RunClock(isLater ? saved : time);
    this.#writer = new LedgerWriter(folder, ledger);
  }

  /** Calls `listener` with each row once it is on the disk. Gives the function that ends this. */
  listen(listener: (row: Row) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  record(event: RunEvent, time = this.clock.now()): void {
    const row = this.#writer.append(this.#cleaned(event), time);
    const problem = this.state.apply(row);
    if (problem) throw new Error(`jbench wrote a row that cannot stand: ${problem}`);
    for (const listener of this.#listeners) listener(row);
  }

  /** Says a thing once in a run, and only so many things of one kind. */
  disclose(kind: string, detail: string): void {
    const known = this.state.disclosed.filter((other) => other.kind === kind);
    if (known.length >= MOST_DISCLOSURES_OF_A_KIND || known.some((other) => other.detail === detail)) return;
    this.record({ type: "disclosed", kind, detail });
  }

  startWait(reason: string): void {
    if (this.state.waiting) return;
    this.clock.startWait();
    this.record({ type: "wait-started", reason });
  }

  /** Takes the time since `activeSeconds` off the active clock, once it is known to have been a wait. */
  takeBack(activeSeconds: number): void {
    this.clock.takeBack(this.clock.now().activeSeconds - activeSeconds, this.state.time.activeSeconds);
  }

  endWait(): void {
    if (!this.state.waiting) return;
    this.clock.endWait();
    this.record({ type: "wait-ended" });
  }

  /** Without this, a kill would give back all the time that the agent had spent since the last row. */
  saveClock(): void {
    writeAtomically(runPath(this.folder, "clock"), JSON.stringify({ schema: 1, ...this.clock.now() }));
  }

  close(): void {
    this.#writer.close();
  }

  #cleaned(event: RunEvent): RunEvent {
    const clean = (key: string, value: unknown) =>
      typeof value === "string" && FREE_TEXT.includes(key)
        ? maskSecrets(value, this.secrets()).slice(0, LONGEST_TEXT)
        : value;
    return JSON.parse(JSON.stringify(event, clean));
  }
}
