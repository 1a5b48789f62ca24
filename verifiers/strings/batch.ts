import { WINDOW_BYTES } from "./abi.js";

/** One string of a batch: the bytes [start, end) of its text. `group` is its class in a workload. */
export interface Span {
  start: number;
  end: number;
  group: number;
}

/** Strings side by side, each followed by a window of padding, so that a window is any 64 bytes from within one. */
export interface Batch {
  text: Uint8Array;
  spans: Span[];
}

/** The length of each string must be a multiple of the padding's. */
export function batchOf(strings: readonly Uint8Array[], padding: Uint8Array, groups?: Uint8Array): Batch {
  const size = strings.reduce((sum, { length }) => sum + length + WINDOW_BYTES, 0);
  const text = Buffer.alloc(size, padding);
  let start = 0;
  const spans = strings.map((string, index) => {
    text.set(string, start);
    const span = { start, end: start + string.length, group: groups?.[index] ?? 0 };
    start = span.end + WINDOW_BYTES;
    return span;
  });
  return { text, spans };
}
