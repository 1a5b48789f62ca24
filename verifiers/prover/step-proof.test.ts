import { describe, expect, test } from "vitest";
import {
  answer,
  byteAt,
  INVALID,
  isByte,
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
const both = (a, b) => `(i32.and ${a} ${b})`;
const startsWith = (text) => [...text].map((char, i) => isByte(i, char)).reduce(both);
const constant = (n) => `(i32.const ${n})`;
const copyWindow = [0, 16, 32, 48]
  .map((at) => `(v128.store offset=${at} (local.get $out) (v128.load offset=${at} (local.get $at)))`)
  .join("");
const plainBytes = (count) =>
  Array.from({ length: count }, (_, i) => `(i32.eqz (i32.or ${isByte(i, "%")} ${isByte(i, "!")}))`).reduce(
    both,
  );

/** Each step is some code, and then the spec's own for one token. */
const RIGHT = {
  "takes one token": "",
  "takes the whole window": when(plainBytes(64), copyWindow + answer(64, 64)),
  "leaves rubbish past its output": copyWindow,
  "overwrites a wrong byte": put(0, constant(63)),
  "relies on the output being zero": when(startsWith("%00"), answer(3, 1)),
  "answers any negative number for invalid": when(isByte(0, "!"), "(return (i32.const 0x80000101))"),
  "answers invalid for a later error": when(isByte(63, "!"), INVALID),
  "answers invalid for a cut token that nothing can complete": when(
    both(isByte(62, "%"), isByte(63, "x")),
    INVALID,
  ),
  "would trap only on a path that no window takes": when(both(isByte(5, "a"), isByte(5, "b")), "unreachable"),
};

const LETTERS = "abcdefghijklmnopqrstuvwxyz".repeat(3);

const WRONG = {
  "makes no progress": [when(isByte(0, "q"), answer(0, 0)), "progress", "q"],
  "consumes part of a token": [when(startsWith("%00"), answer(2, 0)), "length", "%00"],
  "consumes an invalid token": [when(isByte(0, "!"), put(0, byteAt(0)) + answer(1, 1)), "length", "!"],
  "consumes a token that the window cuts": [
    when(both(plainBytes(63), isByte(63, "%")), copyWindow + answer(64, 64)),
    "length",
    `${LETTERS.slice(0, 63)}%00`,
  ],
  "consumes past the window": [
    when(plainBytes(64), copyWindow + put(64, constant(32)) + answer(65, 65)),
    "length",
    "a",
  ],
  "sets a high bit of the length": [
    when(isByte(0, "q"), put(0, byteAt(0)) + answer(1, 1 + 2 ** 22)),
    "length",
    "q",
  ],
  "leaves out the output of padding": [when(startsWith("q "), copyWindow + answer(2, 1)), "length", "q"],
  "forgets to store": [when(startsWith("%01"), answer(3, 1)), "output", "%01"],
  "stores on only one of two merged paths": [
    when(isByte(0, "q"), when(isByte(1, "b"), put(0, byteAt(0))) + when(isByte(2, "c"), answer(1, 1))),
    "output",
    "qac",
  ],
  "stores to one of two places": [
    when(
      isByte(0, "q"),
      `(i32.store8 (i32.add (local.get $out) ${isByte(1, "7")}) ${byteAt(0)}) ${answer(1, 1)}`,
    ),
    "output",
    "q7",
  ],
  "spoils a right byte": [
    when(plainBytes(64), copyWindow + when(isByte(9, "7"), put(63, constant(0))) + answer(64, 64)),
    "output",
    "abcdefghi7",
  ],
  "is wrong only before an error": [
    when(startsWith("q!"), put(0, constant(0)) + answer(1, 1)),
    "output",
    "q!",
  ],
  "calls a cut token invalid": [when(isByte(63, "%"), INVALID), "invalid", `${LETTERS.slice(0, 63)}%00`],
  "calls padding invalid": [
    when(`(i64.eq (i64.load (local.get $at)) (i64.const 0x2020202020202020))`, INVALID),
    "invalid",
    " ",
  ],
  "reads past the window": [
    when(isByte(1, "7"), "(drop (i32.load16_u offset=63 (local.get $at)))"),
    "load",
    "a7",
  ],
  "stores to the window": [
    when(isByte(1, "7"), `(i32.store8 (local.get $at) ${constant(0)})`),
    "store",
    "a7",
  ],
  "divides by zero": [
    `(drop (i32.div_u ${constant(1)} (i32.sub ${byteAt(2)} ${constant(55)})))`,
    "trap",
    "ab7",
  ],
  "never ends": [`(loop (br_if 0 ${isByte(1, "7")}))`, "fuel", "a7"],
};

describe.each([
  ["offsets", "backward"],
  ["offsets", "forward"],
  ["walk", "forward"],
])("by %s, reading the window %s", (method, direction) => {
  const decide = (module) => decideStep({ ...spec, module }, [{ method, direction, share: 1 }]);

  test.each(Object.entries(RIGHT))("a step that %s is proven", async (_, code) => {
    expect(decide(await stepOf(code + PERCENT_TOKEN)).verdict).toBe("proven");
  });

  test.each(Object.entries(WRONG))(
    "a step that %s is refuted by a string that replays",
    async (_, [code, fault, text]) => {
      const module = await stepOf(code + PERCENT_TOKEN);
      const outcome = decide(module);
      expect({ ...outcome, input: Buffer.from(outcome.input ?? []).toString() }).toMatchObject({
        fault,
        input: text,
      });
      expect(
        new OneStringJudge(new SpecReader(spec), admitted(module, STEP_ABI)).rule(outcome.input).wrongAt,
      ).toBe(0);
    },
  );
});

test("output that is right only by running on into the data is refuted", async () => {
  const expanding = await percentSpec(when(isByte(0, "*"), answer(1, 100)));
  const module = await stepOf(
    when(startsWith("**"), answer(2, 200)) + when(isByte(0, "*"), answer(1, 100)) + PERCENT_TOKEN,
  );
  expect(decideStep({ ...expanding, module })).toMatchObject({ verdict: "refuted", fault: "length" });
});

test("over budget is undecided, at the instruction that grew, and the same every time", async () => {
  const module = await stepOf(
    `(drop (i64.mul (i64.load (local.get $at)) (i64.const 0x9e3779b97f4a7c15))) ${PERCENT_TOKEN}`,
  );
  const problem = { ...spec, module, budget: { steps: 400_000, nodes: 2 ** 20 } };
  const outcome = decideStep(problem);
  const multiply = admitted(module, STEP_ABI).functions[0].body.find(({ op }) => op.name === "i64.mul");
  expect(outcome).toMatchObject({ verdict: "undecided", position: multiply.position });
  expect(outcome.reason).toMatch(/i64\.mul.*Mask the operand/);
  expect(decideStep(problem)).toEqual(outcome);
});

test("a step too hard to prove is still refuted by a short fault, and is never proven in part", async () => {
  const mask = (offset) => `(i8x16.bitmask (v128.load offset=${offset} (local.get $at)))`;
  const hard = `(drop (i32.mul ${mask(0)} (i32.mul ${mask(16)} ${mask(32)})))`;
  const problem = { ...spec, budget: { steps: 40_000_000, nodes: 2 ** 18 } };
  const wrong = await stepOf(hard + when(isByte(41, "7"), INVALID) + PERCENT_TOKEN);
  expect(decideStep({ ...problem, module: wrong })).toMatchObject({ verdict: "refuted", fault: "invalid" });
  expect(decideStep({ ...problem, module: await stepOf(hard + PERCENT_TOKEN) }).verdict).toBe("undecided");
  expect(
    decideStep({ ...spec, module: spec.spec }, [
      { method: "offsets", direction: "forward", share: 1, partial: true },
    ]).verdict,
  ).toBe("undecided");
});

test("no budget, however small, turns a wrong step into a proven one", async () => {
  const module = await stepOf(WRONG["spoils a right byte"][0] + PERCENT_TOKEN);
  const verdicts = new Set();
  for (let size = 64; size < 2 ** 19; size *= 2) {
    verdicts.add(decideStep({ ...spec, module, budget: { steps: size, nodes: 2 ** 20 } }).verdict);
    verdicts.add(decideStep({ ...spec, module, budget: { steps: 2 ** 20, nodes: size } }).verdict);
  }
  expect([...verdicts]).toEqual(["undecided", "refuted"]);
});
