import type { CostTable } from "../../rules/rules.js";
import { RULES_1, RULES_2 } from "../../rules/versions.js";
import type { Counts } from "./counts.js";

/** One price, for everything that is counted under `keys`. */
export interface Term {
  name: string;
  keys: readonly string[];
  price: number;
  /** How many times each key counts. By default, once. */
  weights?: readonly number[];
}

export function costUnder(terms: readonly Term[], counts: Counts): number {
  return terms.reduce((cost, term) => cost + term.price * timesOf(term, counts), 0);
}

export function timesOf({ keys, weights }: Term, counts: Counts): number {
  return keys.reduce((sum, key, index) => sum + (counts[key] ?? 0) * (weights?.[index] ?? 1), 0);
}

const single = (name: string, price: number): Term => ({ name, keys: [name], price });

function instructionTerms(cost: CostTable): Term[] {
  return [
    ...cost.groups.map(({ name, weight, opcodes }) => ({ name, keys: opcodes.split(" "), price: weight })),
    ...(["divideByConstant", "remainderByConstant"] as const).map((name) => single(name, cost[name])),
  ];
}

/** A link of the chain counts by its weight in `cost`. */
function waitTerm(cost: CostTable, price: number): Term {
  const terms = instructionTerms(cost);
  return {
    name: "wait",
    keys: terms.flatMap(({ keys }) => keys.map((key) => `wait for ${key}`)),
    weights: terms.flatMap((term) => term.keys.map(() => term.price)),
    price,
  };
}

export function termsOf(cost: CostTable): Term[] {
  return [
    ...instructionTerms(cost),
    single("step", cost.step),
    ...(cost.wait ? [waitTerm(cost, cost.wait)] : []),
    {
      name: "flip",
      keys: [cost.learnsStreaks ? "unlearnt flip" : "flip", "flip of a table"],
      price: cost.flip,
    },
    ...(cost.subnormal ? [single("subnormal", cost.subnormal)] : []),
    { name: "stall", keys: [cost.stallSettlesStores ? "settling stall" : "stall"], price: cost.stall },
  ];
}

/** Every executed instruction but `block`, `loop` and `end` costs one. */
export const PLAIN_COUNT: Term[] = [
  {
    name: "instructions",
    keys: [
      ...RULES_1.cost.groups.flatMap(({ opcodes }) => opcodes.split(" ")),
      "divideByConstant",
      "remainderByConstant",
    ].filter((name) => !["block", "loop", "end"].includes(name)),
    price: 1,
  },
];

type Change = (terms: readonly Term[]) => Term[];

/** Gives the keys that fit each pattern a term of their own, at the price that they had. */
function apart(patterns: Record<string, RegExp>): Change {
  return (terms) =>
    terms.flatMap((term) => {
      if (term.weights) return [term];
      const nameOf = (key: string) =>
        Object.keys(patterns).find((name) => patterns[name].test(key)) ?? term.name;
      return [...new Set(term.keys.map(nameOf))].map((name) => ({
        ...term,
        name,
        keys: term.keys.filter((key) => nameOf(key) === name),
      }));
    });
}

const counting =
  (from: string, to: string): Change =>
  (terms) =>
    terms.map((term) => ({ ...term, keys: term.keys.map((key) => (key === from ? to : key)) }));

const adding =
  (name: string, price: number): Change =>
  (terms) => [...terms, single(name, price)];

/** What cross-validation may change of table 1. */
export const CHANGES: Record<string, Change> = {
  "a branch learns its streaks": counting("flip", "unlearnt flip"),
  "a price for subnormal numbers": adding("subnormal", 200),
  "a step waits for its result": (terms) => [...terms, waitTerm(RULES_2.cost, 1)],
  "a stall settles all stores": counting("stall", "settling stall"),
  "flips of `br_table` apart": apart({ "flip of a table": /^flip of a table/ }),
  "vector loads and stores apart": apart({
    "loads into a lane": /^v128\.load\d+_lane/,
    "vector loads": /^v128\.load/,
    "vector stores": /^v128\.store/,
  }),
  "constants, swizzles and lanes apart": apart({
    "SIMD constants": /^v128\.const/,
    swizzle: /swizzle/,
    shuffle: /shuffle/,
    "SIMD splat and lane access": /x\d+\.(splat|\w+_lane)/,
  }),
  "vector shifts and 32-bit multiplies apart": apart({
    "SIMD shifts": /^i(16|32|64)x\d\.sh/,
    "SIMD multiply of 32 bits": /^i32x4\.mul/,
  }),
  "integer shifts and bit counts apart": apart({
    "integer shifts": /^i(32|64)\.(sh|rot)/,
    "bit counts": /^i(32|64)\.(c[lt]z|popcnt)/,
  }),
  "a price for each call of `run`": adding("entry", 6),
  "chains of dependent instructions": adding("chain", 0.5),
  "more live locals than registers": adding("crowded read", 1),
};

/** A solver could not work these out by hand. They are tried, to show what leaving them out costs, and never taken. */
export const NOT_BY_HAND = ["chains of dependent instructions", "more live locals than registers"];
