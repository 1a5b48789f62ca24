import { createHash } from "node:crypto";
import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import { z } from "zod";
import { JsonLines } from "../agent/json-lines.js";
import { type Said, saidSchema } from "../agent/said.js";
import { RULES } from "../agent/setbacks.js";
import { RUN_FILES, runPath } from "./folder.js";
import { readLedger } from "./ledger.js";
import type { Run } from "./read-run.js";
import type { FileHash, Row } from "./rows.js";
import { DamageError, refuseSpecialFile } from "./stored-json.js";
import { withNotice } from "./undecided.js";

/** In UTF-16 units. A longer text is stored as several messages of its kind, one after another. */
const LONGEST_TEXT = 2 ** 16;
const BLOCK_BYTES = 2 ** 18;

const seconds = z.number().nonnegative().nullable();

/** A line of `messages.jsonl`. It stands after the ledger's row `afterRow`, and before the next. */
const messageSchema = saidSchema.extend({
  text: z.string().max(LONGEST_TEXT),
  afterRow: z.int().nonnegative(),
  seconds,
  activeSeconds: seconds,
});

export type Message = z.infer<typeof messageSchema>;

/** `text` is the agent's own, with any markup and terminal codes: whoever shows it must keep it text. */
export interface TranscriptEntry extends Omit<Said, "kind"> {
  kind: Said["kind"] | "prompt" | "submission";
  /** Null for output that was stored without times. */
  seconds: number | null;
  activeSeconds: number | null;
  /** Of a submission: its number, from 1. `text` is the file's name. */
  submission?: number;
}

export interface TranscriptFile extends FileHash {
  /** Within the run's folder. */
  name: string;
  path: string;
}

type Transcribed = Pick<Run, "folder" | "transcript" | "messages">;

/** The files that a complete run's ledger seals: what is published, and audited, as its transcript. */
export function transcriptFiles(run: Transcribed): TranscriptFile[] {
  return (["transcript", "messages"] as const).flatMap((part) => {
    const hash = run[part];
    return hash ? [{ ...hash, name: RUN_FILES[part], path: runPath(run.folder, part) }] : [];
  });
}

/** Nothing if the file is missing, as in a run that was published without its transcript. */
function* blocksOf(path: string, sealed?: FileHash | null): Generator<Buffer> {
  if (!existsSync(path)) return;
  refuseSpecialFile(path);
  const descriptor = openSync(path, "r");
  const hash = createHash("sha256");
  try {
    for (;;) {
      const buffer = Buffer.allocUnsafe(BLOCK_BYTES);
      const block = buffer.subarray(0, readSync(descriptor, buffer));
      if (block.length === 0) break;
      hash.update(block);
      yield block;
    }
  } finally {
    closeSync(descriptor);
  }
  if (sealed && hash.digest("hex") !== sealed.sha256) {
    throw new DamageError(path, "the file does not have the hash that the ledger holds.");
  }
}

/** Pieces that end with a line where they can, and never within a surrogate pair. */
export function* piecesOf(text: string): Generator<string> {
  let rest = text;
  while (rest.length > LONGEST_TEXT) {
    const splitsPair = (rest.codePointAt(LONGEST_TEXT - 1) ?? 0) > 0xffff;
    const end = rest.lastIndexOf("\n", LONGEST_TEXT - 1) + 1 || LONGEST_TEXT - Number(splitsPair);
    yield rest.slice(0, end);
    rest = rest.slice(end);
  }
  yield rest;
}

/** All that a run without messages has: the agent's output as it came. */
export function* untimedOutput(folder: string, sealed?: FileHash | null): Generator<Message> {
  const untimed = { afterRow: 0, seconds: null, activeSeconds: null, kind: "output" } as const;
  const decoder = new StringDecoder();
  let rest = "";
  for (const block of blocksOf(runPath(folder, "transcript"), sealed)) {
    const pieces = [...piecesOf(rest + decoder.write(block))];
    rest = pieces.pop() ?? "";
    for (const text of pieces) yield { ...untimed, text };
  }
  if (rest) yield { ...untimed, text: rest };
}

function* storedMessages({ folder, transcript, messages }: Transcribed): Generator<Message> {
  const path = runPath(folder, "messages");
  // The messages of a complete run count only if its ledger seals them.
  if ((transcript && !messages) || !existsSync(path)) return yield* untimedOutput(folder, transcript);
  const lines = new JsonLines();
  for (const block of blocksOf(path, messages)) {
    for (const line of lines.push(block)) {
      const { data } = messageSchema.safeParse(line);
      if (data) yield data;
    }
  }
}

function noteOf(row: Row): string | undefined {
  switch (row.type) {
    case "opened":
      return row.row > 1 ? "The run was resumed." : undefined;
    case "wait-started":
      return `Waiting, off the active clock: ${row.reason}`;
    case "invalid":
      return `Invalid (${row.cause}): ${row.detail}`;
    case "disclosed":
      // A setback's wait has the same words.
      return Object.hasOwn(RULES, row.kind) ? undefined : row.detail;
    case "ended":
      return `The run ended: ${row.reason}.`;
    default:
      return undefined;
  }
}

/**
 * A run's transcript in order, finished or not, in constant memory: the agent's messages, and among them the
 * ledger's prompts, submissions and notes. Once all is read, throws a `DamageError` if a sealed file was altered.
 */
export function* readTranscript(run: Transcribed): Generator<TranscriptEntry> {
  const { rows, config } = readLedger(run.folder);
  let next = 0;
  function* rowsUpTo(last: number): Generator<TranscriptEntry> {
    for (; next < Math.min(last, rows.length); next++) {
      const row = rows[next];
      const time = { seconds: row.seconds, activeSeconds: row.activeSeconds };
      const note = noteOf(row);
      if (note) yield { kind: "note", ...time, text: note };
      if (row.type === "turn-started")
        yield { kind: "prompt", ...time, text: withNotice(config.settings[row.prompt], row.notice) };
      if (row.type === "submitted")
        yield { kind: "submission", ...time, text: row.name, submission: row.submission };
    }
  }

  const firstPrompt = rows.findIndex(({ type }) => type === "turn-started") + 1;
  for (const { afterRow, ...message } of storedMessages(run)) {
    yield* rowsUpTo(Math.max(afterRow, firstPrompt));
    yield message;
  }
  yield* rowsUpTo(Infinity);
}
