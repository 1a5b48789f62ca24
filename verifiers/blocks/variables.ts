import { type Diagrams, FALSE } from "../prover/symbolic/diagrams.js";
import { constant, equal, select, times, type Word } from "../prover/symbolic/words.js";

/** How the diagrams' variables stand for a block. Each way covers every block, so it affects only the work. */
export interface Encoding {
  /** The block's bytes, in the order in which they are tested. */
  order: number[];
  /** Values that the bytes from `textStart` on are tested for first, by one variable each in place of eight. */
  delimiters: number[];
  textStart: number;
}

export const variableCount = ({ order, delimiters }: Encoding): number =>
  order.length * (delimiters.length + 8);

/** A byte is the first delimiter whose variable is set. If none is, it is its other eight, unless those spell one. */
export function inputBytesOf(d: Diagrams, { order, delimiters, textStart }: Encoding): Word[] {
  const other = constant(
    times(256, (value) => value).findLast((value) => !delimiters.includes(value)) as number,
    8,
  );
  return times(order.length, (index) => {
    const place = order.indexOf(index);
    if (place < 0) throw new Error(`The order of the diagrams lacks byte ${index}.`);
    const first = place * (delimiters.length + 8);
    const plain = times(8, (bit) => d.variable(first + delimiters.length + 7 - bit));
    if (index < textStart) return plain;
    const isDelimiter = delimiters.reduce(
      (is, value) => d.or(is, equal(d, plain, constant(value, 8))),
      FALSE,
    );
    return delimiters.reduceRight(
      (rest, value, n) => select(d, d.variable(first + n), constant(value, 8), rest),
      select(d, isDelimiter, other, plain),
    );
  });
}
