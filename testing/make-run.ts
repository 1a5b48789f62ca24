import { writeFileSync } from "node:fs";
import { sha256 } from "../base/hash.js";
import { type Source, textSource } from "../compilers/source.js";
import type { Said } from "../harness/agent/said.js";
import type { RunConfig, RunSettings, TaskIdentity } from "../harness/run/config.js";
import { runPath, storeModule, storeSource } from "../harness/run/folder.js";
import { readLedger } from "../harness/run/ledger.js";
import { type TimedEvent, writeLedger } from "../harness/run/ledger-writer.js";
import type { Row, RunEvent } from "../harness/run/rows.js";
import { DEFAULT_SETTINGS } from "../harness/run/settings.js";

export interface MadeSubmission {
  seconds: number;
  activeSeconds?: number;
  score: number;
  /** `proven` unless told. `wrong` passes the screen and fails the proof; `screened` is never proved. */
  verdict?: "proven" | "screened" | "wrong" | "rejected";
  source?: Source;
  module?: Uint8Array;
  cost?: number;
  toolchain?: string;
  inputsChecked?: number | null;
  /** Running totals. */
  tokens?: number;
  costUsd?: number;
}

export interface MadeRun {
  task?: Partial<TaskIdentity>;
  settings?: Partial<RunSettings>;
  config?: Partial<RunConfig>;
  start?: { source?: Source; module?: Uint8Array; score?: number; cost?: number };
  submissions?: MadeSubmission[];
  /** Recorded just before the run ends. */
  events?: RunEvent[];
  endSeconds?: number;
  endReason?: string;
  /** The agent's output. Without `messages`, the run is like one from before there were any. */
  transcript?: string;
  /** In the order of their times. Each stands after the submissions up to its time. */
  messages?: (Said & { seconds: number })[];
  complete?: boolean;
  verifierVersion?: number;
}

const UNFLUSHED = { flush: false };

function eventsOf(folder: string, made: MadeSubmission, submission: number, givenCost: number): RunEvent[] {
  const { score, verdict = "proven", toolchain = "made-up", inputsChecked = 2 ** 32 } = made;
  const source = made.source ?? textSource("as", `// submission ${submission}, scoring ${score}\n`);
  const sourceSha256 = storeSource(folder, source, UNFLUSHED);
  const events: RunEvent[] = [
    { type: "submitted", submission, name: source.name, language: source.language, sourceSha256 },
  ];
  if (made.tokens !== undefined) {
    const tokens = { input: made.tokens, cacheRead: 0, cacheWrite: 0, output: 0 };
    const costUsd = made.costUsd ?? null;
    events.push({ type: "usage", tokens, costUsd, costSource: costUsd === null ? "unknown" : "reported" });
  }
  if (verdict === "rejected") {
    const result = { verdict, moduleSha256: null, reason: "It does not compile." };
    return [...events, { type: "screened", submission, toolchain, result }];
  }
  const moduleSha256 = storeModule(folder, made.module ?? Buffer.from(`${submission} ${score}`), UNFLUSHED);
  const cost = made.cost ?? givenCost / 2 ** score;
  const result = { verdict: "screened", moduleSha256, score, cost } as const;
  events.push({ type: "screened", submission, toolchain, result });
  const counterexample = { input: "7", expected: "7", actual: "8" };
  if (verdict === "wrong") events.push({ type: "proved", moduleSha256, result: { verdict, counterexample } });
  if (verdict === "proven") events.push({ type: "proved", moduleSha256, result: { verdict, inputsChecked } });
  return events;
}

function messageLine(said: Said & { seconds: number }, rows: TimedEvent[]): string {
  const afterRow = rows.findLastIndex(({ time }) => time.seconds <= said.seconds) + 1;
  return `${JSON.stringify({ schema: 1, afterRow, activeSeconds: said.seconds, ...said })}\n`;
}

/** Writes a run in the stored format, quickly and without grading anything. Returns the folder. */
export function makeRun(folder: string, made: MadeRun = {}): string {
  const name = made.task?.name ?? "int-print";
  const task = {
    name,
    version: 1,
    digest: sha256(name),
    official: true,
    headline: true,
    givenCost: 50,
    ...made.task,
  };
  const {
    source = textSource("as", "// start\n"),
    module = Buffer.from("start"),
    score = 0,
  } = made.start ?? {};
  const createdAt = made.config?.createdAt ?? "2026-01-01T00:00:00.000Z";
  const config: RunConfig = {
    schema: 1,
    id: sha256(folder).slice(0, 16),
    createdAt,
    jbenchVersion: "0.1.0",
    task,
    author: "model",
    settings: { ...DEFAULT_SETTINGS, agent: "basic", model: "test-model", ...made.settings },
    start: {
      language: source.language,
      sourceSha256: storeSource(folder, source, UNFLUSHED),
      moduleSha256: storeModule(folder, module, UNFLUSHED),
      score,
      cost: made.start?.cost ?? task.givenCost / 2 ** score,
    },
    watched: null,
    matrix: null,
    ...made.config,
  };

  const rows: TimedEvent[] = [];
  let time = { seconds: 0, activeSeconds: 0 };
  const add = (...events: RunEvent[]) => rows.push(...events.map((event) => ({ event, time })));
  add({
    type: "opened",
    at: createdAt,
    jbenchVersion: config.jbenchVersion,
    verifierVersion: made.verifierVersion ?? 1,
    node: "20.20.0",
    platform: "linux-x64",
    cores: 2,
    concurrency: 1,
    sandbox: "bubblewrap",
    agentVersion: "1.0.0",
  });
  for (const [index, submission] of (made.submissions ?? []).entries()) {
    time = { seconds: submission.seconds, activeSeconds: submission.activeSeconds ?? submission.seconds };
    add(...eventsOf(folder, submission, index + 1, task.givenCost));
  }
  const { endSeconds = time.seconds, transcript = "" } = made;
  time = {
    seconds: endSeconds,
    activeSeconds: Math.min(endSeconds, time.activeSeconds + (endSeconds - time.seconds)),
  };
  add(...(made.events ?? []));
  writeFileSync(runPath(folder, "transcript"), transcript);
  const messages = made.messages?.map((said) => messageLine(said, rows)).join("");
  if (messages) writeFileSync(runPath(folder, "messages"), messages);
  if (made.complete ?? true) {
    const pin = (text: string) => ({ bytes: Buffer.byteLength(text), sha256: sha256(text) });
    add(
      { type: "ended", reason: made.endReason ?? "finished" },
      { type: "completed", transcript: pin(transcript), ...(messages && { messages: pin(messages) }) },
    );
  }
  writeLedger(folder, config, rows, UNFLUSHED);
  return folder;
}

/** Lets `edit` change a run in place, then recomputes every hash and the seal, as a forger would. */
export function forgeRun(folder: string, edit: (rows: Row[], config: RunConfig) => void): void {
  const { rows, config } = readLedger(folder);
  edit(rows, config);
  const events = rows.map(({ row: _number, seconds, activeSeconds, ...event }) => ({
    event: event as RunEvent,
    time: { seconds, activeSeconds },
  }));
  writeLedger(folder, config, events, UNFLUSHED);
}
