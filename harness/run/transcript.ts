import { createHash } from "node:crypto";
import { appendFileSync, closeSync, existsSync, fstatSync, fsyncSync, openSync, readSync } from "node:fs";
import { open } from "node:fs/promises";
import type { Said } from "../agent/said.js";
import { runPath } from "./folder.js";
import { type Message, piecesOf, untimedOutput } from "./read-transcript.js";
import type { Recorder } from "./recorder.js";
import type { FileHash } from "./rows.js";

/** One turn's output, as it came and as messages. Both go straight to the disk, however long they get. */
export class Transcript {
  readonly #recorder: Recorder;
  readonly #descriptors: { stdout: number; stderr: number; messages: number };

  constructor(recorder: Recorder) {
    const { folder } = recorder;
    const hadMessages = existsSync(runPath(folder, "messages"));
    this.#recorder = recorder;
    this.#descriptors = {
      stdout: openSync(runPath(folder, "transcript"), "a"),
      stderr: openSync(runPath(folder, "agentErrors"), "a"),
      messages: openSync(runPath(folder, "messages"), "a+"),
    };
    if (hadMessages) this.#endTornLine();
    else for (const message of untimedOutput(folder)) this.#write(message);
  }

  append(stream: "stdout" | "stderr", bytes: Uint8Array): void {
    appendFileSync(this.#descriptors[stream], bytes);
  }

  say(said: Said): void {
    const place = { afterRow: this.#recorder.state.rows, ...this.#recorder.clock.now() };
    for (const text of piecesOf(said.text)) this.#write({ ...place, ...said, text });
  }

  close(): void {
    fsyncSync(this.#descriptors.stdout);
    fsyncSync(this.#descriptors.messages);
    for (const descriptor of Object.values(this.#descriptors)) closeSync(descriptor);
  }

  #write(message: Message): void {
    appendFileSync(this.#descriptors.messages, `${JSON.stringify({ schema: 1, ...message })}\n`);
  }

  /** A crash can leave part of a line, which must not swallow the next. */
  #endTornLine(): void {
    const { messages } = this.#descriptors;
    const last = Buffer.from("\n");
    readSync(messages, last, 0, 1, Math.max(0, fstatSync(messages).size - 1));
    if (last.toString() !== "\n") appendFileSync(messages, "\n");
  }
}

export async function hashTranscript(
  folder: string,
  part: "transcript" | "messages" = "transcript",
): Promise<FileHash> {
  const file = await open(runPath(folder, part), "a+");
  const hash = createHash("sha256");
  const buffer = Buffer.alloc(1 << 20);
  try {
    for (let bytes = 0; ; ) {
      const { bytesRead } = await file.read(buffer, 0, buffer.length, bytes);
      if (bytesRead === 0) return { bytes, sha256: hash.digest("hex") };
      hash.update(buffer.subarray(0, bytesRead));
      bytes += bytesRead;
    }
  } finally {
    await file.close();
  }
}

/** What the ledger's last row says of the transcript's files. */
export async function sealTranscript(folder: string): Promise<{ transcript: FileHash; messages?: FileHash }> {
  const transcript = await hashTranscript(folder);
  if (!existsSync(runPath(folder, "messages"))) return { transcript };
  return { transcript, messages: await hashTranscript(folder, "messages") };
}
