import fc from "fast-check";
import { expect, test } from "vitest";
import { assembleWat } from "../compilers/wat/compile.js";
import { RULES_1, RULES_2 } from "../rules/versions.js";
import { abiOf } from "../verifiers/numbers/signature.js";
import { admitted } from "../wasm/admit.js";
import { GuardedProgram } from "../wasm/guarded-program.js";
import { Meter } from "./meter.js";

/** How often an event arises in the calls, and what they return. */
async function eventsOf(term, body, inputs = [0], rules = RULES_2) {
  const abi = abiOf({ input: "u32", output: "u32", domainBits: 32 }, rules);
  const program = admitted(
    await assembleWat(`(module (memory 1) (func (export "run") (param $x i32) (result i32) ${body}))`),
    abi,
  );
  const meter = new Meter(program);
  const guarded = new GuardedProgram(program, abi, { probe: meter.attach });
  const unmetered = new GuardedProgram(program, abi);
  for (const input of inputs) expect(guarded.call(input)).toEqual(unmetered.call(input));
  return meter
    .read(guarded.memory)
    .reduce((sum, charge) => sum + (charge.term === term ? charge.counts[0] : 0), 0);
}

test("a flip is charged unless its streak is as long as the last one in that way", async () => {
  const streaks = fc.array(fc.integer({ min: 1, max: 3 }), { minLength: 1, maxLength: 12 });
  const property = fc.asyncProperty(streaks, fc.nat(1), async (lengths, first) => {
    const inputs = lengths.flatMap((length, n) => Array(length).fill((first + n) % 2));
    const charged = lengths.slice(0, -1).filter((length, n) => length !== lengths[n - 2]).length;
    const twoBranches = "(if (local.get $x) (then)) (block (br_if 0 (local.get $x))) (i32.const 0)";
    expect(await eventsOf("flip", twoBranches, inputs)).toBe(2 * charged);
    const jump = "(block (block (br_table 0 1 (local.get $x)))) (i32.const 0)";
    expect(await eventsOf("flip", jump, inputs)).toBe(lengths.length - 1);
  });
  await fc.assert(property, { numRuns: 60 });
});

test("a stall settles the stores before it, and not those after", async () => {
  const [store, load] = [
    (at) => `(i32.store8 (i32.const ${at}) (local.get $x))`,
    (at) => `(drop (i32.load (i32.const ${at})))`,
  ];
  const twoLoads = `${store(0)} ${store(200)} ${load(0)} ${load(200)}`;
  expect(await eventsOf("stall", `${twoLoads} (i32.const 0)`, [1], RULES_1)).toBe(2);
  expect(await eventsOf("stall", `${twoLoads} (i32.const 0)`, [1, 2])).toBe(2);
  expect(await eventsOf("stall", `${twoLoads} ${store(1)} ${load(0)} (i32.const 0)`, [1])).toBe(2);
});

const bitsOf = {
  f32: "i32.reinterpret_f32",
  f64: "i64.reinterpret_f64 i32.wrap_i64",
  f32x4: "i32x4.extract_lane 3",
  f64x2: "i32x4.extract_lane 2",
};

test.each([
  ["f32.mul", "(f32.const 0x1p-127) (f32.const 8)", 1],
  ["f32.mul", "(f32.const 8) (f32.const -0x1p-149)", 1],
  ["f32.mul", "(f32.const 0x1p-126) (f32.const 0.5)", 1],
  ["f32.mul", "(f32.const 0x1p-126) (f32.const 1)", 0],
  ["f32.mul", "(f32.const -0) (f32.const nan)", 0],
  ["f32.add", "(f32.const 0x1p-127) (f32.const 8)", 0],
  ["f64.div", "(f64.const 0x1p-1022) (f64.const 3)", 1],
  ["f64.div", "(f64.const 0x1p-127) (f64.const 3)", 0],
  ["f32x4.sqrt", "(v128.const i32x4 0 0 0 255)", 1],
  ["f32x4.mul", "(v128.const i32x4 1 2 3 4) (v128.const f32x4 1 2 3 4)", 1],
  ["f64x2.mul", "(v128.const f64x2 1 2) (v128.const i64x2 0 9)", 1],
  ["f64x2.mul", "(v128.const f64x2 1 2) (v128.const f64x2 0 9)", 0],
])("%s of %s has %d subnormals", async (name, operands, count) => {
  const body = `(${name} ${operands}) ${bitsOf[name.split(".")[0]]}`;
  expect([await eventsOf("subnormal", body), await eventsOf("subnormal", body, [0], RULES_1)]).toEqual([
    count,
    0,
  ]);
});
