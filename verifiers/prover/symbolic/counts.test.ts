import fc from "fast-check";
import { expect, test } from "vitest";
import { assembleWat } from "../../../compilers/wat/compile.js";
import { STEP_ABI } from "../../../testing/rules-1.js";
import { observeInV8, observeSymbolically } from "../../../testing/symbolic-run.js";
import { admitted } from "../../../wasm/admit.js";

const any = (...options) => fc.noBias(fc.oneof(...options));
const oneOf = (...values) => fc.noBias(fc.constantFrom(...values));
const from = (parts, make) => fc.tuple(...parts).map((drawn) => make(...drawn));
const byte = fc.nat(15).map((at) => `(i32.load8_u (i32.const ${736 + at}))`);
const local = fc.nat(2).map((index) => `(local.get ${2 + index})`);
const number = oneOf(0, 1, 2, 3, 7, 8, 31, 32, 33, 256, 257, -1, -4, 2 ** 23, -(2 ** 24), 2 ** 31 - 1).map(
  (value) => `(i32.const ${value})`,
);
const COUNTING = ["ctz", "clz", "popcnt"];
const BINARY = "add add add sub sub mul shl or or and shr_u shr_s eq ne lt_s lt_u gt_u ge_s le_u".split(" ");

/** Offsets as steps compute them: counted from masks, looked up, added, scaled, compared and chosen. */
const { count } = fc.letrec((tie) => ({
  searched: from(
    [byte, oneOf("u", "s")],
    (mask, sign) => `(i32.load8_${sign} offset=740 (i32.popcnt ${mask}))`,
  ),
  start: any(
    local,
    local,
    tie("searched"),
    from([oneOf(...COUNTING), any(byte, tie("searched"))], (verb, mask) => `(i32.${verb} ${mask})`),
    from([byte], (index) => `(i32.load8_s offset=1024 (i32.and ${index} (i32.const 7)))`),
    from([tie("searched"), tie("searched")], (a, b) => `(i32.or ${a} ${b})`),
  ),
  count: fc.oneof(
    { maxDepth: 3, depthSize: "max" },
    tie("start"),
    from(
      [oneOf(...BINARY), tie("count"), any(tie("count"), number)],
      (verb, a, b) => `(i32.${verb} ${a} ${b})`,
    ),
    from(
      [oneOf("add", "sub", "mul", "shl"), number, tie("count")],
      (verb, a, b) => `(i32.${verb} ${a} ${b})`,
    ),
    from(
      [tie("count"), any(tie("count"), number), tie("count")],
      (a, b, test) => `(select ${a} ${b} ${test})`,
    ),
    from(
      [oneOf("u", "s"), oneOf("add", "sub", "shl", "shr_u", "and"), tie("count"), oneOf(1, 5, 33, -1, -8)],
      (sign, verb, a, b) =>
        `(i32.wrap_i64 (i64.shr_u (i64.${verb} (i64.extend_i32_${sign} ${a}) (i64.const ${b})) (i64.const 2)))`,
    ),
  ),
}));

const set = from([fc.nat(2), count], (index, value) => `(local.set ${2 + index} ${value})`);
const advance = from(
  [fc.nat(2), count],
  (index, by) => `(local.set ${2 + index} (i32.add (local.get ${2 + index}) (i32.and ${by} (i32.const 15))))`,
);
const store = from(
  [oneOf(864, 880, 1000), local, count],
  (offset, at, value) => `(i32.store offset=${offset} ${at} ${value})`,
);
const load = from(
  [oneOf(736, 780, 864), local],
  (offset, at) => `(local.set 4 (i32.load8_u offset=${offset} ${at}))`,
);
const simple = any(set, advance, advance, store, store, load);
const statement = any(
  simple,
  simple,
  from([count, simple, simple], (test, a, b) => `(if ${test} (then ${a}) (else ${b}))`),
  from([local, number], (a, bound) => `(if (i32.gt_u ${a} ${bound}) (then (return ${a})))`),
  from([count, simple], (index, a) => `(block (block (br_table 0 1 0 1 ${index})) ${a})`),
);
const windows = fc.array(fc.noBias(fc.uint8Array({ minLength: 64, maxLength: 64 })), {
  minLength: 32,
  maxLength: 32,
});

async function programOf(body) {
  const text = `(module (memory 1) (data (i32.const 1024) "\\03\\01\\fe\\00\\05\\f9\\02\\7f")
    (func (export "run") (param i32 i32) (result i32) (local i32 i32 i32) ${body}))`;
  return admitted(await assembleWat(text), STEP_ABI);
}

test.each(["i32.store8 offset=900 @ (i32.const 1)", "drop (i32.load8_u offset=760 @)"])(
  "a negative count is no address, whatever the offset: %s",
  async (access) => {
    const address = "(i32.sub (i32.popcnt (i32.load8_u (i32.const 736))) (i32.const 1))";
    const program = await programOf(`(${access.replace("@", address)}) (i32.const 0)`);
    const seen = observeSymbolically(
      program,
      [0, 1, 3].map((first) => new Uint8Array(64).with(0, first)),
    );
    expect(seen.map((observed) => observed === "fault")).toEqual([true, false, false]);
  },
);

test("programs that compute offsets, and load and store at them, agree with V8", async () => {
  const seen = { faults: 0, results: 0 };
  const code = fc.array(statement, { minLength: 6, maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(code, count, windows, oneOf(1, 16), async (statements, result, windows, maxPaths) => {
      const program = await programOf(`${statements.join(" ")}
        (i32.store (i32.const 1020) ${result}) (i32.add (i32.shl (local.get 2) (i32.const 8)) (local.get 3))`);
      const expected = windows.map(observeInV8(program));
      expect(observeSymbolically(program, windows, maxPaths)).toEqual(expected);
      for (const observed of expected) seen[observed === "fault" ? "faults" : "results"]++;
    }),
    { numRuns: 300, endOnFailure: true },
  );
  expect(seen.faults).toBeGreaterThan(500);
  expect(seen.results).toBeGreaterThan(5000);
});
