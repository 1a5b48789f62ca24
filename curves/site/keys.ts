import { sha256 } from "../../base/hash.js";

// The lookbehind keeps "task-…" from being a key. In JSON a key may follow an escape such as \n.
const prefix = (text: string): string => String.raw`${text}(?<=(?:^|[^A-Za-z0-9]|\\[nrt])${text})`;

const SHAPES = [
  String.raw`${prefix("sk-")}[\w-]{20,}`,
  `${prefix("(?:gsk_|xai-|hf_|npm_|gh[pousr]_|[sr]k_live_)")}[A-Za-z0-9]{24,}`,
  String.raw`(?:github_pat_|glpat-|xox[abprs]-|ya29\.)[\w-]{20,}`,
  String.raw`AIza[\w-]{35}`,
  "A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])",
  String.raw`eyJ[\w-]{10,200}\.eyJ[\w-]{10,}`,
  "-----BEGIN [A-Z ]{0,20}PRIVATE KEY",
  String.raw`Bearer (?=[\w.~+/-]{0,40}\d)[\w.~+/-]{24,}`,
  String.raw`://[\w.%-]{1,64}:[\w.%~!$+=-]{6,128}@`,
  String.raw`(?:API_?KEY|api[_-]?[kK]ey|_TOKEN|_SECRET|PASSWORD)\\?["']?\s?[=:]\s?\\?["']?(?=[\w+/-]{0,40}\d)[\w+/-]{20,}`,
];

/** A stream is searched in pieces that overlap by this much, so that none hides a key at its edge. */
export const KEY_OVERLAP = 1024;

// Fingerprints cover only a key's start, so that they do not depend on where a piece ends.
const FINGERPRINTED_LENGTH = 64;

/** Never holds the key itself. */
export interface FoundKey {
  offset: number;
  start: string;
  fingerprint: string;
}

/** Finds text in the shapes that keys have, and the known values of keys of any shape. */
export function keyFinder(known: readonly string[]): (bytes: Buffer) => FoundKey[] {
  const literals = known.map((key) => Buffer.from(key).toString("hex").replace(/../g, "\\x$&"));
  const pattern = new RegExp([...SHAPES, ...literals].join("|"), "g");
  return (bytes) => {
    const text = bytes.toString("latin1");
    const found: FoundKey[] = [];
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const fingerprint = sha256(match[0].slice(0, FINGERPRINTED_LENGTH)).slice(0, 8);
      found.push({ offset: match.index, start: match[0].slice(0, 4), fingerprint });
    }
    return found;
  };
}

/**
 * The part of `bytes` in which a key could lie, given that `searched` holds none. Successive submissions
 * share their start and their end, tables above all, and comparing is far cheaper than searching.
 */
export function changedPart(searched: Buffer, bytes: Buffer): Buffer {
  const blocks = Math.floor(Math.min(searched.length, bytes.length) / KEY_OVERLAP);
  const isShared = (block: number, fromEnd: boolean) => {
    const [a, b] = [searched, bytes].map(({ length }) =>
      fromEnd ? length - (block + 1) * KEY_OVERLAP : block * KEY_OVERLAP,
    );
    return searched.compare(bytes, b, b + KEY_OVERLAP, a, a + KEY_OVERLAP) === 0;
  };
  let [head, tail] = [0, 0];
  while (head < blocks && isShared(head, false)) head++;
  while (head + tail < blocks && isShared(tail, true)) tail++;
  // One shared block on each side stays in, for a key that begins or ends there.
  return bytes.subarray(
    Math.max(0, head - 1) * KEY_OVERLAP,
    bytes.length - Math.max(0, tail - 1) * KEY_OVERLAP,
  );
}
