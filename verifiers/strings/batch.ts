import { WINDOW_BYTES } from "./abi.js";

/**
 * Where there is no padding, any bytes may follow a string's end, so they are part of a test. They are `after`,
 * repeated, or by default the string itself, which tempts a step to read on.
 */
export type InputString = Uint8Array & { after?: Uint8Array };

export function followedBy(string: Uint8Array, after: Uint8Array): InputString {
  const view = string.subarray();
  return after.length === 0 ? view : Object.assign(view, { after });
}

/** One string of a batch: the bytes [start, end) of its text. `group` is its class in a workload. */
export interface Span {
  start: number;
  end: number;
  group: number;
}

/** Strings side by side, each with a window of what follows it, so that a window is any 64 bytes from within one. */
export interface Batch {
  text: Uint8Array;
  spans: Span[];
}

/** The length of each string must be a multiple of the padding's. */
export function batchOf(strings: readonly InputString[], padding?: Uint8Array, groups?: Uint8Array): Batch {
  const size = strings.reduce((sum, { length }) => sum + length + WINDOW_BYTES, 0);
  const text = Buffer.alloc(size, padding ?? 0);
  let start = 0;
  const spans = strings.map((string, index) => {
    text.set(string, start);
    const span = { start, end: start + string.length, group: groups?.[index] ?? 0 };
    start = span.end + WINDOW_BYTES;
    if (!padding && string.length > 0) text.fill(string.after ?? string, span.end, start);
    return span;
  });
  return { text, spans };
}
