import { OUTPUT_BYTES } from "../strings/abi.js";
import type { Blame } from "./symbolic/blame.js";
import { casesOf } from "./symbolic/cases.js";
import { type Assignment, type Bit, type Diagrams, FALSE, not } from "./symbolic/diagrams.js";
import type { Execution, Exit } from "./symbolic/execute.js";
import { Failure, forbid } from "./symbolic/failure.js";
import type { Write } from "./symbolic/memory.js";
import { any, signOf, times, type Word, xor } from "./symbolic/words.js";
import type { TokenChain } from "./token-chain.js";

/**
 * Throws a Failure unless the results and the output of a step are right on every window that it ran on. It takes
 * each pair of lengths and each byte of the output by itself, which suits many paths with constant offsets.
 */
export function checkByOffset(chain: TokenChain, { exits, memory }: Execution, blame: Blame): void {
  const { d } = chain.window;
  const { byWritten, unfilled } = checkLengths(chain, exits);
  const refusals = exits.map(({ when, result }) => d.and(when, signOf(result)));
  chain.forbidViable(any(d, refusals));
  let counted = FALSE;
  for (let index = OUTPUT_BYTES - 1; index >= 0; index--) {
    blame.turnTo(null);
    counted = d.or(counted, any(d, byWritten[index + 1]));
    const mayStayZero = ((unfilled >> BigInt(index)) & 1n) === 1n;
    const writes = memory.writesAt(chain.window.memory.output.start + index).slice(mayStayZero ? 0 : 1);
    checkByte(chain, index, writes, counted, blame);
  }
}

interface Lengths {
  /** The windows on which the step reports each length of output. */
  byWritten: Bit[][];
  /** Bit n is set if byte n may count as output on a window where nothing was stored there. */
  unfilled: bigint;
}

/** The cases of a result are visited one by one, which ends soon: a step has few right ones, and a wrong one throws. */
function checkLengths(chain: TokenChain, exits: readonly Exit[]): Lengths {
  const { d } = chain.window;
  const byWritten = times<Bit[]>(OUTPUT_BYTES + 1, () => []);
  let unfilled = 0n;
  for (const { result, when: inputs, filled } of exits) {
    const accepted = d.and(inputs, not(signOf(result)));
    for (const { value: consumed, when } of casesOf(d, result.slice(0, 8), accepted)) {
      if (consumed === 0) throw new Failure("progress", when);
      const length = result.slice(8).map((bit) => d.restrict(bit, when));
      for (const written of casesOf(d, length, when)) {
        if (written.value > OUTPUT_BYTES) throw new Failure("length", written.when);
        forbid(d, "length", written.when, not(chain.prefix(consumed, written.value)));
        byWritten[written.value].push(written.when);
        unfilled |= ((1n << BigInt(written.value)) - 1n) & ~filled;
      }
    }
  }
  return { byWritten, unfilled };
}

/**
 * On the windows where byte `index` is `counted` as output, the last write to it must be right. The lengths
 * are right, so each of those windows has such a byte.
 */
function checkByte(
  chain: TokenChain,
  index: number,
  writes: readonly Write[],
  counted: Bit,
  blame: Blame,
): void {
  const { d } = chain.window;
  let later: Bit[] = [];
  for (const { when, byte, by } of writes.toReversed()) {
    blame.turnTo(by);
    const input = d.example(when, counted);
    if (!input) continue;
    // A write that is right wherever it happens needs no word on what overwrites it.
    const expected = chain.expectation(input, index);
    if (d.intersects(when, not(expected.when)) || differ(d, byte, expected.byte, when)) {
      later = [any(d, later)];
      checkTokenByToken(chain, index, byte, d.and(d.and(when, not(later[0])), counted));
    }
    later.push(when);
  }
}

/** One window shows which token the byte belongs to. All windows with such a token there are then checked at once. */
function checkTokenByToken(chain: TokenChain, index: number, byte: Word, windows: Bit): void {
  const { d } = chain.window;
  let unchecked = windows;
  while (unchecked !== FALSE) {
    const expected = chain.expectation(d.example(unchecked) as Assignment, index);
    const alike = d.and(unchecked, expected.when);
    if (differ(d, byte, expected.byte, alike)) {
      const wrongBits = xor(d, byte, expected.byte).map((wrong) => d.and(alike, wrong));
      throw new Failure("output", any(d, wrongBits));
    }
    unchecked = d.and(unchecked, not(expected.when));
  }
}

function differ(d: Diagrams, a: Word, b: Word, within: Bit): boolean {
  const differences = xor(d, a, b);
  const care = d.projected(within, differences);
  return differences.some((bit) => d.intersects(care, bit));
}
