import { realpathSync } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import type { AgentEvent, ConfiguredAgent, Ending, Turn } from "./agent.js";
import { wellFormedEvents } from "./agent-events.js";
import { reclaimFolder } from "./agent-folder.js";
import { JsonLines } from "./json-lines.js";
import type { Sandbox } from "./sandbox.js";
import { scrubFolder } from "./scrub.js";
import { maskedChunks, maskSecrets, secretsOf } from "./secrets.js";
import { type TurnEvent, TurnRecord } from "./turn-record.js";
import type { Usage } from "./usage.js";

export type { TurnEvent };

const POLL_MS = 2000;
const LAST_WORDS_BYTES = 600;

export interface TurnHooks {
  /** What the run has used so far. */
  usage: Usage;
  signal?: AbortSignal;
  /** Keys are already masked. Reading pauses until a returned promise settles. */
  onOutput(stream: "stdout" | "stderr", bytes: Buffer): unknown;
  onEvent(event: TurnEvent): void;
}

/** Runs an agent until it ends or is stopped. When this settles, for any reason, its processes are all gone. */
export async function runTurn(
  agent: ConfiguredAgent,
  sandbox: Sandbox,
  turn: Turn,
  { usage, signal, onOutput, onEvent }: TurnHooks,
): Promise<Ending> {
  if (signal?.aborted) return { kind: "stopped" };
  const folders = [turn.home, turn.workspace].map((folder) => realpathSync.native(reclaimFolder(folder)));
  const launch = agent.launch(turn);
  const reader = agent.reader?.(turn);
  const record = new TurnRecord(agent.options, usage, turn.session);
  let secrets = secretsOf(agent);
  let lastWords: Buffer = Buffer.alloc(0);
  const failures: unknown[] = [];

  const program = await sandbox.start(launch, turn, (address) =>
    guarded(() => onEvent({ type: "blocked", address: maskSecrets(address, secrets) })),
  );

  function fail(error: unknown): void {
    failures.push(error);
    program.stop();
  }

  function guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      fail(error);
    }
  }

  function take(read: () => Iterable<AgentEvent> | undefined): void {
    for (const found of wellFormedEvents(read)) {
      // A key may have come from a log, or in pieces that only the reader has joined.
      if (found.type === "said") found.said.text = maskSecrets(found.said.text, secrets);
      const event = record.take(found);
      if (event) onEvent(event);
    }
    if (record.mismatch) program.stop();
  }

  /** A login's tokens rotate while the agent runs, so they are read again before each use. */
  function currentSecrets(): string[] {
    if (agent.reserve) secrets = [...new Set([...secrets, ...secretsOf(agent)])];
    return secrets;
  }

  function poll(): void {
    guarded(() => {
      currentSecrets();
      take(() => reader?.poll?.());
    });
  }

  async function readOutput(): Promise<void> {
    const lines = new JsonLines();
    const decoder = new StringDecoder();
    for await (const bytes of maskedChunks(program.stdout, currentSecrets)) {
      await onOutput("stdout", bytes);
      if (reader) for (const line of lines.push(bytes)) take(() => reader.read(line));
      else onEvent({ type: "said", said: { kind: "output", text: decoder.write(bytes) } });
    }
    for (const line of lines.end()) take(() => reader?.read(line));
  }

  async function readErrors(): Promise<void> {
    for await (const bytes of maskedChunks(program.stderr, currentSecrets)) {
      lastWords = Buffer.concat([lastWords, bytes]).subarray(-LAST_WORDS_BYTES);
      await onOutput("stderr", bytes);
      take(() => reader?.readErrors?.(bytes.toString()));
    }
  }

  const timer = reader && setInterval(poll, POLL_MS);
  signal?.addEventListener("abort", program.stop);
  if (signal?.aborted) program.stop();
  const [exit] = await Promise.all([
    program.exited,
    readOutput().catch(fail),
    readErrors().catch(fail),
  ]).finally(() => {
    clearInterval(timer);
    signal?.removeEventListener("abort", program.stop);
  });
  const stopped = signal?.aborted;
  poll();
  guarded(() => take(() => reader?.close?.()));
  for (const folder of folders) {
    if (!(await scrubFolder(folder, currentSecrets()))) onEvent({ type: "unscrubbed" });
  }
  if (failures.length > 0) throw failures[0];

  const ending =
    record.mismatch ??
    (stopped ? { kind: "stopped" } : record.ending(exit, reader !== undefined, lastWords.toString().trim()));
  return "detail" in ending ? { ...ending, detail: maskSecrets(ending.detail, secrets) } : ending;
}
