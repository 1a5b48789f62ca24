import { seededRandom } from "../../base/random.js";
import { MORE_LEFT, unitOf, WINDOW_BYTES } from "./abi.js";
import { followedBy, type InputString } from "./batch.js";
import type { TokenClass } from "./token-classes.js";

const SEED = 4;
/** A class with more edges than this takes turns with them, from one offset to the next. */
const EDGES_AN_OFFSET = 24;
const MIXTURES = 500;

/**
 * Strings built from tokens, since random bytes are almost never valid. They are, in order:
 *
 * 1. Every variant of every class, alone.
 * 2. At each offset of a window that is otherwise full of one class: a token of each class, and that class's
 *    edges. Among the shortest tokens, which wide fast paths are for, the edges of every class.
 * 3. Random mixtures of valid tokens.
 * 4. Where there is no padding, the `endings`.
 */
export function screenStrings(classes: readonly TokenClass[], padding?: Uint8Array): InputString[] {
  const random = seededRandom(SEED);
  const pick = <T>(items: readonly T[]): T => items[random() % items.length];
  const lengthOf = ({ samples }: TokenClass) => samples[0].length;
  const shortest = classes.toSorted((a, b) => lengthOf(a) - lengthOf(b))[0];
  const strings = classes.flatMap(({ variants }) => variants);

  for (const surrounding of classes) {
    const length = lengthOf(surrounding);
    const filler = Buffer.alloc(WINDOW_BYTES + length, Buffer.concat(surrounding.samples));
    for (let offset = 0; offset < WINDOW_BYTES; offset += unitOf(padding)) {
      // Padding, or else the shortest token, makes up an offset that is no multiple of the tokens' length.
      const before = Buffer.alloc(offset, padding ?? shortest.samples[0]);
      before.set(filler.subarray(0, offset - (offset % length)), offset % length);
      const after = filler.subarray(0, Math.ceil((WINDOW_BYTES - offset) / length) * length);
      const withEdges = surrounding === shortest ? classes : offset % length === 0 ? [surrounding] : [];
      const subjects = [
        ...classes.map(({ samples }) => pick(samples)),
        ...withEdges.flatMap(({ edges }) => turnOf(edges, offset / length)),
      ];
      for (const subject of subjects) strings.push(Buffer.concat([before, subject, after]));
    }
  }

  for (let count = 0; count < MIXTURES; count++) {
    const mixed = [pick(classes), pick(classes), pick(classes)];
    const tokens = Array.from({ length: 1 + (random() % (WINDOW_BYTES / 2)) }, () =>
      pick(pick(mixed).samples),
    );
    strings.push(Buffer.concat(tokens));
  }
  return padding ? strings : [...strings, ...classes.flatMap((each) => endings(each, classes))];
}

/**
 * Strings of every length that `left` can tell apart: tokens of one class, and then one of each class, whole or cut.
 * Past the end lies what a careless step would take for more: the rest of the token and others, or else 00, or ff.
 */
function endings({ samples }: TokenClass, classes: readonly TokenClass[]): InputString[] {
  const filler = Buffer.alloc(2 * MORE_LEFT, Buffer.concat(samples));
  const strings: InputString[] = [];
  for (let start = 0, turn = 0; start <= MORE_LEFT; start += samples[0].length, turn++) {
    for (const last of classes.map((each) => each.samples[turn % each.samples.length])) {
      const text = Buffer.concat([filler.subarray(0, start), last, filler]);
      for (let end = start + 1; end <= start + last.length; end++) {
        const afters = [text.subarray(end), Uint8Array.of(0), Uint8Array.of(0xff)];
        strings.push(...afters.map((after) => followedBy(text.subarray(0, end), after)));
      }
    }
  }
  return strings;
}

function turnOf(edges: readonly Uint8Array[], turn: number): Uint8Array[] {
  const turns = Math.ceil(edges.length / EDGES_AN_OFFSET);
  return edges.filter((_, index) => index % turns === turn % turns);
}
