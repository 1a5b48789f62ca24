import { WINDOW_BYTES } from "../strings/abi.js";
import { followedBy, type InputString } from "../strings/batch.js";
import { type Assignment, type Bit, FALSE, OverBudget, TRUE } from "./symbolic/diagrams.js";
import { all, constant, equal, less, type Word } from "./symbolic/words.js";
import type { TokenChain } from "./token-chain.js";
import { lastToken } from "./tokens.js";
import type { Window } from "./window.js";

const STEPS_FOR_LOOKS = 10_000_000;
const STEPS_FOR_ESSENTIALS = 100_000_000;

/** From the most readable down, as inclusive ranges of a unit's value: a letter, a digit, anything printable. */
const READABLE = [
  [0x61, 0x7a],
  [0x30, 0x39],
  [0x20, 0x7e],
];

/** A string whose first window is one of `windows`. By preference it is valid, then short, then readable. */
export function failingString(chain: TokenChain, windows: Bit): InputString {
  const { window } = chain;
  const { d } = window;
  let chosen = windows;
  const prefer = (wish: Bit): boolean => {
    const possible = d.intersects(chosen, wish);
    if (possible) chosen = d.and(chosen, wish);
    return possible;
  };
  try {
    d.allowSteps(STEPS_FOR_LOOKS);
    const viable = chain.viableAmong(chosen);
    const wanted = d.intersects(chosen, viable) ? viable : TRUE;
    let length = window.unit;
    while (!d.intersects(chosen, d.and(wanted, window.ofLength(length)))) length += window.unit;
    prefer(d.and(wanted, window.ofLength(length)));
    for (let offset = 0; offset < Math.min(length, WINDOW_BYTES); offset += window.unit)
      preferReadable(window, offset, prefer);
  } catch (error) {
    if (!(error instanceof OverBudget)) throw error;
  }
  d.allowSteps(STEPS_FOR_ESSENTIALS);
  return stringOf(chain, d.example(chosen) as Assignment);
}

function preferReadable({ d, bytes, unit }: Window, offset: number, prefer: (wish: Bit) => boolean): void {
  const value: Word = bytes.slice(offset, offset + unit).flat();
  const number = (n: number) => constant(n, value.length);
  // Letters that differ from place to place show a scrambled block for what it is.
  if (prefer(equal(d, value, number(0x61 + ((offset / unit) % 26))))) return;
  READABLE.some(([low, high]) =>
    prefer(all(d, [less(d, number(low - 1), value, false), less(d, value, number(high + 1), false)])),
  );
}

/** Completes a token that the window's end has cut, or else takes the padding off, or goes on as far as `left` says. */
function stringOf(chain: TokenChain, input: Assignment): InputString {
  const { window, shapes } = chain;
  const { d, unit, padding } = window;
  const content = window.contentOn(input);
  const left = window.leftOn(input);
  if (left !== undefined && left <= WINDOW_BYTES)
    return followedBy(content.slice(0, left), content.slice(left));
  const last = padding ? [] : (lastToken(window, shapes) as Uint8Array);
  const whole = [...chain.tokensOn(input)].reduce((length, { shape }) => length + shape.consumed, 0);
  const rest = whole < WINDOW_BYTES ? window.holding(content.subarray(whole)) : FALSE;
  for (const { when, consumed } of shapes) {
    const token = d.example(when, rest);
    if (!token) continue;
    const more = window.leftOn(token) === consumed ? [] : last;
    return Uint8Array.of(
      ...content.subarray(0, whole),
      ...window.contentOn(token).subarray(0, consumed),
      ...more,
    );
  }
  if (!padding) return Uint8Array.of(...content, ...last);
  let length = WINDOW_BYTES;
  while (length > unit && padding.every((byte, i) => content[length - unit + i] === byte)) length -= unit;
  return content.slice(0, length);
}
