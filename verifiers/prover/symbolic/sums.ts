import type { Bit, Diagrams, Numeric } from "./diagrams.js";

/**
 * An integer as a sum of multiples of Numerics, which is not worked out until it must be. An offset that many tokens have
 * advanced has a huge diagram. Yet its bounds mostly show that it stays in the buffer, and between two such offsets all
 * but the last few terms cancel.
 */
export interface Sum {
  /** Each Numeric with its factor, which is not 0. */
  terms: ReadonlyMap<Numeric, number>;
  constant: number;
  /** Bounds on the inputs that it was made for. Elsewhere it may be anything. */
  least: number;
  most: number;
  /** Whether it has been compared, after which its path may know closer bounds. */
  isTested?: boolean;
}

export const fixed = (constant: number): Sum => ({
  terms: new Map(),
  constant,
  least: constant,
  most: constant,
});

export function sumOf(d: Diagrams, value: Numeric): Sum {
  const values = d.valuesOf(value);
  if (values.length === 1) return fixed(values[0]);
  return { terms: new Map([[value, 1]]), constant: 0, least: values[0], most: values[values.length - 1] };
}

/** a + factor × b. */
export function plus(a: Sum, b: Sum, factor = 1): Sum {
  const terms = new Map(a.terms);
  for (const [term, multiple] of b.terms) {
    terms.set(term, (terms.get(term) ?? 0) + factor * multiple);
    if (terms.get(term) === 0) terms.delete(term);
  }
  const constant = a.constant + factor * b.constant;
  if (terms.size === 0) return fixed(constant);
  const ends = [factor * b.least, factor * b.most];
  return { terms, constant, least: a.least + Math.min(...ends), most: a.most + Math.max(...ends) };
}

export const minus = (a: Sum, b: Sum): Sum => plus(a, b, -1);

/** The same terms and constant, each with the factor that `change` makes of its own. Nothing is known of its bounds. */
export function withFactors(
  { terms, constant }: Sum,
  change: (factor: number, term?: Numeric) => number,
): Sum {
  const changed = [...terms].map(([term, factor]): [Numeric, number] => [term, change(factor, term)]);
  return {
    terms: new Map(changed.filter(([, factor]) => factor !== 0)),
    constant: change(constant),
    least: -Infinity,
    most: Infinity,
  };
}

/** No part of the sum gets further from 0 than this, on any input. */
export function reachOf(d: Diagrams, { terms, constant }: Sum): number {
  let reach = Math.abs(constant);
  for (const [term, factor] of terms) {
    const values = d.valuesOf(term);
    reach += Math.abs(factor) * Math.max(-values[0], values[values.length - 1]);
  }
  return reach;
}

/** A Numeric that equals the sum on `within`, and takes no value that the sum does not take there. */
export function worked(d: Diagrams, { terms, constant }: Sum, within: Bit): Numeric {
  let value: Numeric | undefined;
  for (const [term, factor] of terms) {
    // Terms that are simplified alike also run alike where they do not matter, and so their sum stays small.
    const simple = d.restrict(term, within);
    value =
      value === undefined
        ? d.mapLeaves(simple, (each) => d.leaf(constant + factor * each))
        : d.restrict(
            d.combineLeaves(value, simple, (before, each) => d.leaf(before + factor * each)),
            within,
          );
  }
  return value ?? d.leaf(constant);
}
