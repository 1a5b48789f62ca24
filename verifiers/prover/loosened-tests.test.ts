import { expect, test } from "vitest";
import {
  answer,
  byteAt,
  isWindow,
  PERCENT_TOKEN,
  percentSpec,
  put,
  stepOf,
  when,
} from "../../testing/percent-task.js";
import { STEP_ABI } from "../../testing/rules-1.js";
import { admitted } from "../../wasm/admit.js";
import { OneStringJudge } from "../strings/one-string.js";
import { SpecReader } from "../strings/spec-reader.js";
import { decideStep } from "./step-proof.js";

const spec = await percentSpec();
const budget = { steps: 4_000_000, nodes: 2 ** 22 };

const vector = (n) => `(v128.load offset=${16 * n} (local.get $at))`;
const store = (n, value) => `(v128.store offset=${16 * n} (local.get $out) ${value})`;
const isPlain = (n) => `(i8x16.all_true (i8x16.gt_u ${vector(n)} (i8x16.splat (i32.const 37))))`;
const both = (a, b) => `(i32.and ${a} ${b})`;
const copy = (second = vector(1)) => store(0, vector(0)) + store(1, second) + answer(32, 32);
const slipOn = (text) => copy(`(i8x16.add ${vector(1)} (i8x16.splat ${isWindow(text)}))`);

/** The exact diagram of either has 256^16 states. */
const SOME_LANE_EQUAL = `(v128.any_true (i8x16.eq ${vector(0)} ${vector(1)}))`;
const ALL_LANES_EQUAL = `(i8x16.all_true (i8x16.eq ${vector(0)} ${vector(1)}))`;
const NONE_EQUAL = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789ab";
const ONE_EQUAL = NONE_EQUAL.replace("v", "f");

async function decide(code, guard = both(isPlain(0), isPlain(1))) {
  const module = await stepOf(when(guard, code) + PERCENT_TOKEN);
  const outcome = decideStep({ ...spec, module, budget }, [
    { method: "walk", direction: "forward", share: 1 },
  ]);
  if (outcome.verdict !== "refuted") return outcome;
  const judge = new OneStringJudge(new SpecReader(spec), admitted(module, STEP_ABI));
  expect(judge.rule(outcome.input).wrongAt).toBe(0);
  return { ...outcome, input: Buffer.from(outcome.input).toString("latin1") };
}

test("a step that is right whichever way a huge test goes is proven", async () => {
  expect((await decide(when(SOME_LANE_EQUAL, copy()) + copy())).verdict).toBe("proven");
});

test.each([
  ["holds", when(SOME_LANE_EQUAL, slipOn(ONE_EQUAL)) + copy(), ONE_EQUAL],
  ["does not hold", when(SOME_LANE_EQUAL, copy()) + slipOn(NONE_EQUAL), NONE_EQUAL],
])("a slip on a single window where a huge test %s is refuted there", async (_, code, input) => {
  expect(await decide(code)).toMatchObject({ verdict: "refuted", fault: "output", input });
});

test.each([
  ["a slip that the test keeps out of reach", when(SOME_LANE_EQUAL, slipOn(NONE_EQUAL)) + copy()],
  ["an equality that the step relies on", when(ALL_LANES_EQUAL, copy(vector(0)))],
])("%s refutes nothing", async (_, code) => {
  expect((await decide(code)).verdict).toBe("undecided");
});

test("a step that relies on more than its huge test says is refuted", async () => {
  expect((await decide(when(SOME_LANE_EQUAL, copy(vector(0))))).verdict).toBe("refuted");
});

test("what a huge test says of each byte by itself is kept", async () => {
  const guard = (bound) => {
    const isLow = (n) => `(i8x16.le_u ${vector(n)} (i8x16.splat (i32.const ${bound})))`;
    const lanes = `(v128.or (i8x16.eq ${vector(0)} ${vector(1)}) (v128.or ${isLow(0)} ${isLow(1)}))`;
    return `(i32.eqz (i8x16.bitmask ${lanes}))`;
  };
  expect((await decide(copy(), guard(37))).verdict).toBe("proven");
  expect((await decide(copy(), guard(36))).verdict).toBe("refuted");
});

test("a large test that the step relies on is made exact again", async () => {
  const bits = (at) => `(i32.and (i32.load16_u offset=${at} (local.get $at)) (i32.const 0xfff))`;
  const code = when(`(i32.eq ${bits(0)} ${bits(16)})`, put(0, byteAt(16)) + answer(1, 1));
  expect((await decide(code, `(i32.gt_u ${byteAt(0)} (i32.const 37))`)).verdict).toBe("proven");
});

test("a huge test is narrowed to its own path, and says nothing of another", async () => {
  const least = `(i8x16.min_s ${[0, 1].map((n) => `(i8x16.sub_sat_s ${vector(n)} (i8x16.splat (i32.const 37)))`).join(" ")})`;
  const guard = (first) => `(if (result i32) ${first} (then (i8x16.all_true ${least})) (else (i32.const 0)))`;
  const noneBelow = `(i32.eqz (i8x16.bitmask ${least}))`;
  expect((await decide(copy(), guard(noneBelow))).verdict).toBe("proven");
  expect(await decide(slipOn(NONE_EQUAL), guard(noneBelow))).toMatchObject({
    verdict: "refuted",
    input: NONE_EQUAL,
  });
  const belowAndEscape = `${NONE_EQUAL.slice(0, 3)}%41${NONE_EQUAL.slice(6, 19)} ${NONE_EQUAL.slice(20)}`;
  const orOneWindow = `(i32.or ${noneBelow} ${isWindow(belowAndEscape)})`;
  expect(await decide(copy(), guard(orOneWindow))).toMatchObject({
    verdict: "refuted",
    input: belowAndEscape,
  });
});
