import type { DebugInfo } from "./source-map.js";

/** What a compiler makes of a text. Reasons name the file `solution.*`, whatever it is called. */
export type Build = { module: Uint8Array; debug?: DebugInfo } | { reason: string; timedOut?: true };

/** How long one compile may take, not counting the wait for others or for the compiler to load. */
export const COMPILE_SECONDS = 60;
export const COMPILE_MEMORY_MB = 2048;

/** The export that a build runs once and then drops. */
export const TABLES_EXPORT = "buildTables";

const MAX_REASON_LINES = 40;
const MAX_LINE_LENGTH = 240;

export function timedOut(seconds: number): Build {
  return {
    reason: `Compiling took more than ${seconds} s, which is the limit. Simplify what the compiler must expand or unroll.`,
    timedOut: true,
  };
}

/** A compiler's own messages, cut to a length that a reader can use. */
export function failed(messages: string): Build {
  const lines = messages.trim().split("\n");
  const shown = lines
    .slice(0, MAX_REASON_LINES)
    .map((line) => (line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line));
  if (lines.length > shown.length) shown.push("… and more. Fix these first.");
  return { reason: shown.join("\n") };
}
