import { afterAll, describe, expect, test } from "vitest";
import { Cache } from "../base/cache.js";
import { assembleWat } from "../compilers/wat/compile.js";
import { RULES_1 } from "../rules/versions.js";
import { temporaryFolder } from "../testing/cli.js";
import { LocalRunner } from "./local-runner.js";
import { shardsOf } from "./shard.js";
import { sweep, sweepProblem } from "./sweep.js";

const runner = new LocalRunner({ threads: 2 });
afterAll(() => runner.close());

const DOMAIN_BITS = 22;
const LAST = 2 ** DOMAIN_BITS - 1;
const ARBITRARY = 2_718_281;

/** The right text is the input's own four bytes, 16 zeros, and the four bytes again. */
const WRITE = "(i32.store (local.get 1) (local.get 0)) (i32.store offset=20 (local.get 1) (local.get 0))";
const RIGHT = `${WRITE} (i32.const 24)`;
const on = (input, action) => `(if (i32.eq (local.get 0) (i32.const ${input})) (then ${action}))`;

function textModule(body, more = "") {
  return assembleWat(
    `(module (memory 1) ${more} (func (export "run") (param i32 i32) (result i32) (local i32) ${body}))`,
  );
}

async function problemOf(
  body,
  { more = "", mode = "fast", domainBits = DOMAIN_BITS, hashOutputs = false } = {},
) {
  return sweepProblem({
    rules: RULES_1,
    signature: { input: "u32", output: "text", domainBits },
    subject: await textModule(body, more),
    reference: await textModule(RIGHT),
    referenceIsOracle: false,
    mode,
    hashOutputs,
  });
}

describe.each(["plain", "fast"])("on the %s path", (mode) => {
  const outcomeOf = async (body, more) => sweep(await problemOf(body, { mode, more }), { runner });
  const wrongOn = (input, actual, fault) => ({
    verdict: "wrong",
    counterexample: {
      input: String(input),
      expected: expect.any(String),
      actual: expect.stringMatching(actual),
      fault,
    },
  });
  const PROVEN = { verdict: "proven", inputsChecked: LAST + 1, outputsSha256: null };

  test("bytes past the length, and inputs past the domain, do not matter", async () => {
    const body = `${on(LAST + 1, "unreachable")} (i64.store offset=24 (local.get 1) (i64.const -1)) ${RIGHT}`;
    expect(await outcomeOf(body)).toEqual(PROVEN);
  });

  test.each([0, LAST, 2 ** 20 - 1, 2 ** 20, 8191, 8192, ARBITRARY])(
    "one wrong byte on input %i alone",
    async (input) => {
      const body = `${on(input, "(i32.store8 offset=9 (local.get 1) (i32.const 33))")} ${RIGHT}`;
      expect(await outcomeOf(body)).toEqual(wrongOn(input, /!/));
    },
  );

  test("a wrong byte is seen at every place of the text", async () => {
    for (let place = 0; place < 24; place++) {
      const body = `${WRITE} ${on(5, `(i32.store8 offset=${place} (local.get 1) (i32.const 33))`)} (i32.const 24)`;
      expect(await sweep(await problemOf(body, { mode, domainBits: 4 }), { runner })).toEqual(
        wrongOn(5, /!/),
      );
    }
  });

  test.each([
    ["a length one short", "(return (i32.const 23))", /./],
    ["a length one long", "(return (i32.const 25))", /./],
    ["a huge length", "(return (i32.const 0x10018))", /returned length 65560/, "length"],
    ["a negative length", "(return (i32.const -24))", /returned length -24/, "length"],
    ["an endless loop", "(loop (br 0))", /out of fuel/, "fuel"],
    ["a trap", "unreachable", /trap: unreachable/, "trap"],
    ["a load past the page", "(drop (i32.load (i32.const 65533)))", /trap: memory access/, "trap"],
    [
      "a load that would wrap to the harness's memory",
      "(drop (i32.load (i32.const -65536)))",
      /trap: memory access/,
      "trap",
    ],
    [
      "a store before the output",
      "(i32.store8 (i32.const 991) (i32.const 0))",
      /forbidden store at address 991/,
      "store",
    ],
    [
      "a store to data",
      "(i32.store8 (i32.const 1024) (i32.const 0))",
      /forbidden store at address 1024/,
      "store",
    ],
    [
      "a straddling vector store",
      "(v128.store (i32.const 1009) (v128.const i64x2 0 0))",
      /forbidden store/,
      "store",
    ],
    [
      "a straddling lane store",
      "(v128.store16_lane 0 (i32.const 671) (v128.const i64x2 0 0))",
      /forbidden store/,
      "store",
    ],
  ])("%s on one input", async (_name, action, actual, fault) => {
    expect(await outcomeOf(`${WRITE} ${on(70_001, action)} (i32.const 24)`)).toEqual(
      wrongOn(70_001, actual, fault),
    );
  });

  test("an output left from the call before is gone", async () => {
    const body = `(i32.store8 (local.get 1) (local.get 0)) ${on(257, "(i32.store8 offset=20 (local.get 1) (local.get 0)) (return (i32.const 24))")} ${RIGHT}`;
    expect(await outcomeOf(body)).toEqual(wrongOn(257, /./));
  });

  test.each([
    ["a global", "(global.get 0)", "(global.set 0 (i32.const 1))"],
    ["a local", "(local.get 2)", "(local.set 2 (i32.const 1))"],
    [
      "the output buffer",
      "(i32.load offset=28 (local.get 1))",
      "(i32.store offset=28 (local.get 1) (i32.const 1))",
    ],
    [
      "scratch, wherever the input says",
      "(v128.any_true (v128.load (i32.rem_u (i32.add (local.get 0) (i32.const 656)) (i32.const 657))))",
      "(v128.store (i32.rem_u (local.get 0) (i32.const 657)) (v128.const i64x2 -1 -1))",
    ],
  ])("nothing is remembered in %s", async (_place, read, write) => {
    const more = "(global (mut i32) (i32.const 0))";
    expect(await outcomeOf(`(if ${read} (then unreachable)) ${write} ${RIGHT}`, more)).toEqual(PROVEN);
  });

  test("a float result may be any NaN for a NaN, and must otherwise have the same bits", async () => {
    const module = (bits) =>
      assembleWat(
        `(module (func (export "run") (param i32) (result f32) (f32.reinterpret_i32 (i32.const ${bits}))))`,
      );
    const verdictOf = async (actual, expected) => {
      const [subject, reference] = [await module(actual), await module(expected)];
      const signature = { input: "u32", output: "f32", domainBits: 1 };
      const problem = sweepProblem({
        rules: RULES_1,
        signature,
        subject,
        reference,
        referenceIsOracle: true,
        mode,
        hashOutputs: false,
      });
      return (await sweep(problem, { runner })).verdict;
    };
    expect(await verdictOf(0xff800001, 0x7fc00000)).toBe("proven");
    expect(await verdictOf(0x7f800000, 0x7fc00000)).toBe("wrong");
    expect(await verdictOf(0x7fc00000, 0x7f800000)).toBe("wrong");
    expect(await verdictOf(0x80000000, 0)).toBe("wrong");
  });
});

test("the shards of every domain cover it exactly", () => {
  for (let bits = 1; bits <= 32; bits++) {
    let covered = 0;
    for (const { first, count } of shardsOf(bits).sort((a, b) => a.first - b.first)) {
      expect(first).toBe(covered);
      covered += count;
    }
    expect(covered).toBe(2 ** bits);
  }
});

test("the top of a 32-bit domain is swept like the rest", async () => {
  const shard = { first: 2 ** 32 - 2 ** 20, count: 2 ** 20 };
  const run = async (body) =>
    runner.run(await problemOf(body, { domainBits: 32 }), shard, new AbortController().signal);
  expect(await run(RIGHT)).toEqual({ checked: 2 ** 20, digests: [] });
  expect(await run(`${on(-1, "unreachable")} ${RIGHT}`)).toEqual({ failedAt: 2 ** 32 - 1 });
});

test("of several failures, the same one is reported with any number of threads", async () => {
  const failures = [3 * 2 ** 20, 2 ** 20, 3 * 2 ** 20 - 1];
  const problem = await problemOf(`${failures.map((input) => on(input, "unreachable")).join("")} ${RIGHT}`);
  for (const threads of [1, 2, 7]) {
    const own = new LocalRunner({ threads });
    const outcome = await sweep(problem, { runner: own }).finally(() => own.close());
    expect(outcome.counterexample.input).toBe(String(3 * 2 ** 20 - 1));
  }
});

test("an interrupted sweep continues where it stopped, to the same hash", async () => {
  const problem = await problemOf(RIGHT, { hashOutputs: true });
  const checkpoints = new Cache(temporaryFolder(), "checkpoints");
  const controller = new AbortController();
  const onProgress = ({ done }) => done >= 2 ** 21 && controller.abort();
  const serial = { capacity: 1, run: (...args) => runner.run(...args) };
  await expect(
    sweep(problem, { runner: serial, checkpoints, signal: controller.signal, onProgress }),
  ).rejects.toThrow(/abort/);

  const progress = [];
  const resumed = await sweep(problem, {
    runner,
    checkpoints,
    onProgress: ({ done }) => progress.push(done),
  });
  expect(progress).toEqual([2, 3, 4].map((shards) => shards * 2 ** 20));
  expect(resumed).toEqual(await sweep(problem, { runner }));
  expect(resumed.outputsSha256).toMatch(/^[\da-f]{64}$/);
});

test("a runner that skips inputs, or invents a failure, gives no verdict", async () => {
  const problem = await problemOf(RIGHT);
  const answering = (result) => ({ runner: { capacity: 1, run: async () => result } });
  await expect(sweep(problem, answering({ checked: 5, digests: [] }))).rejects.toThrow(/only part/);
  await expect(sweep(problem, answering({ failedAt: 5 }))).rejects.toThrow(/did not repeat/);
});
