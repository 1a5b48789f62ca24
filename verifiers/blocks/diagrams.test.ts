import { expect, test } from "vitest";
import { seededRandom } from "../../base/random.js";
import { assembleWat } from "../../compilers/wat/compile.js";
import { RULES_2 } from "../../rules/versions.js";
import { randomBlockProgram, SMALL_BLOCK, SMALL_BLOCK_ABI } from "../../testing/random-block-program.js";
import { onThisThread } from "../../testing/slice-trials.js";
import { admitted } from "../../wasm/admit.js";
import { GuardedProgram } from "../../wasm/guarded-program.js";
import { mutantsOf } from "../../wasm/mutants.js";
import { isFloatArithmetic, OPCODES } from "../../wasm/opcodes.js";
import compare from "./diagrams.js";
import { outputOf } from "./one-block.js";
import { sweepBlocks } from "./spans.js";

const part = {
  encoding: { order: [1, 0], delimiters: [0, 34, 255], textStart: 0 },
  budget: { steps: 1e6, nodes: 1e6 },
};
const problemOf = (subject, reference) => ({
  rules: RULES_2,
  shape: SMALL_BLOCK,
  subject,
  reference: reference.bytes,
  referenceIsOracle: false,
});
const moduleOf = (body) =>
  assembleWat(`(module (memory 1)
    (func $mix (param $a i32) (result i32)
      (if (i32.and (local.get $a) (i32.const 2)) (then (return (i32.const 5))))
      (i32.shl (i32.const 11) (i32.ctz (local.get $a))))
    (func (export "run") (param i32 i32) (local $m i32) (local $sum i32) (local $at i32)
      (local.set $m (i32.load16_u (local.get 0))) ${body} (i32.store (local.get 1) (local.get $sum))))`);
const add = (value) => `(local.set $sum (i32.xor (local.get $sum) ${value}))`;
const LOOPS = [
  `(block (loop (br_if 1 (i32.eqz (local.get $m)))
    ${add("(i32.shl (i32.const -2) (i32.ctz (local.get $m)))")}
    (local.set $m (i32.and (local.get $m) (i32.sub (local.get $m) (i32.const 1))))
    (br_if 1 (i32.eq (local.get $m) (i32.const 0x300)))
    ${add("(call $mix (local.get $m))")} (br 0)))`,
  `(loop (block (block (block (br_table 0 1 2 (i32.and (i32.shr_u (local.get $m) (local.get $at)) (i32.const 3))))
      (local.set $at (i32.add (local.get $at) (i32.const 2)))) ${add("(local.get $at)")})
    (local.set $at (i32.add (local.get $at) (i32.add (i32.const 3) (i32.and (local.get $m) (i32.const 1)))))
    (br_if 0 (i32.lt_u (local.get $at) (i32.const 14))))`,
];

/** Puts a constant in place of each float operation, since the diagrams do not model those. */
function withoutFloats(text) {
  const op = OPCODES.find((op) => isFloatArithmetic(op) && text.includes(`(${op.name} `));
  if (!op) return text;
  const start = text.indexOf(`(${op.name} `);
  let end = start + 1;
  for (let depth = 1; depth > 0; end++) depth += { "(": 1, ")": -1 }[text[end]] ?? 0;
  const [type] = op.results;
  const constant = `(${type}.const ${type === "v128" ? "i64x2 3 5" : 3})`;
  return withoutFloats(text.slice(0, start) + constant + text.slice(end));
}

/** Each refutation must replay, and each proof must be the sweep's verdict too. */
async function verdictsOnMutants(reference, count, seed) {
  const verdicts = [];
  for (const { module, description } of mutantsOf(reference, count, seededRandom(seed))) {
    const problem = problemOf(module, reference);
    const { verdict, input } = compare({ problem, part });
    if (verdict === "proven")
      expect(await sweepBlocks(problem, { runner: onThisThread }), description).toBeFalsy();
    if (verdict === "refuted") {
      const run = (program) =>
        outputOf(new GuardedProgram(program, SMALL_BLOCK_ABI), SMALL_BLOCK_ABI, Uint8Array.from(input));
      expect(run(admitted(module, SMALL_BLOCK_ABI)), description).not.toEqual(run(reference));
    }
    verdicts.push(verdict);
  }
  return verdicts;
}

test("diagrams and real runs agree on mutants of random programs", async () => {
  const verdicts = [];
  for (let seed = 0; seed < 12; seed++) {
    const program = admitted(
      await assembleWat(withoutFloats(randomBlockProgram(seededRandom(seed)))),
      SMALL_BLOCK_ABI,
    );
    // A program that faults is no reference.
    if (compare({ problem: problemOf(program.bytes, program), part }).verdict !== "proven") continue;
    verdicts.push(...(await verdictsOnMutants(program, 6, seed)));
  }
  for (const verdict of ["proven", "refuted"])
    expect(verdicts.filter((one) => one === verdict).length).toBeGreaterThan(5);
});

test.each(LOOPS.map((body, n) => [n, body]))("and on mutants of loop %i", async (seed, body) => {
  const verdicts = await verdictsOnMutants(admitted(await moduleOf(body), SMALL_BLOCK_ABI), 20, seed);
  expect(verdicts.filter((one) => one === "refuted").length).toBeGreaterThan(10);
});

test("a constant that is shifted by ctz is what a multiplication gives, except for 0", async () => {
  const product = "(i32.mul (i32.const 11) (i32.and (local.get $m) (i32.sub (i32.const 0) (local.get $m))))";
  const subject = await moduleOf(add("(i32.shl (i32.const 11) (i32.ctz (local.get $m)))"));
  const against = async (value) =>
    compare({ problem: problemOf(subject, { bytes: await moduleOf(add(value)) }), part });
  expect(await against(`(select ${product} (i32.const 11) (local.get $m))`)).toEqual({ verdict: "proven" });
  expect(await against(product)).toEqual({ verdict: "refuted", input: [0, 0] });
});
