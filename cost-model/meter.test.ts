import fc from "fast-check";
import { expect, test } from "vitest";
import { assembleWat } from "../compilers/wat/compile.js";
import { RULES_1 } from "../rules/versions.js";
import { NaiveCounter } from "../testing/naive-counter.js";
import { programText, randomProgram } from "../testing/random-program.js";
import { abiOf } from "../verifiers/numbers/signature.js";
import { admitted } from "../wasm/admit.js";
import { GuardedProgram } from "../wasm/guarded-program.js";
import { Meter, totalCost } from "./meter.js";

const abi = abiOf({ input: "u32", output: "u32", domainBits: 32 }, RULES_1);
const inputs = fc.array(fc.oneof(fc.nat(9), fc.nat(2 ** 32 - 1)), { minLength: 3, maxLength: 8 });

test("the meter agrees with a naive counter, and metered code computes as the original does", async () => {
  const seen = { flips: 0, loop: 0, call: 0, br_table: 0, else: 0 };
  const property = fc.asyncProperty(randomProgram, inputs, async (functions, inputs) => {
    const bytes = await assembleWat(programText(functions));
    const original = new WebAssembly.Module(bytes);
    const program = admitted(bytes, abi);
    for (const mode of ["plain", "fast"]) {
      const naive = new NaiveCounter(functions);
      const meter = new Meter(program);
      const guarded = new GuardedProgram(program, abi, { mode, probe: meter.attach });
      for (const input of inputs) {
        const result = naive.run(input);
        expect(new WebAssembly.Instance(original).exports.run(input) >>> 0).toBe(result);
        if (naive.fuel > 5000) {
          expect(guarded.call(input).fault.text).toMatch(/out of fuel/);
          return;
        }
        expect(guarded.call(input)).toEqual({ result });
      }
      const charges = meter.read(guarded.memory);
      expect(totalCost(charges)).toBe(naive.cost);
      seen.flips += naive.flips;
      for (const { instruction, counts } of charges) {
        if (instruction.op.name in seen) seen[instruction.op.name] += counts[0];
      }
    }
  });
  await fc.assert(property, { numRuns: 300 });
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(200);
});

async function metered(body, classCount = 1) {
  const program = admitted(
    await assembleWat(`(module (func (export "run") (param i32) (result i32) ${body}))`),
    abi,
  );
  const meter = new Meter(program, classCount);
  const guarded = new GuardedProgram(program, abi, { probe: meter.attach });
  return { meter, guarded };
}

async function costOf(body, ...inputs) {
  const { meter, guarded } = await metered(body);
  for (const input of inputs) guarded.call(input);
  return totalCost(meter.read(guarded.memory));
}

test("a branch flips across calls, and never on its first run", async () => {
  const body = "local.get 0 if end i32.const 0";
  expect(await costOf(body, 1)).toBe(2);
  expect(await costOf(body, 1, 2, 3)).toBe(6);
  expect(await costOf(body, 0, 1, 1, 0)).toBe(8 + 2 * 32);
});

test("a br_table flips by its target, not by its index", async () => {
  const body = "block block local.get 0 br_table 0 1 0 1 end end i32.const 0";
  expect(await costOf(body, 0, 2)).toBe(12);
  expect(await costOf(body, 1, 3, 99, 2 ** 32 - 1)).toBe(24);
  expect(await costOf(body, 0, 1)).toBe(12 + 32);
});

test("a divisor is constant only right after a const", async () => {
  expect(await costOf("local.get 0 i32.const 10 i32.div_u", 1)).toBe(4);
  expect(await costOf("local.get 0 i32.const 10 i32.rem_s", 1)).toBe(7);
  expect(await costOf("local.get 0 i32.const 10 nop i32.div_u", 1)).toBe(18);
  expect(await costOf("i32.const 10 local.get 0 i32.rem_u", 1)).toBe(18);
});

test("counts are kept by class, and a reset forgets the last way", async () => {
  const { meter, guarded } = await metered("local.get 0 if end i32.const 0", 2);
  guarded.call(1, 0);
  meter.reset(guarded.memory);
  for (const [input, group] of [
    [0, 0],
    [1, 1],
    [1, 1],
  ])
    guarded.call(input, group);
  const counts = meter.read(guarded.memory).filter(({ instruction }) => instruction.op.name === "if");
  expect(counts).toMatchObject([
    { term: "execution", counts: [1, 2] },
    { term: "flip", counts: [0, 1] },
  ]);
});
