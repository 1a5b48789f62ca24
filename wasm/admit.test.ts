import { describe, expect, test } from "vitest";
import { assembleWat } from "../compilers/wat/compile.js";
import { RULES_1 } from "../rules/versions.js";
import { moduleWithBody, section } from "../testing/binary-modules.js";
import { NUMBER_ABI } from "../testing/rules-1.js";
import { admit } from "./admit.js";
import { unsignedLeb } from "./assembler.js";
import { HEADER, SECTION } from "./read-module.js";

const ABI = {
  input: "i32",
  takesOut: false,
  returns: "i32",
  memory: NUMBER_ABI.memory,
  rules: RULES_1,
  floatArithmetic: true,
};

const run = (code) => `(func $run (export "run") (param i32) (result i32) ${code} local.get 0)`;
const outcomeOf = (bytes, abi = ABI) => admit(bytes, abi).reason ?? "admitted";
const outcome = async (fields, abi) => outcomeOf(await assembleWat(`(module ${fields})`), abi);

const ZERO = "(i32.const 0)";
const VECTOR = "(v128.const i64x2 0 0)";

describe("what is not admitted is refused with what to do instead", () => {
  test.each([
    ["an imported function", `(import "env" "f" (func)) ${run("")}`, /imports "env.f"/],
    ["an imported memory", `(import "env" "m" (memory 1)) ${run("")}`, /Imports are not/],
    ["a start function", `(func $s) (start $s) ${run("")}`, /start function.*memory\.data/],
    ["recursion", run(`(drop (call $run ${ZERO}))`), /Recursion.*loop/],
    ["recursion that run never reaches", `(func $a call $b) (func $b call $a) ${run("")}`, /Recursion/],
    ["an indirect call", `(table 1 funcref) ${run(`(call_indirect ${ZERO})`)}`, /Indirect calls/],
    ["memory.size", `(memory 1) ${run("memory.size drop")}`, /one fixed page/],
    ["memory.grow", `(memory 1) ${run(`(drop (memory.grow ${ZERO}))`)}`, /one fixed page/],
    ["memory.copy", `(memory 1) ${run(`(memory.copy ${ZERO.repeat(3)})`)}`, /Bulk memory/],
    ["memory.fill", `(memory 1) ${run(`(memory.fill ${ZERO.repeat(3)})`)}`, /Bulk memory/],
    ["an atomic load", `(memory 1) ${run(`(drop (i32.atomic.load ${ZERO}))`)}`, /Atomic/],
    ["shared memory", `(memory 1 1 shared) ${run("")}`, /shared or 64-bit memory/],
    ["64-bit memory", `(memory i64 1) ${run("")}`, /shared or 64-bit memory/],
    ["two memories", `(memory 1) (memory 1) ${run("")}`, /Only one memory/],
    ["a tag", `(tag) ${run("")}`, /Exceptions/],
    ["try", run("try catch_all end"), /Exceptions/],
    ["a tail call", `(func $f (result i32) ${ZERO}) ${run("return_call $f")}`, /Tail calls/],
    ["relaxed SIMD", run(`(drop (i8x16.relaxed_swizzle ${VECTOR} ${VECTOR}))`), /Relaxed SIMD/],
    ["a typed select", run(`(drop (select (result i32) ${ZERO.repeat(3)}))`), /plain select/],
    ["a reference", run("(local externref)"), /Value type 0x6f/],
    ["a struct type", `(type (struct)) ${run("")}`, /plain function types/],
    ["passive data", `(memory 1) (data "a") ${run("")}`, /Passive data/],
    ["data below 1024", `(memory 1) (data (i32.const 1023) "a") ${run("")}`, /Data at byte 1023/],
    ["data at a negative address", `(memory 1) (data (i32.const -1) "ab") ${run("")}`, /the limit is/],
    ["a sparse table", `(memory 1) (data (i32.const 60000) "a") ${run("")}`, /span.*limit is 32,768/],
    ["a computed global", `(global i32 (i32.add ${ZERO} ${ZERO})) ${run("")}`, /one constant/],
    ["a huge table", `(table 10000000 funcref) ${run("")}`, /table's length/],
    ["no run", '(func (export "main"))', /no function "run" \(found: "main"\)/],
    ["a run that is no function", '(memory (export "run") 1)', /no function "run"/],
    ["another signature", '(func (export "run") (param i64))', /\(i64\) -> nothing.*\(i32\) -> i32/],
  ])("%s", async (_, fields, reason) => {
    expect(await outcome(fields)).toMatch(reason);
  });

  test("float arithmetic, where the task has none", async () => {
    const abi = { ...ABI, floatArithmetic: false };
    expect(await outcome(run("(drop (f32.neg (f32.const 1)))"), abi)).toMatch(/float arithmetic \(f32.neg\)/);
    expect(await outcome(run("(drop (f32.const 1))"), abi)).toBe("admitted");
  });
});

test.each([
  ["no memory", run("")],
  ["the largest memory", `(memory 65536) ${run("")}`],
  ["an unused table", `(table 1 funcref) (elem ${ZERO} $run) ${run("")}`],
  ["other exports", `(func (export "other")) (global (export "g") i32 ${ZERO}) ${run("")}`],
  ["multiple values", run(`${ZERO} block (param i32) (result i32 i32) ${ZERO} end drop drop`)],
  ["a custom section", `(@custom "note" "text") ${run("")}`],
])("%s is tolerated", async (_, fields) => {
  expect(await outcome(fields)).toBe("admitted");
});

const chain = (depth) => {
  const links = Array.from({ length: depth - 2 }, (_, index) => `(func $f${index + 1} call $f${index})`);
  return ["(func $f0)", ...links, run(`call $f${depth - 2}`)];
};

test.each([
  ["locals", 1024, (count) => run(`(local ${"i64 ".repeat(count - 1)})`)],
  ["operands", 1024, (count) => run(ZERO.repeat(count) + " drop".repeat(count))],
  ["nesting", 256, (count) => run("block ".repeat(count) + "end ".repeat(count))],
  ["globals", 64, (count) => `(global i32 ${ZERO})`.repeat(count) + run("")],
  ["call depth, callees first", 16, (count) => chain(count).join("")],
  ["call depth, callers first", 16, (count) => chain(count).reverse().join("")],
  // The code section takes 6 bytes.
  ["size", 32768, (size) => `(memory 1) (data (i32.const ${1024 + size - 7}) "a") ${run("")}`],
])("the limit on %s is exactly %i", async (_, limit, fields) => {
  expect(await outcome(fields(limit))).toBe("admitted");
  expect(await outcome(fields(limit + 1))).toMatch(/limit/);
});

describe("bytes that no assembler writes", () => {
  const valid = moduleWithBody([0, 0x20, 0, 0x0b]);
  const HUGE = unsignedLeb(2 ** 32 - 1);

  test("every truncation is refused", () => {
    expect(outcomeOf(valid)).toBe("admitted");
    expect(outcomeOf(valid.subarray(0, 0))).toMatch(/empty/);
    for (let length = 1; length < valid.length; length++) {
      expect(outcomeOf(valid.subarray(0, length))).toMatch(/not valid|no function "run"/);
    }
  });

  test.each(Object.entries(SECTION).filter(([name]) => name !== "custom"))(
    "a huge count in the %s section",
    (_, id) => {
      expect(outcomeOf(Uint8Array.from([...HEADER, ...section(id, HUGE)]))).not.toBe("admitted");
    },
  );

  test.each([
    ["a huge count of locals", [1, ...HUGE, 0x7f, 0x20, 0, 0x0b], /locals.*4,294,967,296/],
    ["a huge br_table", [0, 0x0e, ...HUGE, 0x0b], /cut short/],
    ["a number of six bytes", [0, 0x20, 0x80, 0x80, 0x80, 0x80, 0x80, 0, 0x0b], /does not fit/],
    [
      "nesting 10,000 deep",
      [0, ...Array(10_000).fill([2, 0x40]).flat(), ...Array(10_000).fill(0x0b), 0x20, 0, 0x0b],
      /nest/,
    ],
    // Instrumentation adds locals, globals and functions at just these indices.
    ["the local after the last", [0, 0x20, 1, 0x0b], /not valid/],
    ["the global after the last", [0, 0x23, 1, 0x0b], /not valid/],
    ["the function after the last", [0, 0x20, 0, 0x10, 1, 0x0b], /not valid/],
    ["the label after the last", [0, 0x20, 0, 0x0c, 1, 0x0b], /not valid/],
    ["code after the closing end", [0, 0x20, 0, 0x0b, 0x01], /not valid/],
  ])("%s", (_, body, reason) => {
    expect(outcomeOf(moduleWithBody(body))).toMatch(reason);
  });

  test("a file may take 1 MiB, and custom sections count against nothing else", () => {
    const padded = (length) =>
      Buffer.concat([valid, Buffer.from([0, ...unsignedLeb(length - valid.length - 4)])], length);
    expect(admit(padded(2 ** 20), ABI).program.size).toBe(admit(valid, ABI).program.size);
    expect(outcomeOf(padded(2 ** 20 + 1))).toMatch(/limit is 1,048,576/);
  });
});
