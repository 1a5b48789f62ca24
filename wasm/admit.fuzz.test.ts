import fc from "fast-check";
import { expect, test } from "vitest";
import { assembleWat } from "../compilers/wat/compile.js";
import { RULES_1 } from "../rules/versions.js";
import { section, wabtObjection } from "../testing/binary-modules.js";
import { NUMBER_ABI } from "../testing/rules-1.js";
import { admit } from "./admit.js";
import { unsignedLeb } from "./assembler.js";
import { ByteReader } from "./byte-reader.js";
import { HEADER, SECTION } from "./read-module.js";

const RUNS = Number(process.env.JBENCH_FUZZ_RUNS ?? 20_000);
const ABI = {
  input: "i32",
  takesOut: true,
  returns: "i32",
  memory: NUMBER_ABI.memory,
  rules: RULES_1,
  floatArithmetic: true,
};

const SEEDS = await Promise.all(
  [
    `(memory (export "memory") 1 2) (table 2 funcref) (elem (i32.const 0) 0)
     (global $g (mut i64) (i64.const -5)) (global f32 (f32.const 1.5)) (data (i32.const 1024) "0123456789")
     (func (export "run") (param i32 i32) (result i32)
       (global.set $g (i64.load32_s offset=1024 (local.get 0))) (i32.const 7))`,
    `(func $pair (param i32) (result i32 i32) local.get 0 local.get 0)
     (func (export "run") (param i32 i32) (result i32) (local i64 f64)
       block block loop (br_table 0 1 2 (local.tee 0 (i32.shr_u (local.get 0) (i32.const 1)))) end end
       (br_if 0 (i64.eqz (local.get 2))) (return (i32.trunc_sat_f64_u (local.get 3))) end
       (call $pair (local.get 1)) if (param i32) (result i32) i32.extend8_s else unreachable select end)`,
    `(memory 1) (func (export "run") (param i32 i32) (result i32) (local v128)
       (local.set 2 (v128.load16_lane offset=3 7 (local.get 0) (i32x4.splat (local.get 0))))
       (v128.store (local.get 1) (i8x16.shuffle 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 31
         (f32x4.sqrt (local.get 2)) (i16x8.shl (local.get 2) (i32.const 3))))
       (i8x16.extract_lane_u 15 (local.get 2)))`,
  ].map((fields) => assembleWat(`(module ${fields})`)),
);

const byte = fc.oneof(fc.nat(255), fc.nat(12), fc.constantFrom(0x40, 0x41, 0x7f, 0x80, 0xfc, 0xfd, 0xff));
const edit = fc.record({
  at: fc.noBias(fc.nat(9999)),
  removed: fc.constantFrom(1, 1, 1, 0, 0, 2, 5),
  added: fc.oneof(
    { weight: 6, arbitrary: fc.tuple(byte) },
    { weight: 2, arbitrary: fc.array(byte, { maxLength: 4 }) },
    { weight: 1, arbitrary: fc.nat(32).map((bits) => unsignedLeb(2 ** bits - 1)) },
  ),
});

/** Edits one section or function body and mends the lengths around it, so that the damage is met deep inside. */
function editInside(module, choice, apply) {
  const reader = new ByteReader(module, HEADER.length);
  const sections = [];
  while (reader.remaining > 0) sections.push({ id: reader.byte(), content: [...reader.take(reader.u32())] });
  const chosen =
    choice % 2 ? sections.find(({ id }) => id === SECTION.code) : sections[(choice >> 1) % sections.length];
  if (chosen.id === SECTION.code) {
    const code = new ByteReader(Uint8Array.from(chosen.content));
    const bodies = code.vector(() => [...code.take(code.u32())]);
    bodies.push(apply(bodies.pop()));
    chosen.content = [bodies.length, ...bodies.flatMap((body) => [...unsignedLeb(body.length), ...body])];
  } else chosen.content = apply(chosen.content);
  return [...HEADER, ...sections.flatMap(({ id, content }) => section(id, content))];
}

const mutant = fc
  .tuple(
    fc.constantFrom(...SEEDS),
    fc.option(fc.noBias(fc.nat(9999))),
    fc.array(edit, { minLength: 1, maxLength: 2 }),
  )
  .map(([seed, choice, edits]) => {
    const apply = (bytes) =>
      edits.reduce(
        (list, { at, removed, added }) => list.toSpliced(at % (list.length + 1), removed, ...added),
        bytes,
      );
    return Uint8Array.from(choice === null ? apply([...seed]) : editInside(seed, choice, apply));
  });

test("a mutated module gets a verdict, and wabt agrees on whether it is valid", () => {
  const seen = { admitted: 0, invalid: 0, unsupported: 0 };
  const disagreements = [];
  for (const bytes of fc.sample(mutant, RUNS)) {
    const { kind = "admitted", reason } = admit(bytes, ABI);
    seen[kind]++;
    // `unsupported` makes no claim about validity.
    if (kind === "unsupported") continue;
    const objection = wabtObjection(bytes);
    if ((kind === "admitted") !== (objection === null)) {
      disagreements.push(`${Buffer.from(bytes).toString("hex")}: ${reason ?? objection}`);
    }
  }
  expect(disagreements).toEqual([]);
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(RUNS / 50);
});
