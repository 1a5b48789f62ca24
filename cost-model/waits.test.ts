import fc from "fast-check";
import { expect, test } from "vitest";
import { assembleWat } from "../compilers/wat/compile.js";
import { groupsByOpcode } from "../rules/rules.js";
import { RULES_1, RULES_2 } from "../rules/versions.js";
import { stepAbi } from "../verifiers/strings/abi.js";
import { admitted } from "../wasm/admit.js";
import { GuardedProgram } from "../wasm/guarded-program.js";
import { Meter } from "./meter.js";

/** What is charged as a wait, in calls whose windows start with these bytes. */
async function waitsOf(body, firstBytes = [0], rules = RULES_2) {
  const abi = stepAbi(rules);
  const module = await assembleWat(`(module (memory 1) (global $g (mut i32) (i32.const 0))
    (func $second (param i32 i32) (result i32) (local.get 1))
    (func $swap (param i32 i32) (result i32 i32) (local.get 1) (local.get 0))
    (func $fresh (param i32) (result i32) (local i32) (local.get 1) (local.set 1 (local.get 0)))
    (func (export "run") (param $w i32) (param $out i32) ${abi.takesLeft ? "(param i32)" : ""} (result i32)
      (local $a i32) ${body}))`);
  const program = admitted(module, abi);
  const meter = new Meter(program, 1, abi.memory.input);
  const [guarded, unmetered] = [{ probe: meter.attach }, {}].map((o) => new GuardedProgram(program, abi, o));
  for (const byte of firstBytes) {
    guarded.input[0] = unmetered.input[0] = byte;
    expect(guarded.call(abi.memory.input.start, 0, 9)).toEqual(unmetered.call(abi.memory.input.start, 0, 9));
  }
  return meter.read(guarded.memory).filter(({ term, counts }) => term === "wait" && counts[0] > 0);
}

const BYTE = "(i32.load8_u (local.get $w))";
const LONG = `(i32.clz (i32.popcnt ${BYTE}))`;
const LONG_CHAIN = "i32.load8_u i32.popcnt i32.clz";

test.each([
  ["work that the result does not need", `(drop ${LONG}) (i32.const 1)`, ""],
  ["the longer operand", `(i32.or (i32.eqz ${BYTE}) ${LONG})`, `${LONG_CHAIN} i32.or`],
  ["a select's condition", `(select (i32.const 1) (i32.const 3) ${LONG})`, `${LONG_CHAIN} select`],
  ["no branch's condition", `(if (result i32) ${LONG} (then (i32.const 1)) (else (i32.const 3)))`, ""],
  ["an address", `(i32.load offset=2048 ${BYTE})`, "i32.load8_u i32.load"],
  ["scratch", `(i32.store (i32.const 8) ${BYTE}) (i32.load (i32.const 0))`, "i32.load8_u i32.store i32.load"],
  [
    "output",
    `(i32.store (local.get $out) ${BYTE}) (i32.load (local.get $out))`,
    "i32.load8_u i32.store i32.load",
  ],
  [
    "no store before the window",
    `(i32.store (i32.const 0) ${LONG}) (i32.load offset=60 (local.get $w))`,
    "i32.load",
  ],
  ["no store before data", `(i32.store (i32.const 0) ${LONG}) (i32.load (i32.const 2048))`, "i32.load"],
  ["no local of an earlier call", `(drop (call $fresh ${LONG})) (call $fresh (i32.const 0))`, ""],
  ["a return from within a block", `(block (return ${LONG})) (i32.const 1)`, LONG_CHAIN],
])("the chain follows %s", async (_, body, opcodes) => {
  expect((await waitsOf(body)).map(({ instruction }) => instruction.op.name).join(" ")).toBe(opcodes);
});

test.each([
  ["an if", `(if (i32.popcnt ${BYTE}) (then))`, 2],
  ["a br_table", `(block (block (br_table 0 1 (i32.popcnt ${BYTE}))))`, 4],
])("where %s is charged a flip, all that comes later waits for its condition", async (_, branch, flips) => {
  const countsOf = async (result) =>
    (await waitsOf(branch + result, [0, 1, 0, 1, 0])).map(({ instruction, counts }) => [
      instruction.op.name,
      ...counts,
    ]);
  const condition = [
    ["i32.load8_u", flips],
    ["i32.popcnt", flips],
  ];
  expect(await countsOf("(i32.const 1)")).toEqual(condition);
  expect(await countsOf("(i32.eqz (i32.const 0))")).toEqual([...condition, ["i32.eqz", 5]]);
});

test("each turn of a loop is a link", async () => {
  const turn = "(br_if 0 (i32.lt_u (local.tee $a (i32.add (local.get $a) (i32.const 1))) (i32.const 5)))";
  // The last turn's flip adds its comparison.
  expect((await waitsOf(`(loop ${turn}) (local.get $a)`)).map(({ counts }) => counts)).toEqual([[5], [1]]);
});

test("nothing is left from the step before", async () => {
  const body = `(i32.add (global.get $g) (i32.load (i32.const 0)))
    (global.set $g ${LONG}) (i32.store (i32.const 0) ${LONG})`;
  const waits = await waitsOf(body, [1, 2]);
  expect(waits.map(({ instruction, counts }) => `${instruction.op.name} ${counts}`)).toEqual([
    "i32.load 2",
    "i32.add 2",
  ]);
});

test("a step that runs out of fuel is a fault like any other, and rules 1 have no wait", async () => {
  const endless = "(loop (local.set $a (i32.add (local.get $a) (i32.const 1))) (br 0)) (local.get $a)";
  expect(await waitsOf(endless)).toEqual([]);
  expect(await waitsOf(LONG, [0], RULES_1)).toEqual([]);
});

test("no way of passing a value on hides its chain", async () => {
  const weight = (name) => groupsByOpcode(RULES_2).get(name).weight;
  // Each gives its code, and the length of its chain where the window's first byte is `byte`.
  const ways = [
    (a, b) => [`(i32.mul ${a[0]} ${b[0]})`, (byte) => weight("i32.mul") + Math.max(a[1](byte), b[1](byte))],
    (a, b) => [`(i32.xor ${a[0]} ${b[0]})`, (byte) => weight("i32.xor") + Math.max(a[1](byte), b[1](byte))],
    (a, b) => [`(if (result i32) ${BYTE} (then ${a[0]}) (else ${b[0]}))`, (byte) => (byte ? a : b)[1](byte)],
    (a, b) => [
      `(block (result i32) (drop (br_if 0 ${a[0]} ${BYTE})) ${b[0]})`,
      (byte) => (byte ? a : b)[1](byte),
    ],
    (a, b) => [
      `(block (result i32) (drop (block (result i32) (br_table 1 0 ${a[0]} ${BYTE}))) ${b[0]})`,
      (byte) => (byte ? b : a)[1](byte),
    ],
    (a, b) => [`(call $second ${a[0]} ${b[0]})`, b[1]],
    (a, b) => [`(block (result i32) (call $swap ${a[0]} ${b[0]}) drop)`, b[1]],
    (a, b) => [`(block (result i32) ${a[0]} ${b[0]} (loop (param i32 i32) (result i32) drop))`, a[1]],
    (a) => [`(block (result i32) (local.set $a ${a[0]}) (local.get $a))`, a[1]],
    (a) => [`(block (result i32) (global.set $g ${a[0]}) (global.get $g))`, a[1]],
    (a) => [`(i32.wrap_i64 (i64.extend_i32_u ${a[0]}))`, a[1]],
  ];
  const leaf = fc.constantFrom([BYTE, () => weight("i32.load")], ["(i32.const 7)", () => 0]);
  const tree = (depth) =>
    depth === 0
      ? leaf
      : fc.tuple(fc.constantFrom(...ways), tree(depth - 1), tree(depth - 1)).map(([way, a, b]) => way(a, b));
  const property = fc.asyncProperty(tree(4), async ([code, lengthAt]) => {
    // A branch's first run is no flip.
    const waits = [...(await waitsOf(code, [0])), ...(await waitsOf(code, [1]))];
    const total = waits.reduce((sum, { price, counts }) => sum + price * counts[0], 0);
    expect(total).toBe(RULES_2.cost.wait * (lengthAt(0) + lengthAt(1)));
  });
  await fc.assert(property, { numRuns: 100 });
});
