import { expect, test } from "vitest";
import { groupsByOpcode } from "../rules/rules.js";
import { RULES_1 } from "../rules/versions.js";
import { OPCODES } from "../wasm/opcodes.js";

test("every admitted opcode has one weight", () => {
  const listed = RULES_1.cost.groups.flatMap(({ opcodes }) => opcodes.split(" "));
  expect(listed.toSorted()).toEqual(OPCODES.map(({ name }) => name).sort());
});

test.each([
  [0, "local.tee f64.const block loop end nop drop unreachable i32.wrap_i64 i64.extend_i32_u"],
  [
    1,
    "i32.add i64.rotl i32.clz i64.extend_i32_s i32.lt_u select br else return v128.and i8x16.le_u i16x8.min_u",
  ],
  [1, "i8x16.narrow_i16x8_u i32x4.extend_low_i16x8_s i8x16.lt_s i8x16.sub_sat_u"],
  [
    2,
    "i64.mul v128.store8_lane v128.load8_splat global.get if br_if f64.add f32.lt f32x4.pmin f32.demote_f64",
  ],
  [
    2,
    "i32.reinterpret_f32 v128.const i8x16.swizzle f32x4.splat i64x2.extract_lane i16x8.mul i32x4.dot_i16x8_s i64x2.shl",
  ],
  [3, "i64x2.extmul_low_i32x4_u v128.bitselect i8x16.bitmask v128.any_true i8x16.lt_u i32x4.gt_u"],
  [4, "f32.min f64.copysign i8x16.shuffle i8x16.shl i8x16.shr_u i8x16.popcnt i32x4.all_true"],
  [6, "br_table i32.trunc_f32_s i64.trunc_sat_f64_u"],
  [8, "i64x2.mul f32x4.min i32x4.trunc_sat_f64x2_s_zero i8x16.shr_s"],
  [12, "call f64.div f32x4.div f32.sqrt f32x4.sqrt"],
  [18, "i32.div_u i64.rem_s f64.sqrt f64x2.sqrt"],
])("weight %i: %s", (weight, names) => {
  for (const name of names.split(" "))
    expect([name, groupsByOpcode(RULES_1).get(name).weight]).toEqual([name, weight]);
});
