import { expect, test } from "vitest";
import { seededRandom } from "../../base/random.js";
import {
  answer,
  isByte,
  isWindow,
  PERCENT_TOKEN,
  percentSpec,
  put,
  stepOf,
  when,
} from "../../testing/percent-task.js";
import { STEP_ABI } from "../../testing/rules-1.js";
import { admitted } from "../../wasm/admit.js";
import { mutantsOf } from "../../wasm/mutants.js";
import { isSurelyRight } from "./forgetful-walk.js";
import { claimOf } from "./marks.js";
import { checkByOffset } from "./offset-check.js";
import { requireSoundSpec } from "./spec-conditions.js";
import { decideStep } from "./step-proof.js";
import { Blame } from "./symbolic/blame.js";
import { FALSE, not, OverBudget } from "./symbolic/diagrams.js";
import { Failure } from "./symbolic/failure.js";
import { LazyDiagrams } from "./symbolic/lazy-diagrams.js";
import { signOf, times } from "./symbolic/words.js";
import { TokenChain } from "./token-chain.js";
import { tokensOf } from "./tokens.js";
import { variablesOf, Window } from "./window.js";

const SKIP = when(isByte(0, "_"), answer(1, 0));
const spec = await percentSpec(SKIP);
const WALK = [{ method: "walk", direction: "forward", share: 1 }];
const budget = { steps: 8_000_000, nodes: 2 ** 22 };
const storage = new Int32Array(4 * budget.nodes);

const digits = (weight) =>
  times(256, (byte) => (byte >= 48 && byte < 58 ? weight * (byte - 48) : 255))
    .map((value) => `\\${value.toString(16).padStart(2, "0")}`)
    .join("");

/** Searches `span` bytes for an escape, copies the text before it and decodes it, turn after turn. */
function searching(turns, span, slips = {}) {
  const special = (n) =>
    ["%", "!", "_"]
      .map(
        (char) =>
          `(i8x16.eq (v128.load offset=${16 * n} (local.get $at)) (i8x16.splat (i32.const ${char.charCodeAt(0)})))`,
      )
      .reduce((a, b) => `(v128.or ${a} ${b})`);
  const result = "(return (i32.or (local.get $from) (i32.shl (local.get $n) (i32.const 8))))";
  const turn = (count) => {
    const plus = (value, name) =>
      slips[`${name} ${count}`] ? `(i32.add ${value} ${slips[`${name} ${count}`]})` : value;
    const found = (offset) => `(i32.load8_u offset=${736 + offset} (local.get $from))`;
    const copy = (n) =>
      `(v128.store offset=${864 + 16 * n} ${plus("(local.get $n)", "target")} (v128.load offset=${736 + 16 * n} ${plus("(local.get $from)", "source")}))`;
    const value = `(i32.add (i32.load8_u offset=1024 ${found(1)}) (i32.load8_u offset=1280 ${found(2)}))`;
    return `${times(Math.ceil(span / 16), copy).join("")}
      (local.set $next (i32.ctz (i32.and (local.get $mask) (i32.shl (i32.const -1) (local.get $from)))))
      (local.set $n (i32.add (local.get $n) (i32.sub (local.get $next) (local.get $from))))
      (local.set $from (local.get $next))
      (br_if $stop (i32.ge_u (local.get $from) (i32.const ${span})))
      (br_if $stop (i32.or (i32.ne ${found(0)} (i32.const 37)) (i32.ge_u ${value} (i32.const 100))))
      (i32.store8 offset=864 (local.get $n) ${plus(value, "value")})
      (local.set $n (i32.add (local.get $n) ${plus("(i32.const 1)", "length")}))
      (local.set $from (i32.add (local.get $from) (i32.const 3)))`;
  };
  return stepOf(
    `(local $mask i32) (local $from i32) (local $next i32)
    (local.set $mask (i32.or (i32.const ${-1 << span})
      (i32.or (i8x16.bitmask ${special(0)}) (i32.shl (i8x16.bitmask ${special(1)}) (i32.const 16)))))
    (block $stop ${times(turns, turn).join("")})
    ${when("(local.get $from)", result)} ${SKIP} ${PERCENT_TOKEN}`,
    `(data (i32.const 1024) "${digits(10)}${digits(1)}")`,
  );
}

/** False if the step breaks a rule, or `check` says so. Undefined if the budget does not suffice. */
function passes(module, stride, options, check) {
  const d = new LazyDiagrams(variablesOf(STEP_ABI), budget, storage, stride);
  const window = new Window(d, spec, "forward");
  const chain = new TokenChain(window, tokensOf(window, requireSoundSpec(spec).spec));
  try {
    return check(chain, window.run(admitted(module, STEP_ABI), 0, options), new Blame(d)) ?? true;
  } catch (error) {
    if (error instanceof OverBudget) return undefined;
    if (error instanceof Failure) return false;
    throw error;
  }
}

const isSure = (module) =>
  passes(module, 8, { maxPaths: 16, splitsByAddress: false }, (chain, { exits, memory }, blame) =>
    exits.every(({ when, result }) => {
      const { d } = chain.window;
      chain.forbidViable(d.and(when, signOf(result)));
      const accepted = d.and(when, not(signOf(result)));
      return (
        accepted === FALSE ||
        isSurelyRight(chain, claimOf(chain.window, result, memory.stores, accepted, blame), blame)
      );
    }),
  );

test("a step that searches for one escape after another is surely right, in a small budget", async () => {
  expect(isSure(await searching(4, 28))).toBe(true);
});

const WINDOW = "ab%42cde%07%99fghijk%13lmn".padEnd(64, "z");

test.each(["source 1", "target 3", "value 2", "value 3", "length 0", "length 3"])(
  "a slip in the %s on a single window leaves a doubt, and the proof finds that window",
  async (slip) => {
    const module = await searching(4, 28, { [slip]: isWindow(WINDOW) });
    expect(isSure(module)).toBe(false);
    const outcome = decideStep({ ...spec, module }, WALK);
    expect(Buffer.from(outcome.input ?? []).toString()).toBe(WINDOW);
  },
);

test("the check by offset proves every mutant that is surely right", async () => {
  const mutants = mutantsOf(admitted(await searching(2, 7), STEP_ABI), 120, seededRandom(1));
  const sure = mutants.filter(({ module }) => isSure(module));
  expect(sure.length).toBeGreaterThan(10);
  expect(sure.length).toBeLessThan(60);
  const byOffset = ({ module }) => passes(module, 0, { maxPaths: 4096 }, checkByOffset);
  expect(sure.filter((mutant) => !byOffset(mutant)).map(({ description }) => description)).toEqual([]);
});

test("a store that is left over from before the output began afresh still counts", async () => {
  // `%00` stands for a zero, which a step need not store.
  const zero = `(i32.eq (i32.load (local.get $at)) (i32.const ${Buffer.from("a%00").readInt32LE()}))`;
  const decide = async (leftover) => {
    const body = `${put(1, leftover)} ${put(0, "(i32.const 97)")} ${when(zero, answer(4, 2))} ${SKIP} ${PERCENT_TOKEN}`;
    return decideStep({ ...spec, module: await stepOf(body) }, WALK);
  };
  expect((await decide("(i32.const 0)")).verdict).toBe("proven");
  expect(await decide(isWindow("a%00".padEnd(64, "z")))).toMatchObject({
    verdict: "refuted",
    fault: "output",
  });
});
