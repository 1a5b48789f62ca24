import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { ConfiguredAgent } from "./agent.js";

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL/i;
/** Shorter values, such as "1" or "dummy", are no keys, and masking them would damage ordinary text. */
const SHORTEST_GIVEN = 8;
/** A variable that the agent is not given must look more like a key, so that a password "function" spoils nothing. */
const SHORTEST_OTHER = 16;
const ASTERISK = 0x2a;

function longEnough(secrets: string[]): string[] {
  return [...new Set(secrets.map((secret) => secret.trim()))].filter(
    ({ length }) => length >= SHORTEST_GIVEN,
  );
}

/** The keys among this process's variables. `given` names those that an agent is given. */
export function secretsInEnvironment(given: readonly string[] = []): string[] {
  const values = Object.entries(process.env).flatMap(([name, value = ""]) => {
    // Names such as SSH_KEY_FILE and MAX_TOKENS hold paths and numbers.
    const isKey = SECRET_NAME.test(name) && !/^\d+$/.test(value) && !(isAbsolute(value) && existsSync(value));
    return isKey && (given.includes(name) || value.length >= SHORTEST_OTHER) ? [value] : [];
  });
  return longEnough(values);
}

/** The keys that an agent is given, and every other key in this process's environment. */
export function secretsOf(agent: Pick<ConfiguredAgent, "options" | "secrets">): string[] {
  return longEnough([...secretsInEnvironment(agent.options.env), ...(agent.secrets?.() ?? [])]);
}

/** Overwrites each secret with as many asterisks, so that JSON and binary files stay well formed. */
export function maskSecrets(data: string, secrets: readonly string[]): string;
export function maskSecrets(data: Uint8Array, secrets: readonly string[]): Buffer;
export function maskSecrets(data: string | Uint8Array, secrets: readonly string[]): string | Buffer {
  const original = Buffer.from(data);
  const masked = Buffer.from(original);
  for (const secret of secrets) {
    const length = Buffer.byteLength(secret);
    for (let at = original.indexOf(secret); at >= 0; at = original.indexOf(secret, at + 1)) {
      masked.fill(ASTERISK, at, at + length);
    }
  }
  return typeof data === "string" ? masked.toString() : masked;
}

/** Masks a stream. The end of a chunk is held back only while it could be the start of a secret. */
export async function* maskedChunks(
  chunks: AsyncIterable<Buffer>,
  secrets: () => readonly string[],
): AsyncGenerator<Buffer> {
  let held: Buffer = Buffer.alloc(0);
  let heldMasked: Buffer = held;
  for await (const chunk of chunks) {
    const current = secrets();
    const bytes = held.length > 0 ? Buffer.concat([held, chunk]) : chunk;
    const masked = current.length > 0 ? maskSecrets(bytes, current) : bytes;
    // What is held may also be the end of a secret that has already been found.
    for (const [at, byte] of heldMasked.entries()) if (byte === ASTERISK) masked[at] = ASTERISK;
    const safe = bytes.length - Math.max(0, ...current.map((secret) => overlap(bytes, Buffer.from(secret))));
    held = bytes.subarray(safe);
    heldMasked = masked.subarray(safe);
    if (safe > 0) yield masked.subarray(0, safe);
  }
  if (heldMasked.length > 0) yield heldMasked;
}

/** The length of the longest proper prefix of `secret` that `bytes` ends with. */
function overlap(bytes: Buffer, secret: Buffer): number {
  for (let length = Math.min(secret.length - 1, bytes.length); length > 0; length--) {
    const start = bytes.length - length;
    if (bytes[start] === secret[0] && bytes.compare(secret, 0, length, start) === 0) return length;
  }
  return 0;
}
