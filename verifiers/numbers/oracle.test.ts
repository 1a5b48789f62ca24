import { expect, test } from "vitest";
import { assembleWat } from "../../compilers/wat/compile.js";
import { RULES_1 } from "../../rules/versions.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { NUMBER_ABI } from "../../testing/rules-1.js";
import { admitted } from "../../wasm/admit.js";
import { GuardedProgram } from "../../wasm/guarded-program.js";
import { warmedOracle } from "./oracle.js";

const SIGNATURE = { input: "u32", output: "u32", domainBits: 32 };
const moduleOf = (body) =>
  assembleWat(`(module (memory 1) (data (i32.const 1024) "data")
    (func (export "run") (param $x i32) (result i32) ${body}))`);

test.each(["plain", "fast"])("on the %s path, no store of an oracle outlasts its call", async (mode) => {
  const module = await moduleOf(`(if (local.get $x) (then
    (v128.store (i32.sub (local.get $x) (i32.const 1)) (v128.const i64x2 -1 -1))
    (if (i32.and (local.get $x) (i32.const 1)) (then unreachable)))) i32.const 0`);
  const oracle = new GuardedProgram(admitted(module, NUMBER_ABI, "oracle"), NUMBER_ABI, {
    mode,
    isOracle: true,
  });
  const before = Buffer.from(oracle.page);
  for (const at of [0, 63, 700, 1020, 4095, 4096, 65519, 65520]) {
    oracle.call(at + 1);
    expect(before.equals(oracle.page)).toBe(false);
    oracle.call(0);
    expect(before.equals(oracle.page)).toBe(true);
  }
});

test("an oracle that counts its calls gives one answer, that of its warm-up", async () => {
  const module = await moduleOf(`(i32.load (i32.const 2048))
    (i32.store (i32.const 2048) (i32.add (i32.load (i32.const 2048)) (i32.const 1)))`);
  const oracle = new GuardedProgram(warmedOracle(module, SIGNATURE, RULES_1), NUMBER_ABI, { isOracle: true });
  expect([1, 2, 1].map((input) => oracle.call(input))).toEqual(Array(3).fill({ result: 512 }));
});

test.each(["sinf", "float-print"])("the oracle of %s has no table left to fill", (name) => {
  const { modules, definition, abi } = loadTask(`${name}@1`);
  const oracle = new GuardedProgram(warmedOracle(modules.oracle, definition, abi.rules), abi, {
    isOracle: true,
  });
  const data = oracle.page.subarray(abi.rules.layout.dataStart);
  const before = Buffer.from(data);
  for (let exponent = 0; exponent < 255; exponent++) {
    expect(oracle.call((exponent << 23) | 0x123456)).toHaveProperty("result");
    expect(before.equals(data)).toBe(true);
  }
});
