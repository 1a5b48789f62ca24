import { afterAll, expect, test } from "vitest";
import { RULES_1 } from "../rules/versions.js";
import { hasClang } from "../testing/clang.js";
import { readModule } from "../wasm/read-module.js";
import { Compiler } from "./compiler.js";
import { textSource } from "./source.js";

const compiler = new Compiler({ cache: null });
afterAll(() => compiler.close());

async function mapped(language, lines) {
  const source = textSource(language, lines.join("\n"));
  const { module, reason } = await compiler.compile(source, RULES_1);
  expect(reason).toBeUndefined();
  const program = readModule(module, RULES_1, RULES_1.limits);
  const map = await compiler.sourceMap(source, program);
  const placed = program.functions
    .flatMap((fn) => fn.body)
    .map((instruction) => `${instruction.op.name}@${map.lines.get(instruction)}`);
  return { program, names: map.names, placed };
}

test("WAT, flat or folded, is mapped instruction by instruction", async () => {
  const { names, placed } = await mapped("wat", [
    '(module (memory 1) (data (i32.const 1024) "(func \\" ;; (;") ;; (func nop)',
    "  (func $helper (; nop (; nested ;)",
    "     ) nop ;) nop)",
    '  (func (export "run") (param $x i32) (result i32) (local i32)',
    "    (if $label (result i32)",
    "      (local.get $x)",
    "      (then (i32.add",
    "        (i32.const 1) (i32.load offset=4",
    "          (i32.const 2))))",
    "      (else (block (result i32) i32.const 3",
    "      )))",
    "    (if (then call $helper) (else))",
    "    local.get 0 if",
    "    else",
    "    end i32.const 0;; nop",
    "  ))",
  ]);
  expect(names).toEqual(["helper", null]);
  expect(placed.join(" ")).toBe(
    "nop@3 end@3 local.get@6 if@5 i32.const@8 i32.const@9 i32.load@8 i32.add@7 else@10 block@10 i32.const@10 " +
      "end@11 end@11 if@12 call@12 end@12 local.get@13 if@13 end@15 i32.const@15 end@16",
  );
});

const ASSEMBLYSCRIPT = [
  "function inlined(x: u32): u32 {",
  "  return popcnt(x);",
  "}",
  "export function called(x: u32): u32 {",
  "  do x = x / (x & 7);",
  "  while (x > 99); return x;",
  "}",
  "export function run(x: u32): u32 {",
  "  const a = inlined(x);",
  "  const b = called(a) * x;",
  "  return b ^ called(b);",
  "}",
];
const C = [
  "static unsigned inlined(unsigned x) {",
  "  return __builtin_popcount(x);",
  "}",
  "__attribute__((noinline)) unsigned called(unsigned x) {",
  "  do x = x / (x & 7);",
  "  while (x > 99); return x;",
  "} int dropped(int x) { return x * x * x * x * x + 12345678; }",
  "unsigned run(unsigned x) {",
  "  unsigned a = inlined(x);",
  "  unsigned b = called(a) * x;",
  "  return b ^ called(b);",
  "}",
];

test.each([["as", ASSEMBLYSCRIPT], ...(hasClang ? [["c", C]] : [])])(
  "optimised %s keeps its names and lines",
  async (language, lines) => {
    const { program, names, placed } = await mapped(language, lines);
    expect(names[program.entry]).toBe("run");
    expect([...names].sort()).toEqual(["called", "run"]);
    expect(placed).toEqual(
      expect.arrayContaining(["i32.popcnt@2", "i32.div_u@5", "i32.mul@10", "i32.xor@11"]),
    );
    expect(placed.filter((entry) => entry.endsWith("undefined"))).toEqual([]);
  },
);

test.each([
  ["as", (operator) => `export function run(x: i32, y: i32): i32 { return x ${operator} y; }`, "*", "/"],
  ["wat", (operator) => `(func (export "run") i32.const 1 ${operator} drop)`, "i32.clz", "i32.ctz"],
])("%s gives no lines for a program that it did not produce", async (language, text, ours, other) => {
  const { program } = await mapped(language, [text(ours)]);
  expect((await compiler.sourceMap(textSource(language, text(other)), program)).lines.size).toBe(0);
});

test("a branch that the compiler gave no line goes with its condition, not with the body after it", async () => {
  const { placed } = await mapped("as", [
    "export function run(count: i32): void {",
    "  for (let at = 0; at < count; at++) {",
    "    store<u8>(at, 1);",
    "  }",
    "}",
  ]);
  expect(placed).toEqual(expect.arrayContaining(["if@2", "i32.store8@3", "br@2"]));
});
