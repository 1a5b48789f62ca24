import fc from "fast-check";
import { expect, test } from "vitest";
import { Diagrams, FALSE, not, TRUE } from "./diagrams.js";
import { numericOf } from "./numerics.js";
import { constant, times } from "./words.js";

const STRIDE = 2;
const VARIABLES = 5 * STRIDE;
const INPUTS = times(2 ** VARIABLES, (n) => Uint8Array.from(constant(n, VARIABLES)));

/** A function of four neighbouring variables, so that the same shapes come up in different places. */
const local = fc.record({
  first: fc.nat(VARIABLES - 4),
  table: fc.constantFrom(0x8000, 0x6996, 0x0ff1, 0xca35, 0xf0f0, 0xfffe),
});
const tableOf = ({ first, table }) => INPUTS.map((_, n) => ((table >> ((n >> first) & 15)) & 1) === 1);

function fromTable(d, values, variable = VARIABLES - 1) {
  if (values.every((value) => value === values[0])) return values[0] ? TRUE : FALSE;
  const [low, high] = [values.slice(0, values.length / 2), values.slice(values.length / 2)];
  return d.ite(d.variable(variable), fromTable(d, high, variable - 1), fromTable(d, low, variable - 1));
}

const sliding = () => new Diagrams(VARIABLES, { steps: 10 ** 8, nodes: 2 ** 20 }, undefined, STRIDE);

test("diagrams that slide match truth tables, in every place, and equal functions are one number", () => {
  const d = sliding();
  fc.assert(
    fc.property(local, local, local, fc.integer({ min: -4, max: 4 }), (x, y, z, units) => {
      const [a, b, c] = [x, y, z].map(tableOf);
      const [f, g, h] = [a, b, c].map((values) => fromTable(d, values));
      const tabulated = (valueAt) => fromTable(d, times(INPUTS.length, valueAt));
      const mixed = d.ite(f, g, h);
      const isMixed = (n) => (a[n] ? b[n] : c[n]);
      expect(INPUTS.map((input) => d.holds(mixed, input))).toEqual(times(INPUTS.length, isMixed));
      expect(mixed).toBe(tabulated(isMixed));
      expect(d.and(f, not(g))).toBe(tabulated((n) => a[n] && !b[n]));
      expect(d.xor(f, g)).toBe(tabulated((n) => a[n] !== b[n]));
      expect(d.intersects(f, g)).toBe(a.some((value, n) => value && b[n]));
      expect(d.and(d.restrict(mixed, g), g)).toBe(d.and(mixed, g));
      expect(d.onlyFrom(mixed, 3)).toBe(tabulated((n) => times(8, (lost) => (n & ~7) + lost).some(isMixed)));

      const by = units * STRIDE;
      const before = (n, lost) =>
        by > 0 ? (n >> by) + (lost << (VARIABLES - by)) : ((n << -by) % INPUTS.length) + lost;
      expect(d.shift(mixed, by)).toBe(
        tabulated((n) => times(2 ** Math.abs(by), (lost) => before(n, lost)).some(isMixed)),
      );

      const number = d.difference(d.sum(numericOf(d, [f, g]), numericOf(d, [h])), numericOf(d, [g]));
      const values = times(INPUTS.length, (n) => a[n] + b[n] + c[n]);
      expect(d.valuesOf(number)).toEqual([...new Set(values)].sort());
      expect([d.leastOf(number), d.mostOf(number)]).toEqual([Math.min(...values), Math.max(...values)]);
      expect(d.below(number, 2)).toBe(tabulated((n) => values[n] < 2));
      expect(d.substituted(number, (value) => (value === 1 ? f : h))).toBe(
        tabulated((n) => (values[n] === 1 ? a[n] : c[n])),
      );

      const rests = times(16, (past) =>
        [f, mixed].map((_, i) => tabulated((n) => [(m) => a[m], isMixed][i]((n & ~15) + past))),
      );
      const keys = (lists) => [...new Set(lists.map(String))].sort();
      expect(keys(d.cofactorsAt(4, [f, mixed]))).toEqual(keys(rests.filter(([rest]) => rest !== FALSE)));
    }),
    { numRuns: 150 },
  );
});

test("what was worked out for one unit costs nothing in the next", () => {
  const d = sliding();
  const workAt = (first) => d.xor(d.and(d.variable(first), d.variable(first + 2)), d.variable(first + 1));
  const first = workAt(STRIDE);
  const { steps, nodeCount } = d;
  expect(workAt(2 * STRIDE)).not.toBe(first);
  expect([d.steps, d.nodeCount]).toEqual([steps, nodeCount]);
});

test("a free variable stays where it is, when all around it slides", () => {
  const d = sliding();
  const free = d.freeVariable();
  for (const variable of [2, 4, 6]) {
    const both = d.and(d.variable(variable), free);
    expect(d.extentOf(both).variables).toEqual([variable, VARIABLES]);
    expect(d.leadOf([both])).toBeNull();
  }
});
