import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { assembleWat } from "../../compilers/wat/compile.js";
import { RULES_2 } from "../../rules/versions.js";
import { randomProgram, tryDependences, tryMutants } from "../../testing/slice-trials.js";
import { admitted } from "../../wasm/admit.js";
import { blockAbi } from "../blocks/abi.js";
import { casesOfPatterns, uncovered } from "../blocks/cases.js";
import { LocalRunner } from "../local-runner.js";
import { Analysis } from "./analysis.js";
import { isNeverTrue } from "./never-true.js";
import { proveBySlices } from "./prove.js";
import { roundsFor } from "./rounds.js";
import { Terms } from "./terms.js";

test("no dependence of a random program is omitted", async () => {
  const seen = { narrowBytes: 0, faults: 0 };
  for (let seed = 0; seed < 60; seed++) {
    const { omitted, narrowBytes, faults } = tryDependences(await randomProgram(seed));
    expect([seed, omitted]).toEqual([seed, undefined]);
    seen.narrowBytes += narrowBytes;
    seen.faults += Number(faults);
  }
  expect(seen.narrowBytes).toBeGreaterThan(400);
  expect(seen.faults).toBeGreaterThan(3);
});

test("slices and the whole sweep agree on mutants", async () => {
  const verdicts = [];
  for (let seed = 1000; verdicts.length < 50; seed++) {
    const program = await randomProgram(seed);
    if (!tryDependences(program).faults) verdicts.push(...(await tryMutants(program, 10, seed)));
  }
  expect(verdicts.filter(({ slices, sweep }) => slices !== sweep && slices !== "undecided")).toEqual([]);
  for (const verdict of ["proven", "refuted"])
    expect(verdicts.filter(({ slices }) => slices === verdict).length).toBeGreaterThan(10);
});

test("some round gives the bits of each slice all different colours", () => {
  const slices = fc.array(fc.uniqueArray(fc.nat(15), { maxLength: 7 }), { maxLength: 12 });
  fc.assert(
    fc.property(slices, (slices) => {
      const rounds = roundsFor(slices);
      expect(rounds.length).toBeGreaterThan(0);
      for (const colours of rounds) expect(new Set(colours.flat()).size).toBe(colours.flat().length);
      const separates = (slice) => (colours) =>
        colours.filter((bits) => bits.some((bit) => slice.includes(bit))).length === slice.length;
      for (const slice of slices) expect(rounds.some(separates(slice))).toBe(true);
    }),
  );
});

test("cases are found to miss an input exactly if they do", () => {
  const patterns = fc.array(fc.stringMatching(/^[01*.]{0,4}$/), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(patterns, (texts) => {
      const patterns = texts.map((bits) => ({ name: "", bits }));
      const isCovered = (input) =>
        casesOfPatterns(patterns).some(({ fixed }) =>
          fixed.every(([bit, value]) => ((input >> bit) & 1) === value),
        );
      const missed = uncovered(patterns);
      if (missed)
        expect(isCovered(missed.reduce((input, [bit, value]) => input | (value << bit), 0))).toBe(false);
      else expect([...Array(16).keys()].every(isCovered)).toBe(true);
    }),
    { numRuns: 500 },
  );
});

const shape = { inputBytes: 16, outputBytes: 16 };
const abi = blockAbi(shape, RULES_2);
const moduleOf = (body) =>
  assembleWat(`(module (memory 1) (func (export "run") (param i32 i32) (local i32) ${body}))`);
const byte = (offset) => `(i32.load8_u offset=${offset} (local.get 0))`;
const vector = "(v128.load (local.get 0))";

async function widthsOf(body) {
  const analysis = new Analysis(admitted(await moduleOf(body), abi), abi, false, { steps: 1e7, nodes: 1e6 });
  return analysis.slices(new Map()).bytes.map(({ length }) => length);
}

test("channels that are packed in one multiplication stay apart while no carry can cross", async () => {
  const blended = (weights) => {
    const weight = `(i64.and (i64.load8_u offset=15 (local.get 0)) (i64.const ${weights}))`;
    const channels = (offset) =>
      `(i64.and (i64.load offset=${offset} (local.get 0)) (i64.const 0x00ff00ff00ff00ff))`;
    return widthsOf(`(i64.store (local.get 1) (i64.add (i64.const 0x0020002000200020) (i64.add
      (i64.mul ${channels(0)} (i64.sub (i64.const ${weights + 1}) ${weight})) (i64.mul ${channels(1)} ${weight}))))`);
  };
  expect(Math.max(...(await blended(63)))).toBe(8 + 8 + 6);
  expect(Math.max(...(await blended(255)))).toBeGreaterThan(8 + 8 + 8);
});

test("a blend that just fits a byte stays out of the next, and one that overflows on a single input does not", async () => {
  const blend = (rounding) => {
    const weight = `(i32.and ${byte(15)} (i32.const 3))`;
    return `(i32.shr_u (i32.add (i32.add (i32.mul ${byte(0)} (i32.sub (i32.const 4) ${weight})) (i32.mul ${byte(1)} ${weight})) ${rounding}) (i32.const 2))`;
  };
  const packed = (rounding) =>
    widthsOf(`(i32.store (local.get 1) (i32.or ${blend(rounding)} (i32.shl ${byte(2)} (i32.const 8))))`);
  expect((await packed("(i32.const 3)")).slice(0, 2)).toEqual([18, 8]);
  const onOneWeight = `(i32.add (i32.const 3) ${is(`(i32.and ${byte(15)} (i32.const 3))`, 1)})`;
  expect((await packed(onOneWeight)).slice(0, 2)).toEqual([18, 26]);
});

test("a table's start that is added to its index reaches no further than the table does", async () => {
  const lookUp = async (start, mask) => {
    const index = `(i32.and (i32.load16_u (local.get 0)) (i32.const ${mask}))`;
    const module = await moduleOf(
      `(i32.store8 (local.get 1) (i32.load8_u (i32.add (i32.const ${start}) ${index})))`,
    );
    const { bytes, faults } = new Analysis(admitted(module, abi), abi, false, {
      steps: 1e8,
      nodes: 1e6,
    }).slices(new Map());
    return { readsInput: bytes[0].length > 14, mayFault: faults.length > 0 };
  };
  expect(await lookUp(2064, 0x3fff)).toEqual({ readsInput: false, mayFault: false });
  expect(await lookUp(2 ** 16 - 0x3fff, 0x3fff)).toEqual({ readsInput: false, mayFault: true });
  expect(await lookUp(abi.memory.input.start - 0x1f0, 0x1ff)).toEqual({ readsInput: true, mayFault: true });
  expect(await lookUp(-1, 0x3fff)).toEqual({ readsInput: true, mayFault: true });
});

test("a term that is true on one input is never taken for false", () => {
  fc.assert(
    fc.property(fc.integer({ min: 9, max: 14 }), fc.nat(2 ** 14 - 1), (count, value) => {
      const terms = new Terms({ steps: 1e7, nodes: 1e4 });
      const literals = Array.from({ length: count }, (_, n) => terms.input(3 * n) ^ ((value >> n) & 1));
      const [once, again] = [literals, literals.toReversed()].map((bits) =>
        bits.reduce((f, g) => terms.and(f, g)),
      );
      expect([once, once ^ 1, terms.xor(once, again)].map((f) => isNeverTrue(terms, f))).toEqual([
        false,
        false,
        true,
      ]);
    }),
    { numRuns: 40 },
  );
});

test("an operand cancels from the xor of two swizzles by one index", async () => {
  const [a, b] = [0, 4].map(
    (offset) =>
      `(i8x16.eq (v128.load32_zero offset=${offset} (local.get 0)) (v128.load8_splat offset=${offset + 8} (local.get 0)))`,
  );
  const picked = (table) => `(i8x16.swizzle ${table} (i8x16.splat (i32.and ${byte(15)} (i32.const 1))))`;
  const [alone, cancelled] = await Promise.all(
    [picked(b), `(v128.xor ${picked(a)} ${picked(`(v128.xor ${a} ${b})`)})`].map((value) =>
      widthsOf(`(v128.store (local.get 1) ${value})`),
    ),
  );
  expect(alone[0]).toBe(25);
  expect(cancelled).toEqual(alone);
});

const runners = [1, 2].map((threads) => new LocalRunner({ threads }));
afterAll(() => Promise.all(runners.map((runner) => runner.close())));

/** Each output byte is the mean of its input byte and the next. */
const MEANS = `(v128.store (local.get 1) (i8x16.avgr_u ${vector} (i8x16.shuffle 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0 ${vector} ${vector})))`;
const spoil = (condition, how = "(i32.store8 offset=3 (local.get 1) (i32.const 0))") =>
  `${MEANS} (if ${condition} (then ${how}))`;
const is = (value, number) => `(i32.eq ${value} (i32.const ${number}))`;

async function outcomeOf(body, runner = runners[1]) {
  const problem = {
    rules: RULES_2,
    shape,
    subject: await moduleOf(body),
    reference: await moduleOf(MEANS),
    referenceIsOracle: false,
  };
  const task = {
    cases: casesOfPatterns([{ name: "all", bits: "" }]),
    mostCalls: 2 ** 26,
    nameByte: (index) => `byte ${index}`,
  };
  return proveBySlices(problem, task, { runner });
}

test("a right program is proven on 2^128 inputs in 2^16 calls", async () => {
  expect(await outcomeOf(MEANS)).toEqual({ verdict: "proven", calls: 2 ** 16 });
});

test.each([
  ["one value of one slice", spoil(is("(i32.load16_u offset=3 (local.get 0))", 0xbeef))],
  [
    "two distant bytes that meet",
    spoil(`(i32.and ${is(byte(3), 77)} ${is(`(i32.and ${byte(12)} (i32.const 15))`, 9)})`),
  ],
  ["a trap", spoil(is("(i32.load16_u offset=9 (local.get 0))", 0xbeef), "unreachable")],
  [
    "a dropped division",
    `${MEANS} (drop (i32.div_u (i32.const 1) (i32.sub (i32.load16_u offset=9 (local.get 0)) (i32.const 4321))))`,
  ],
  [
    "a dropped conversion",
    `${MEANS} (drop (i32.trunc_f32_s (f32.div (f32.const 1) (f32.convert_i32_s (i32.sub ${byte(9)} (i32.const 99))))))`,
  ],
  [
    "a load beside the input",
    `${MEANS} (drop (i32.load8_u offset=15 (i32.add (local.get 0) ${is(byte(7), 201)})))`,
  ],
  [
    "a store past the output",
    `${MEANS} (i32.store8 (i32.mul ${is(byte(7), 201)} (i32.add (local.get 1) (i32.const 16))) (i32.const 1))`,
  ],
  ["an endless loop", `${MEANS} (loop (br_if 0 ${is(byte(7), 201)}))`],
])("one that is wrong by %s is refuted, at the same input on any number of threads", async (_, body) => {
  const outcome = await outcomeOf(body);
  expect(outcome.verdict).toBe("refuted");
  expect(await outcomeOf(body, runners[0])).toEqual(outcome);
});

test("one that is wrong on a single block is undecided, at the instruction that widened the slice", async () => {
  const body = spoil(`(i8x16.all_true (i8x16.eq ${vector} (v128.const i32x4 11 22 3333 444444)))`);
  const { verdict, reason, position } = await outcomeOf(body);
  expect(verdict).toBe("undecided");
  expect(reason).toMatch(/byte 3 may depend on 128 input bits. The reference needs 16/);
  const [run] = admitted(await moduleOf(body), abi).functions;
  expect(run.body.find((instruction) => instruction.position === position).op.name).toBe("i8x16.all_true");
});
