import type { Rules } from "../rules/rules.js";

/** The bytes [start, end). */
export interface ByteRange {
  start: number;
  end: number;
}

export interface MemoryRules {
  scratch: ByteRange;
  /** Read-only, and empty where the input is a number. */
  input: ByteRange;
  output: ByteRange;
  /** A load that touches any of these bytes is wrong. */
  unreadable: readonly ByteRange[];
}

/** How `run` is called, and what it may do. Floats cross JavaScript as their bits only. */
export interface Abi {
  rules: Rules;
  input: "i32" | "f32";
  /** Whether the output buffer's address is passed as a second argument. */
  takesOut: boolean;
  /** Whether a third argument says how many bytes of a string are left. */
  takesLeft?: boolean;
  returns: "i32" | "f32" | null;
  memory: MemoryRules;
  floatArithmetic: boolean;
}

/** The gap under the buffer keeps a program from gaining by writing before it. */
export function outputOnlyMemory({ layout }: Rules, outputBytes: number): MemoryRules {
  return {
    scratch: { start: 0, end: layout.scratchEnd },
    input: { start: layout.inputStart, end: layout.inputStart },
    output: { start: layout.dataStart - outputBytes, end: layout.dataStart },
    unreadable: [],
  };
}

/** The gaps around the input are unreadable, so a program can depend on nothing beside it. */
export function memoryWithInput({ layout }: Rules, inputBytes: number, output: ByteRange): MemoryRules {
  const input = { start: layout.inputStart, end: layout.inputStart + inputBytes };
  return {
    scratch: { start: 0, end: layout.scratchEnd },
    input,
    output,
    unreadable: [
      { start: layout.scratchEnd, end: input.start },
      { start: input.end, end: output.start },
    ],
  };
}
