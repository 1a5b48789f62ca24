import { expect, test } from "vitest";
import {
  answer,
  isByte,
  isWindow,
  PERCENT_TOKEN,
  percentSpec,
  stepOf,
  when,
} from "../../testing/percent-task.js";
import { STEP_ABI } from "../../testing/rules-1.js";
import { admitted } from "../../wasm/admit.js";
import { OneStringJudge } from "../strings/one-string.js";
import { SpecReader } from "../strings/spec-reader.js";
import { partsOf } from "./step-parts.js";
import { decidePart, decideStep } from "./step-proof.js";
import { times } from "./symbolic/words.js";

/** The tiny task, in which `_` also stands for nothing. */
const SKIP = when(isByte(0, "_"), answer(1, 0));
const spec = await percentSpec(SKIP);
const WALK = [{ method: "walk", direction: "forward", share: 1 }];
const budget = { steps: 8_000_000, nodes: 2 ** 22 };

const vector = (n) => `(v128.load offset=${16 * n} (local.get $at))`;
const splat = (char) => `(i8x16.splat (i32.const ${char.charCodeAt(0)}))`;
const kept = (n) => `(i8x16.bitmask (i8x16.ne ${vector(n)} ${splat("_")}))`;
const picks = times(256, (mask) =>
  [...times(8, (i) => i).filter((i) => (mask >> i) & 1), ...Array(8).fill(7)].slice(0, 8),
);
const TABLE = `(data (i32.const 1024) "${picks
  .flat()
  .map((pick) => `\\0${pick}`)
  .join("")}")`;

/**
 * Packs 32 bytes in groups of 8, and takes them whole if the least byte of the window is above `%`. Otherwise it
 * counts the output before the first such byte with a shift. Each of `slips` is added to one of its values.
 */
function packing(slips = {}) {
  const slip = (name) => slips[name] ?? "(i32.const 0)";
  const group = (n) => {
    const mask = `(i32.and (i32.shr_u ${kept(n >> 1)} (i32.const ${8 * (n & 1)})) (i32.const 255))`;
    const bytes = `(v128.load64_zero offset=${8 * n} (i32.add (local.get $at) ${slip(`source ${n}`)}))`;
    const row = `(v128.load64_zero offset=1024 (i32.shl (i32.xor ${mask} ${slip(`row ${n}`)}) (i32.const 3)))`;
    return `(v128.store64_lane offset=864 0 (i32.sub (local.get $n) ${slip(`address ${n}`)}) (i8x16.swizzle ${bytes} ${row}))
      (local.set $n (i32.add (local.get $n) (i32.popcnt ${mask})))`;
  };
  const second = `(i8x16.add ${vector(1)} (i8x16.splat ${slip("least")}))`;
  const least = `(i8x16.min_u (i8x16.min_u ${vector(0)} ${second}) (i8x16.min_u ${vector(2)} ${vector(3)}))`;
  const stop = `(i32.ctz (i32.or (i8x16.bitmask (i8x16.le_u ${vector(0)} ${splat("%")})) (i32.const 65536)))`;
  const before = `(i32.popcnt (i32.shl ${kept(0)} (i32.sub (i32.sub (i32.const 32) ${stop}) ${slip("shift")})))`;
  const result = (consumed, written) => `(return (i32.or ${consumed} (i32.shl ${written} (i32.const 8))))`;
  return stepOf(
    `${times(4, group).join("")} ${slips.code ?? ""}
    ${when(`(i8x16.all_true (i8x16.gt_u ${least} ${splat("%")}))`, result("(i32.const 32)", "(local.get $n)"))}
    ${when(stop, result(stop, before))} ${SKIP} ${PERCENT_TOKEN}`,
    TABLE,
  );
}

const PLAIN = "ab_cdefg_h_ijklmnop_qrstuvwxyz_ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456";
const withEscape = (at) => `${PLAIN.slice(0, at)}%42${PLAIN.slice(at + 3)}`;

test("a step that moves bytes, and takes a minimum across the window, is proven in a small budget", async () => {
  expect(decideStep({ ...spec, module: await packing(), budget }, WALK).verdict).toBe("proven");
});

test.each([
  ["loads a group from the next byte", "source 2", PLAIN, "output"],
  ["swizzles by the next row of its table", "row 3", PLAIN, "output"],
  ["stores over the last byte of the group before", "address 2", PLAIN, "output"],
  ["raises one operand of its minimum", "least", withEscape(21), "output"],
  ["shifts its mask by one too few", "shift", withEscape(12), "length"],
])("a step that %s on a single window is refuted there", async (_, slip, window, fault) => {
  const module = await packing({ [slip]: isWindow(window) });
  const outcome = decideStep({ ...spec, module, budget }, WALK);
  expect({ ...outcome, input: Buffer.from(outcome.input ?? []).toString() }).toMatchObject({
    fault,
    input: window,
  });
  expect(
    new OneStringJudge(new SpecReader(spec), admitted(module, STEP_ABI)).rule(outcome.input).wrongAt,
  ).toBe(0);
});

test.each([
  ["a way of its own", answer(1, 0), "length"],
  ["a trap", "unreachable", "trap"],
  ["a loop with no way out", `(loop (if ${isByte(1, "b")} (then nop)) (br 0))`, "fuel"],
])("some part follows a single window into %s", async (_, code, fault) => {
  const module = await packing({ code: when(isWindow(PLAIN), code) });
  expect(decideStep({ ...spec, module, budget }, WALK)).toMatchObject({ verdict: "refuted", fault });
});

test("a path that is too hard leaves the other parts as they were, and is named", async () => {
  const hash = "(i32.wrap_i64 (i64.mul (i64.load (local.get $at)) (i64.const 0x9e3779b97f4a7c15)))";
  const added = when(isByte(0, "_"), `(drop (i32x4.splat ${hash})) ${answer(1, 0)}`);
  const module = await packing({ code: added });
  const program = admitted(module, STEP_ABI);
  const problem = { ...spec, module, budget: { steps: 2_000_000, nodes: 2 ** 21 } };
  const [hard, ...others] = partsOf(program).map((part) => decidePart(problem, part, { strategies: WALK }));
  const { body } = program.functions[0];
  const first = (name) => body.find(({ op }) => op.name === name).position;
  expect(hard).toMatchObject({ verdict: "undecided", position: first("i64.mul"), pathEnd: first("return") });
  expect(others.map(({ verdict }) => verdict)).toEqual(["proven", "proven", "proven"]);
});

test("a table that is indexed by a byte from a searched offset is followed, down to a single window", async () => {
  const digits = (weight) =>
    times(
      256,
      (byte) => `\\${(byte >= 48 && byte < 58 ? weight * (byte - 48) : 255).toString(16).padStart(2, "0")}`,
    ).join("");
  const found = (offset, slip = "(i32.const 0)") =>
    `(i32.load8_u offset=${736 + offset} (i32.add (local.get $n) ${slip}))`;
  const decide = async (slip) => {
    const value = `(i32.add (i32.load8_u offset=1024 ${found(1)}) (i32.load8_u offset=1280 ${found(2, slip)}))`;
    const module = await stepOf(
      `(local.set $n (i32.ctz (i32.or (i8x16.bitmask (i8x16.le_u ${vector(0)} ${splat("_")})) (i32.const 65536))))
      (v128.store (local.get $out) ${vector(0)}) (i32.store8 offset=864 (local.get $n) ${value})
      ${when(
        `(i32.and (i32.eq ${found(0)} (i32.const 37)) (i32.lt_u ${value} (i32.const 100)))`,
        "(return (i32.add (i32.mul (local.get $n) (i32.const 257)) (i32.const 259)))",
      )} ${SKIP} ${PERCENT_TOKEN}`,
      `(data (i32.const 1024) "${digits(10)}${digits(1)}")`,
    );
    return decideStep({ ...spec, module, budget }, WALK);
  };
  const window = "abcde%427".padEnd(64, "z");
  expect((await decide()).verdict).toBe("proven");
  expect(await decide(isWindow(window))).toMatchObject({
    fault: "output",
    input: Uint8Array.from(Buffer.from(window)),
  });
});

/** Copies 32 bytes, and closes the gap at each `_`. Each of `slips` is added to one of its values. */
function patching(slips = {}) {
  const next = "(i32.and (local.get $mask) (i32.sub (local.get $mask) (i32.const 1)))";
  const slip = (name) => slips[name] ?? "(i32.const 0)";
  const both = (of) => `(i32.or ${of(0)} (i32.shl ${of(1)} (i32.const 16)))`;
  const to = `(i32.sub (local.get $bit) (local.get $n))`;
  const from = `(i32.add (local.get $bit) ${slip("source")})`;
  const move = (n) => `(v128.store offset=${864 + 16 * n} ${to} (v128.load offset=${737 + 16 * n} ${from}))`;
  const isPlain = `(i32.eqz ${both((n) => `(i8x16.bitmask (i8x16.le_u ${vector(n)} ${splat("%")}))`)})`;
  return stepOf(`(local $mask i32) (local $bit i32)
    ${when(
      isPlain,
      `(v128.store (local.get $out) ${vector(0)}) (v128.store offset=16 (local.get $out) ${vector(1)})
      (local.set $mask (i32.xor (i32.xor ${both(kept)} (i32.const -1)) ${slip("mask")}))
      (loop $turn ${when(
        "(local.get $mask)",
        `(local.set $bit (i32.ctz (local.get $mask))) ${move(0)} ${move(1)}
        (local.set $n (i32.add (local.get $n) (i32.const 1)))
        (local.set $mask ${slips.stall ? `(select (local.get $mask) ${next} ${slips.stall})` : next})
        (br_if $turn (i32.lt_u (local.get $n) (i32.const 33))) unreachable`,
      )})
      (return (i32.sub (i32.const 0x2020) (i32.shl (local.get $n) (i32.const 8))))`,
    )} ${SKIP} ${PERCENT_TOKEN}`);
}

test("a loop over the set bits of a mask is proven in a small budget", async () => {
  expect(decideStep({ ...spec, module: await patching(), budget }, WALK).verdict).toBe("proven");
});

test.each([
  ["moves the wrong bytes", { source: isWindow(PLAIN) }],
  ["takes a turn too many", { mask: isWindow(PLAIN) }],
  ["keeps its lowest bit", { stall: isWindow(PLAIN) }],
])("a loop over a mask that %s on a single window is refuted there", async (_, slips) => {
  const module = await patching(slips);
  const outcome = decideStep({ ...spec, module, budget }, WALK);
  expect(Buffer.from(outcome.input ?? []).toString()).toBe(PLAIN);
  expect(
    new OneStringJudge(new SpecReader(spec), admitted(module, STEP_ABI)).rule(outcome.input).wrongAt,
  ).toBe(0);
});
