import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { assembleWat } from "../compilers/wat/compile.js";
import { RULES_1 } from "../rules/versions.js";
import { NUMBER_ABI, STEP_ABI } from "../testing/rules-1.js";
import { admitted } from "./admit.js";
import { GuardedProgram } from "./guarded-program.js";
import { OPCODES } from "./opcodes.js";

const ONES = {
  i32: "i32.const -1",
  i64: "i64.const -1",
  f32: "f32.const 1.1",
  f64: "f64.const 1.1",
  v128: "v128.const i64x2 -1 -1",
};

describe.each(["plain", "fast"])("in %s mode", (mode) => {
  async function guarded(body, { memory = NUMBER_ABI.memory, more = "", isOracle = false } = {}) {
    const abi = {
      input: "i32",
      takesOut: false,
      returns: "i32",
      memory,
      rules: RULES_1,
      floatArithmetic: true,
    };
    const text = `(module (memory 1) ${more} (func (export "run") (param i32) (result i32) ${body}))`;
    return new GuardedProgram(admitted(await assembleWat(text), abi), abi, { mode, isOracle });
  }

  const access = (op, offset) =>
    `local.get 0 ${ONES[op.params[1]] ?? ""} ${op.name} offset=${offset} ${op.immediate === "memory-lane" ? 1 : ""}`;

  /** Every first byte near a boundary, and those that wrap around to one. */
  function addresses(offset) {
    const near = [0, 672, 736, 800, 864, 992, 1024, 65536].flatMap((edge) =>
      Array.from({ length: 36 }, (_, n) => edge + n - 18),
    );
    return [...near, ...near.map((byte) => byte - offset), ...near.map((byte) => byte - 65536)].map(
      (address) => address >>> 0,
    );
  }
  const OFFSETS = [0, 665, 1001, 2 ** 32 - 8];

  test.each(OPCODES.filter((op) => op.access === "store"))(
    "$name may touch only scratch and output",
    async (op) => {
      for (const offset of OFFSETS) {
        const program = await guarded(`${access(op, offset)} i32.const 0`);
        const wrongly = addresses(offset).filter((address) => {
          const [first, end] = [address + offset, address + offset + op.width];
          const allowed = end <= 672 || (first >= 992 && end <= 1024);
          const { fault } = program.call(address);
          const leftBehind = program.page.subarray(0, 992).some(Boolean);
          return leftBehind || fault?.text !== (allowed ? undefined : `forbidden store at address ${first}`);
        });
        expect(wrongly).toEqual([]);
      }
    },
  );

  test.each(OPCODES.filter((op) => op.access === "load"))(
    "$name keeps to the page, and out of the gaps",
    async (op) => {
      for (const offset of [0, 665, 2 ** 32 - 8]) {
        const program = await guarded(`${access(op, offset)} drop i32.const 0`, {
          memory: STEP_ABI.memory,
        });
        const wrongly = addresses(offset).filter((address) => {
          const [first, end] = [address + offset, address + offset + op.width];
          const allowed = end <= 672 || (first >= 736 && end <= 800) || (first >= 864 && end <= 65536);
          return "result" in program.call(address) !== allowed;
        });
        expect(wrongly).toEqual([]);
      }
    },
  );

  test("the limit on fuel is exact, with and without a loop, and through calls", async () => {
    const straight = (count) => `${"nop ".repeat(count - 1)} local.get 0`;
    expect((await guarded(straight(5000))).call(3)).toEqual({ result: 3 });
    expect((await guarded(straight(5001))).call(3).fault.text).toMatch(/out of fuel/);

    const countDown = "loop local.get 0 i32.const 1 i32.sub local.tee 0 br_if 0 end";
    expect((await guarded(`${countDown} ${straight(5)}`)).call(999)).toEqual({ result: 0 });
    expect((await guarded(`${countDown} ${straight(6)}`)).call(999).fault.text).toMatch(/out of fuel/);

    const more = `(func $half ${"nop ".repeat(2498)})`;
    expect((await guarded("call $half call $half nop local.get 0", { more })).call(3)).toEqual({ result: 3 });
    expect((await guarded("call $half call $half nop nop local.get 0", { more })).call(3).fault.text).toMatch(
      /fuel/,
    );
  });

  test("endless work ends: an empty loop, and calls that multiply without a loop", async () => {
    expect((await guarded("loop br 0 end local.get 0")).call(0).fault.text).toMatch(/out of fuel/);
    const levels = Array.from(
      { length: 15 },
      (_, n) => `(func $f${n} ${n ? `call $f${n - 1} `.repeat(100) : ""})`,
    );
    expect((await guarded("call $f14 local.get 0", { more: levels.join("") })).call(0).fault.text).toMatch(
      /out of fuel/,
    );
  });

  test("a trap leaves nothing for the next call", async () => {
    const body = `(i32.add (i32.load (i32.const 40)) (global.get 0)) (i32.store (i32.const 40) (i32.const 5))
      (global.set 0 (i32.const 9)) (i32.div_u (local.get 0))`;
    const program = await guarded(body, { more: "(global (mut i32) (i32.const 2))" });
    expect([0, 1, 1].map((input) => program.call(input))).toEqual([
      { fault: { kind: "trap", text: "trap: divide by zero" } },
      { result: 2 },
      { result: 2 },
    ]);
  });

  test("multi-value blocks and functions, and a branch to the function's own label, work as written", async () => {
    const more = "(func $swap (param i32 i32) (result i32 i32) local.get 1 local.get 0 return)";
    const body = `local.get 0 i32.const 100 block (param i32 i32) (result i32 i32) call $swap end
      loop (param i32 i32) (result i32) i32.sub end local.get 0 br_if 0 drop i32.const 7`;
    const program = await guarded(body, { more });
    expect([0, 1].map((input) => program.call(input))).toEqual([{ result: 7 }, { result: 99 }]);
  });

  test("an oracle may use its whole page, finds scratch zeroed, and cannot run for ever", async () => {
    const body = "(i32.load (local.get 0)) (i32.store (local.get 0) (i32.const 5))";
    const oracle = await guarded(body, { isOracle: true });
    expect([8, 8, 5000].map((input) => oracle.call(input))).toEqual([
      { result: 0 },
      { result: 0 },
      { result: 0 },
    ]);
    expect((await guarded("loop br 0 end local.get 0", { isOracle: true })).call(0).fault.text).toMatch(
      /out of fuel/,
    );
  });

  test("a computed NaN has the usual bits, and one that is only carried keeps its own", async () => {
    const bitsAfter = async (ops) =>
      (await guarded(`local.get 0 f32.reinterpret_i32 ${ops} i32.reinterpret_f32`)).call(0xffa00001).result;
    expect(await bitsAfter("f32.const 1 f32.mul")).toBe(0x7fc00000);
    expect(await bitsAfter("f64.promote_f32 f32.demote_f64")).toBe(0x7fc00000);
    expect(await bitsAfter("f32.sqrt f32.neg")).toBe(0xffc00000);
    expect(await bitsAfter("f32x4.splat f32x4.ceil f32x4.extract_lane 2")).toBe(0x7fc00000);
    expect(await bitsAfter("f32.neg")).toBe(0x7fa00001);
    expect(await bitsAfter("f32.abs f32.const -1 f32.copysign")).toBe(0xffa00001);
  });
});

test("leaving out the canonicalising that cannot be seen changes no result", async () => {
  const abi = {
    input: "i32",
    takesOut: false,
    returns: "i32",
    memory: NUMBER_ABI.memory,
    rules: RULES_1,
    floatArithmetic: true,
  };
  const locals = { i32: 0, i64: 1, f32: 2, f64: 3, v128: 4 };
  const floatOps = OPCODES.filter(
    ({ name, immediate }) =>
      /f(32|64)/.test(name) && !/trunc_f/.test(name) && ["none", "lane"].includes(immediate),
  );
  const steps = fc.array(fc.record({ pick: fc.nat(), detour: fc.nat(5) }), { minLength: 2, maxLength: 7 });
  const toBits = {
    i32: "",
    i64: "i64.const 32 i64.shr_u i32.wrap_i64",
    f32: "i32.reinterpret_f32",
    v128: "i32x4.extract_lane 1",
  };
  toBits.f64 = `i64.reinterpret_f64 ${toBits.i64}`;

  const property = fc.asyncProperty(steps, async (steps) => {
    let type = "f32";
    const chain = steps.map(({ pick, detour }) => {
      const choices = floatOps.filter(({ params }) => params[0] === type);
      const op = choices[pick % choices.length];
      const operands = op.params.slice(1).map((param) => `local.get ${locals[param]}`);
      [type] = op.results;
      const local = locals[type];
      const detours = [
        `local.tee ${local}`,
        `local.set ${local} local.get ${local}`,
        `local.get ${local} local.get 0 select`,
      ];
      return `${operands.join(" ")} ${op.name} ${op.immediate === "lane" ? 1 : ""} ${detours[detour] ?? ""}`;
    });
    const text = `(module (func (export "run") (param i32) (result i32) (local i64 f32 f64 v128)
      (local.set 3 (f64.reinterpret_i64 (i64.shl (i64.extend_i32_u (local.get 0)) (i64.const 32))))
      (local.set 4 (i32x4.splat (local.get 0)))
      (local.tee 2 (f32.reinterpret_i32 (local.get 0))) ${chain.join("\n")} ${toBits[type]}))`;
    const program = admitted(await assembleWat(text), abi);
    const [plain, fast] = ["plain", "fast"].map((mode) => new GuardedProgram(program, abi, { mode }));
    for (const input of [0xffa00001, 0xfff40001, 0x7fc12345, 0xff800000, 0xfff00000, 0]) {
      expect(fast.call(input)).toEqual(plain.call(input));
    }
  });
  await fc.assert(property, { numRuns: 1000 });
});
