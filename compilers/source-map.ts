import { traceStack } from "../wasm/operands.js";
import type { Instruction, Program, ProgramFunction } from "../wasm/program.js";

/** What a compiler says about a module that it built. */
export interface DebugInfo {
  /** By function index. */
  names: (string | null)[];
  /** In ascending order. From each position in the module on, the code is from that line; 0 is none. */
  lines: [position: number, line: number][];
}

/** Where a program came from in its source. */
export interface SourceMap {
  /** By function index. */
  names: readonly (string | null)[];
  /** Counted from 1. An instruction is absent if its whole function has no line, as with library code. */
  lines: ReadonlyMap<Instruction, number>;
}

export const NO_SOURCE_MAP: SourceMap = { names: [], lines: new Map() };

/**
 * Carries what is known of `twin`, a build with debug information, over to the `program` that was scored. Unless
 * the two have the very same instructions, it gives nothing rather than lines that might mislead.
 */
export function mapFromTwin(program: Program, twin: Program, { names, lines }: DebugInfo): SourceMap {
  const [ours, theirs] = [program, twin].map(({ functions }) => functions.flatMap((fn) => fn.body));
  const same = (instruction: Instruction, index: number) =>
    Buffer.compare(instruction.bytes, theirs[index].bytes) === 0;
  if (ours.length !== theirs.length || !ours.every(same)) return NO_SOURCE_MAP;

  const located = new Map<Instruction, number>();
  let next = 0;
  for (const [index, { position }] of theirs.entries()) {
    while (next < lines.length && lines[next][0] <= position) next++;
    if (lines[next - 1]?.[1]) located.set(ours[index], lines[next - 1][1]);
  }
  for (const fn of program.functions) fillGaps(program, fn, located);
  return { names, lines: located };
}

/**
 * Code that the optimiser made, or inlined from a library, has no line. It goes with what uses its value; failing
 * that with its last operand, as a branch goes with its condition; and failing that with the code before it.
 */
function fillGaps(program: Program, fn: ProgramFunction, lines: Map<Instruction, number>): void {
  const { operands } = traceStack(program, fn);
  const producersOf = (user: Instruction) =>
    (operands.get(user) ?? []).flatMap(({ producer }) => producer ?? []);
  const fill = (instruction: Instruction, from: Instruction | undefined): void => {
    const line = from && lines.get(from);
    if (line && !lines.has(instruction)) lines.set(instruction, line);
  };
  const isLocated = (instruction: Instruction) => lines.has(instruction);
  const fromUsers = (): void => {
    for (const user of fn.body.toReversed()) for (const producer of producersOf(user)) fill(producer, user);
  };

  fromUsers();
  for (const user of fn.body) fill(user, producersOf(user).findLast(isLocated));
  fromUsers();
  fill(fn.body[0], fn.body.find(isLocated));
  for (const [index, instruction] of fn.body.entries()) fill(instruction, fn.body[index - 1]);
}
