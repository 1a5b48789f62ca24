import { expect, test } from "vitest";
import { RULES_1 } from "../../rules/versions.js";
import { chooseTerms, fitPrices } from "./fit.js";
import { gainsWithin, pairsOf, scoreError } from "./statistics.js";
import { termsOf } from "./terms.js";

test("pairs stay within a task, and real time is the geometric mean of the back ends", () => {
  const points = [
    { task: "small", cost: 1, nanoseconds: [1, 2, 4] },
    { task: "small", cost: 2, nanoseconds: [1, 1, 1] },
    { task: "large", cost: 100, nanoseconds: [50, 50, 50] },
    { task: "large", cost: 400, nanoseconds: [200, 200, 200] },
  ];
  const pairs = pairsOf(points, ({ cost }) => cost);
  expect(scoreError(pairs)).toBeCloseTo(Math.SQRT2);
  expect(gainsWithin(pairs, 0.25)).toEqual({ pairs: 2, faster: 50, slower: 100 });
  expect(gainsWithin(pairs, 0.25, 2)).toMatchObject({ pairs: 1, faster: 0 });
});

/** Made-up times, in which only a flip that no streak explains takes time, and each family has its own scale. */
const madeUp = ["a", "b", "c"].flatMap((family, scale) =>
  [0, 1, 2, 3, 4, 5].map((n) => {
    const counts = {
      "i32.add": 20 + 30 * (n % 2),
      "i32.mul": 12 * (n % 3),
      flip: 2,
      "unlearnt flip": n >> 2,
    };
    const time = 10 ** scale * (counts["i32.add"] + 4 * counts["i32.mul"] + 32 * counts["unlearnt flip"]);
    return { family, task: family, counts, nanoseconds: [time] };
  }),
);

test("the fit finds the term and the price that made the times, and leaves alone what never ran", () => {
  const { terms, trials } = chooseTerms(madeUp);
  expect(trials.filter(({ isTaken }) => isTaken).slice(1)).toMatchObject([
    { change: "a branch learns its streaks" },
  ]);
  expect(terms.find(({ keys }) => keys.includes("i32.mul")).price).toBeCloseTo(4, 0);
  const [calls, roots] = ["call", "f64.sqrt"].map((key) =>
    fitPrices(termsOf(RULES_1.cost), madeUp).find(({ keys }) => keys.includes(key)),
  );
  expect(calls.price / roots.price).toBeCloseTo(12 / 18);
});
