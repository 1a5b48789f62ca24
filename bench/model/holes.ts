import { seededRandom } from "../../base/random.js";
import { subjectOf } from "../../clock/timer.js";
import { numberWorkload } from "../../clock/workload.js";
import { assembleWat } from "../../compilers/wat/compile.js";
import { Meter } from "../../cost-model/meter.js";
import { RULES_2 } from "../../rules/versions.js";
import { abiOf } from "../../verifiers/numbers/signature.js";
import { GuardedProgram } from "../../wasm/guarded-program.js";
import { type Nanoseconds, prepareBackEnds, timeOnBackEnds } from "./back-ends.js";
import { type Counts, countsOf } from "./counts.js";

/** Two bodies for one function of a random `$x`. The first has the pattern in question, and the second avoids it. */
type Pair = [pattern: string, withIt: string, withoutIt: string];

const times = (count: number, code: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => code(n)).join("\n");
const X = "(local.get $x)";
const bit = (n: number) => `(i32.and ${X} (i32.const ${1 << n}))`;
const rotated = (n: number) => `(i32.rotl ${X} (i32.const ${n}))`;
const wide = (n: number) => `(i64.mul (i64.extend_i32_u ${X}) (i64.const 0x9e3779b97f4a7c${10 + 2 * n + 1}))`;
const lowBits = (float: string) => `(i32.wrap_i64 (i64.reinterpret_f64 ${float}))`;
/** A pattern is used several times, so that it stands out from the call around it. */
const sumOf = (count: number, term: (n: number) => string) =>
  times(count, (n) => `${term(n)} ${n ? "i32.add" : ""}`);
const SET_FLOAT = `(local.set $f (f64.convert_i32_s ${X}))`;
const SET_VECTOR = `(local.set $v (i32x4.splat ${X}))`;
const WORK = sumOf(12, (n) => `(i32.mul ${rotated(n + 1)} ${X})`);
const MIX = `(local.set $x (i32.xor (i32.mul ${X} ${X}) (i32.const 77)))`;

const PAIRS: readonly Pair[] = [
  [
    "`select` of floats, against one of their bits",
    SET_FLOAT +
      sumOf(4, (n) => lowBits(`(f64.mul (local.get $f) (select (f64.const 1.1) (f64.const 1.3) ${bit(n)}))`)),
    SET_FLOAT +
      sumOf(4, (n) =>
        lowBits(`(f64.mul (local.get $f) (f64.reinterpret_i64
          (select (i64.const 0x3ff199999999999a) (i64.const 0x3ff4cccccccccccd) ${bit(n)})))`),
      ),
  ],
  [
    "`select` of vectors, against a mask",
    `${SET_VECTOR} ${times(4, (n) => `(local.set $v (select (i32x4.add (local.get $v) (local.get $v)) (local.get $v) ${bit(n)}))`)}
     (i32x4.extract_lane 0 (local.get $v))`,
    `${SET_VECTOR} ${times(4, (n) => `(local.set $v (i32x4.add (local.get $v) (v128.andnot (local.get $v) (i32x4.splat (i32.sub (i32.const 0) (i32.eqz ${bit(n)}))))))`)}
     (i32x4.extract_lane 0 (local.get $v))`,
  ],
  [
    "four bytes joined in memory, against shifts",
    `${times(4, (n) => `(i32.store8 (i32.const ${n}) ${rotated(3 * n + 1)})`)} (i32.load (i32.const 0))`,
    sumOf(4, (n) => `(i32.shl (i32.and ${rotated(3 * n + 1)} (i32.const 255)) (i32.const ${8 * n}))`),
  ],
  [
    "a vector shifted through memory, against a swizzle",
    `(v128.store (i32.const 0) (i32x4.splat ${X})) (i32x4.extract_lane 3 (v128.load (i32.and ${X} (i32.const 3))))`,
    `(i32x4.extract_lane 3 (i8x16.swizzle (i32x4.splat ${X}) (v128.load offset=2048 (i32.and ${X} (i32.const 3)))))`,
  ],
  [
    "`f64.min` of unpredictable values, against `f64x2.pmin`",
    sumOf(4, (n) => lowBits(`(f64.min (f64.convert_i32_s ${rotated(n + 1)}) (f64.const 0.1))`)),
    sumOf(4, (n) =>
      lowBits(
        `(f64x2.extract_lane 0 (f64x2.pmin (f64x2.splat (f64.convert_i32_s ${rotated(n + 1)})) (v128.const f64x2 0.1 0.1)))`,
      ),
    ),
  ],
  [
    "`f64.convert_i64_u` of unpredictable values, against two halves",
    sumOf(4, (n) => lowBits(`(f64.convert_i64_u ${wide(n)})`)),
    sumOf(4, (n) =>
      lowBits(`(f64.add (f64.mul (f64.convert_i64_s (i64.shr_u (local.tee $w ${wide(n)}) (i64.const 32))) (f64.const 0x1p32))
                        (f64.convert_i32_u (i32.wrap_i64 (local.get $w))))`),
    ),
  ],
  [
    "rounding by a subnormal product, against a multiplication and an addition",
    `(local.set $f (f64.convert_i32_u ${X})) ${sumOf(4, (n) => lowBits(`(f64.mul (local.get $f) (f64.const 0x${2 * n + 3}p-1074))`))}`,
    `(local.set $f (f64.convert_i32_u ${X})) ${sumOf(4, (n) => lowBits(`(f64.add (f64.mul (local.get $f) (f64.const ${2 * n + 3})) (f64.const 0x1p52))`))}`,
  ],
  [
    "one chain of 32 multiplications, against four of 8",
    `${X} ${times(31, () => `${X} i32.mul`)}`,
    times(
      4,
      (n) =>
        `(i32.rotl ${X} (i32.load (i32.const ${4 * n}))) ${times(7, () => `${X} i32.mul`)} ${n ? "i32.mul" : ""}`,
    ),
  ],
  [
    "32 values live at once, against two",
    `${times(32, (n) => `(i32.mul (i32.load (i32.const ${2048 + 4 * n})) ${X})`)} ${times(31, () => "i32.xor")}`,
    times(32, (n) => `(i32.mul (i32.load (i32.const ${2048 + 4 * n})) ${X}) ${n ? "i32.xor" : ""}`),
  ],
  [
    "vector loads across cache lines, against aligned ones",
    ...([56, 48].map(
      (offset) => `(local.set $x (i32.and ${X} (i32.const 0x3c0)))
        ${times(16, (n) => `(v128.load offset=${2048 + 64 * n + offset} ${X}) ${n ? "i32x4.add" : ""}`)} i32x4.extract_lane 0`,
    ) as [string, string]),
  ],
  [
    "an unpredictable `if` that skips work, against an integer `select`",
    `(if (result i32) ${bit(0)} (then ${WORK}) (else ${X}))`,
    `${WORK} ${X} ${bit(0)} select`,
  ],
  [
    "a loop of 8 turns, against the same unrolled",
    `(loop $turn ${MIX} (br_if $turn (i32.ne (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const 8)))) ${X}`,
    `${times(8, () => MIX)} ${X}`,
  ],
];

export interface Hole {
  pattern: string;
  /** With the pattern, and without it. */
  sides: { counts: Counts; nanoseconds: Nanoseconds }[];
}

const SIGNATURE = { input: "u32", output: "u32", domainBits: 32 } as const;
const ABI = abiOf(SIGNATURE, RULES_2);
const TIMED_INPUTS = 2 ** 18;
const COSTED_INPUTS = 2 ** 14;

/** The bytes 0 to 31 lie at 2048. */
function assemble(body: string): Promise<Uint8Array> {
  const counting = times(32, (n) => `"\\${n.toString(16).padStart(2, "0")}"`);
  return assembleWat(`(module (memory 1) (data (i32.const 2048) ${counting})
    (func (export "run") (param $x i32) (result i32) (local $n i32) (local $w i64) (local $f f64) (local $v v128) ${body}))`);
}

function countOn(inputs: Uint32Array, module: Uint8Array): { counts: Counts; results: string } {
  let results = "";
  const counts = countsOf(module, ABI, (program) => {
    const meter = new Meter(program);
    const guarded = new GuardedProgram(program, ABI, { probe: meter.attach });
    results = JSON.stringify(Array.from(inputs, (input) => guarded.call(input)));
    return { charges: meter.read(guarded.memory), units: inputs.length, steps: 0 };
  });
  return { counts, results };
}

/** Counts and times both sides of each pair, on uniformly random inputs. */
export async function measureHoles(): Promise<Hole[]> {
  const inputs = Uint32Array.from({ length: TIMED_INPUTS }, seededRandom(1));
  const modules = await Promise.all(PAIRS.flatMap(([, ...bodies]) => bodies.map(assemble)));
  const workload = numberWorkload(ABI, inputs);
  const subjects = modules.map((module) => subjectOf(module, workload));
  const times = await timeOnBackEnds(
    await prepareBackEnds({ kind: "number", ...SIGNATURE }, workload, subjects),
  );
  return PAIRS.map(([pattern], index) => {
    const sides = [2 * index, 2 * index + 1].map((side) => ({
      ...countOn(inputs.subarray(0, COSTED_INPUTS), modules[side]),
      nanoseconds: times[side],
    }));
    if (sides[0].results !== sides[1].results)
      throw new Error(`The two sides of "${pattern}" compute different results.`);
    return { pattern, sides };
  });
}
