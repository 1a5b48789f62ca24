import { expect, test } from "vitest";
import { seededRandom } from "../../base/random.js";
import { assembleWat } from "../../compilers/wat/compile.js";
import { groupsByOpcode } from "../../rules/rules.js";
import { RULES_2 } from "../../rules/versions.js";
import { clang, hasCompilers, runExportedTest, SANITIZERS } from "../../testing/exported-c.js";
import { blockAbi } from "../../verifiers/blocks/abi.js";
import { admitted } from "../../wasm/admit.js";
import { GuardedProgram } from "../../wasm/guarded-program.js";
import { OPCODES } from "../../wasm/opcodes.js";
import { observeAccesses } from "../accesses.js";
import { THIS_PROCESSOR } from "../native.js";
import { blockWorkload } from "../workload.js";
import { callAnswer, recordCases } from "./cases.js";
import { testSource } from "./export.js";
import { cSource } from "./source.js";

const ABI = blockAbi({ inputBytes: 50, outputBytes: 16 }, RULES_2);

/** `seen` are the inputs that the translation takes for the workload. */
async function exported(text, seen, inputs) {
  const program = admitted(await assembleWat(text), ABI);
  const c = await cSource(
    "f",
    program,
    ABI,
    { kind: "block" },
    observeAccesses(program, blockWorkload(ABI, seen)),
  );
  return { source: c.code, test: testSource(c, ABI, recordCases(inputs, callAnswer(program, ABI))) };
}

const FLOATS = [
  0,
  -0,
  0.5,
  -0.5,
  1.5,
  2.5,
  -1,
  1e-40,
  2 ** 31,
  -(2 ** 31),
  2 ** 32,
  2 ** 63,
  2 ** 64,
  1e300,
  -Infinity,
  NaN,
];
const EDGES = [0x00, 0x00, 0x01, 0x10, 0x7f, 0x80, 0xff, 0xff];

function operand(random, { name }) {
  const pick = (list) => list[random() % list.length];
  const floats = name.match(/f(32|64)/g)?.at(-1);
  if (floats && random() % 4) {
    const lanes = floats === "f32" ? new Float32Array(4) : new Float64Array(2);
    return new Uint8Array(lanes.map(() => pick(FLOATS)).buffer);
  }
  const width = pick([2, 4, 8]);
  const lowest = new Uint8Array(16).map((_, n) => ((n + 1) % width ? 0 : 0x80));
  return pick([
    new Uint8Array(16).map(random),
    new Uint8Array(16).map(() => pick(EDGES)),
    new Uint8Array(16).fill(pick(EDGES)),
    lowest,
  ]);
}

/** The last two bytes of a block choose an opcode, and the three vectors before them are its operands. */
async function everyOpcode() {
  const ops = OPCODES.filter(
    (op) =>
      groupsByOpcode(RULES_2).has(op.name) && op.params.length > 0 && (op.access || op.results.length > 0),
  );
  const use = ({ name, params, results, access, immediate }) => {
    const operands = params.map((type, n) =>
      access && n === 0
        ? `(local.get ${Number(access === "store")})`
        : `(${type}.load offset=${16 * n} (local.get 0))`,
    );
    const lane =
      { lane: 1, "memory-lane": 1, bytes16: "0 17 2 31 4 4 6 16 15 9 10 27 12 1 30 3" }[immediate] ?? "";
    const code = `(${name} ${lane} ${operands.join(" ")})`;
    return results.length ? `(${results[0]}.store (local.get 1) ${code})` : code;
  };
  const choose = (some, first) => {
    const half = some.length >> 1;
    if (half === 0) return use(some[0]);
    return `(if (i32.lt_u (local.get 2) (i32.const ${first + half}))
      (then ${choose(some.slice(0, half), first)}) (else ${choose(some.slice(half), first + half)}))`;
  };
  const text = `(module (memory 1) (func (export "run") (param i32 i32) (local i32)
    (local.set 2 (i32.load16_u offset=48 (local.get 0))) ${choose(ops, 0)}))`;
  const guarded = new GuardedProgram(admitted(await assembleWat(text), ABI), ABI);
  const random = seededRandom(1);
  const inputs = ops
    .flatMap((op, index) =>
      Array.from({ length: 60 }, () =>
        Buffer.concat([...[0, 1, 2].map(() => operand(random, op)), Uint8Array.of(index, index >> 8)]),
      ),
    )
    .filter((input) => {
      guarded.input.set(input);
      return "result" in guarded.call(ABI.memory.input.start);
    });
  expect(new Set(inputs.map((input) => input.readUInt16LE(48))).size).toBe(ops.length);
  expect(ops.length).toBeGreaterThan(380);
  return { inputs, text };
}

test.skipIf(!hasCompilers)("every admitted opcode gives the module's bits", async () => {
  const { inputs, text } = await everyOpcode();
  const files = await exported(text, inputs, []);
  const cases = recordCases(inputs, callAnswer(admitted(await assembleWat(text), ABI), ABI));
  for (const [compiler, ...flags] of [
    ["gcc", "-O0", "-fsanitize=undefined", "-fno-sanitize-recover=all"],
    [clang(), "-O1", THIS_PROCESSOR],
  ])
    expect(await runExportedTest(files, compiler, flags, cases)).toMatch(
      `${inputs.length} of ${inputs.length}`,
    );
});

/** Stores where bytes 0 to 3 say, and loads where bytes 4 to 7 say, in a callee, deep in blocks, and through a global. */
const ANYWHERE = `(module (memory 1) (data (i32.const 2048) "0123456789abcdefghij") (global $calls (mut i32) (i32.const 7))
  (func $load (param i32) (result v128 i32)
    (global.set $calls (i32.add (global.get $calls) (i32.const 1))) (v128.load (local.get 0)) (global.get $calls))
  (func (export "run") (param i32 i32) (local i32)
    ${"(block ".repeat(250)} (br_if 200 (i32.eqz (local.get 0)))
    (i64.store (i32.load (local.get 0)) (i64.load offset=8 (local.get 0)))
    (local.get 1) (call $load (i32.load offset=4 (local.get 0))) (i8x16.splat) (v128.xor) (v128.store)
    ${")".repeat(250)}))`;

test.skipIf(!hasCompilers)("addresses that the workload never used still work", async () => {
  const { scratch, input, output } = ABI.memory;
  const random = seededRandom(2);
  const block = (store, load) =>
    Buffer.concat([new Uint8Array(Uint32Array.of(store, load).buffer), new Uint8Array(42).map(random)]);
  const stores = [0, 60, 64, 76, 600, scratch.end - 8, output.start, output.end - 8];
  const loads = [
    0,
    56,
    64,
    72,
    596,
    scratch.end - 16,
    input.start + 3,
    input.end - 16,
    output.start,
    output.start + 5,
    2040,
    2050,
    65520,
  ];
  const inputs = stores.flatMap((store) => loads.map((load) => block(store, load)));
  const files = await exported(ANYWHERE, [block(64, 64)], inputs);
  expect(await runExportedTest(files, "gcc", ["-O1", ...SANITIZERS])).toMatch(
    `${inputs.length} of ${inputs.length}`,
  );

  const stale = files.source.replace(
    "if (scratch->is_all_cleared) return;",
    "memset(scratch->bytes + 590, 1, 9);\n  if (out) return;",
  );
  await expect(runExportedTest({ ...files, source: stale }, "gcc", [])).rejects.toThrow(
    /differs from the module/,
  );
});
