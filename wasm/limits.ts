import { MAX_FILE_BYTES } from "../base/small-file.js";

export const PAGE_BYTES = 2 ** 16;
export const DATA_START = 1024;

/** Part of every task's digest: a change here changes verdicts. */
export const LIMITS = {
  fileBytes: MAX_FILE_BYTES,
  /** Code and global sections plus the data's span. One first-level cache, so the model can ignore misses. */
  sizeBytes: 32 * 1024,
  /** Executed instructions a call, not counting `block`, `loop` and `end`. This bounds a proof's time. */
  fuel: 5000,
  // Without the next five, whether the host's stack overflows would depend on the engine's tier.
  callDepth: 16,
  nesting: 256,
  locals: 1024,
  operands: 1024,
  globals: 64,
  /** Engines disagree on how large a table may be declared, even an unused one. */
  tableEntries: 2 ** 16,
};

export type Limits = typeof LIMITS;

/** For a task's own oracle, which is trusted and not scored. */
export const ORACLE_LIMITS: Limits = { ...LIMITS, sizeBytes: MAX_FILE_BYTES, fuel: 2 ** 28, globals: 1024 };
