import { describe, expect, test } from "vitest";
import { RULES_2 } from "../../rules/versions.js";
import { answer, byteAt, INVALID, isByte, put, stepOf, when } from "../../testing/percent-task.js";
import { admitted } from "../../wasm/admit.js";
import { leftOf, stepAbi } from "../strings/abi.js";
import { formatInput, parseInput } from "../strings/notation.js";
import { OneStringJudge } from "../strings/one-string.js";
import { SpecReader } from "../strings/spec-reader.js";
import { StepDriver } from "../strings/step-driver.js";
import { brokenConditions } from "./spec-conditions.js";
import { decideStep } from "./step-proof.js";

const abi = stepAbi(RULES_2);
const { dataStart } = RULES_2.layout;
const moduleOf = (body, fields) => stepOf(body, fields, "(param $left i32)");
const left = (compare, n) => `(i32.${compare} (local.get $left) (i32.const ${n}))`;
const all = (...conditions) => conditions.reduce((a, b) => `(i32.and ${a} ${b})`);
const isNot = (condition) => `(i32.eqz ${condition})`;
const range = (count) => Array.from({ length: count }, (_, i) => i);

/**
 * A tiny task. `%` and two bytes give the second, `!` is invalid, and other bytes give themselves. Only at the end,
 * `%` and one byte give that byte twice, and so do `$` and two bytes. A comma is valid anywhere but there.
 */
const TOKEN = `
  ${when(isByte(0, "!"), INVALID)}
  ${when(all(isByte(0, ","), left("eq", 1)), INVALID)}
  ${when(isByte(0, "$"), when(left("ne", 3), INVALID) + put(0, byteAt(1)) + put(1, byteAt(1)) + answer(3, 2))}
  ${when(isNot(isByte(0, "%")), put(0, byteAt(0)) + answer(1, 1))}
  ${when(left("eq", 1), INVALID)}
  ${when(left("eq", 2), put(0, byteAt(1)) + put(1, byteAt(1)) + answer(2, 2))}
  ${put(0, byteAt(2))} ${answer(3, 1)}`;
const spec = { abi, spec: await moduleOf(TOKEN) };
const reader = new SpecReader(spec);
const notation = { encoding: "utf8", unit: 1, isUnpadded: true };

const letters = (count) => all(...range(count).map((i) => `(i32.gt_u ${byteAt(i)} (i32.const 96))`));
const copy = [0, 16, 32, 48]
  .map((at) => `(v128.store offset=${at} (local.get $out) (v128.load offset=${at} (local.get $at)))`)
  .join("");
const startsWithTwins = all(isByte(0, "%"), isByte(1, "a"), isByte(2, "a"));
const takeAll = `${copy} (return (i32.mul (local.get $left) (i32.const 257)))`;

/** Each step is some code, and then the spec's own for one token. */
const RIGHT = {
  "takes one token": "",
  "takes the whole window": when(all(left("ge_u", 64), letters(64)), copy + answer(64, 64)),
  "takes all that is left": when(all(left("le_u", 8), letters(8)), takeAll),
  "refuses a later error within the string": when(all(left("eq", 9), letters(8), isByte(8, ",")), INVALID),
  "refuses a last token that is not last": when(all(left("eq", 65), letters(61), isByte(61, "$")), INVALID),
  "would trap on a left that never occurs": when(
    `(i32.or ${left("eq", 0)} ${left("gt_u", 65)})`,
    "unreachable",
  ),
};

const WRONG = {
  "consumes past the end": [when(letters(2), copy + answer(2, 2)), "length"],
  "consumes the 64th byte of 63": [when(all(left("ge_u", 63), letters(64)), copy + answer(64, 64)), "length"],
  "consumes past the end and writes nothing for it": [
    when(all(left("eq", 1), letters(2)), copy + answer(2, 1)),
    "length",
  ],
  "completes a token from past the end": [
    when(all(isByte(0, "%"), left("ne", 2)), put(0, byteAt(2)) + answer(3, 1)),
    "length",
  ],
  "takes a short token before the end": [
    when(all(startsWithTwins, left("eq", 3)), put(0, byteAt(1)) + put(1, byteAt(1)) + answer(2, 2)),
    "length",
  ],
  "ends a string with a token that may not": [
    when(all(left("eq", 64), letters(63), isByte(63, ",")), takeAll),
    "length",
  ],
  "writes what depends on a byte past the end": [
    when(all(left("eq", 1), letters(1), isByte(63, "?")), answer(1, 1)),
    "output",
  ],
  "refuses an error past the end": [when(all(left("eq", 4), isByte(4, "!"), letters(4)), INVALID), "invalid"],
  "refuses a short last token": [when(all(left("eq", 64), letters(62), isByte(62, "%")), INVALID), "invalid"],
  "refuses a last token that the window cuts": [
    when(all(left("eq", 65), letters(62), isByte(62, "$")), INVALID),
    "invalid",
  ],
  "refuses a comma that more follows": [
    when(all(left("eq", 65), letters(63), isByte(63, ",")), INVALID),
    "invalid",
  ],
};

/** Gives the counterexample as it is shown, once both real loops have failed on that. */
function replayed(module, input) {
  const program = admitted(module, abi);
  const judge = new OneStringJudge(reader, program);
  expect(judge.rule(input).wrongAt).toBe(0);
  const shown = formatInput(notation, judge.shorten(input));
  const string = parseInput(notation, shown);
  expect(judge.rule(string).wrongAt).toBeDefined();
  const reading = reader.readOne(string);
  expect(new StepDriver(program, [reading]).drive(reading)).toHaveProperty("failure");
  return shown;
}

const budget = { steps: 20_000_000, nodes: 4_000_000 };

describe.each([
  ["walk", "forward"],
  ["offsets", "forward"],
  ["offsets", "backward"],
])("by %s, %s, a step that", (method, direction) => {
  const decide = (module) => decideStep({ ...spec, module, budget }, [{ method, direction, share: 1 }]);

  test.each(Object.entries(RIGHT))("%s is proven", async (_, code) => {
    expect(decide(await moduleOf(code + TOKEN)).verdict).toBe("proven");
  });

  test.each(Object.entries(WRONG))("%s is refuted", async (_, [code, fault]) => {
    const module = await moduleOf(code + TOKEN);
    const outcome = decide(module);
    expect(outcome).toMatchObject({ verdict: "refuted", fault });
    replayed(module, outcome.input);
  });
});

test("a step that is wrong for one value of left alone is refuted, by a string of that length", async () => {
  for (const length of range(65).map((n) => n + 1)) {
    const module = await moduleOf(when(all(left("eq", length), letters(1)), answer(1, 1)) + TOKEN);
    const outcome = decideStep({ ...spec, module, budget });
    expect([outcome.verdict, leftOf(outcome.input.length)]).toEqual(["refuted", length]);
    expect(new OneStringJudge(reader, admitted(module, abi)).rule(outcome.input).wrongAt).toBe(0);
  }
});

test("a counterexample names the bytes past the end only if they matter", async () => {
  const shownFor = async (condition) => {
    const module = await moduleOf(when(all(left("eq", 1), letters(1), condition), answer(1, 1)) + TOKEN);
    return replayed(module, decideStep({ ...spec, module, budget }).input);
  };
  expect([await shownFor(isByte(0, "a")), await shownFor(isByte(1, "?"))]).toEqual(["a", "hex:61+3f"]);
});

test("the search among nearly constant windows covers a string's end", async () => {
  const module = await moduleOf(when(left("eq", 43), "unreachable") + TOKEN);
  const search = { method: "offsets", direction: "forward", share: 1, partial: true };
  expect(decideStep({ ...spec, module, budget }, [search]).input).toHaveLength(43);
});

describe("a spec", () => {
  const broken = async (body, fields) => brokenConditions({ abi, spec: await moduleOf(body, fields) });

  test("of LEB128 with overlong forms meets the conditions", async () => {
    const byLength = range(5).map(
      (i) => `${when(left("eq", i), INVALID)}
        (local.set $n (i32.or (local.get $n) (i32.shl (i32.and ${byteAt(i)} (i32.const 127)) (i32.const ${7 * i}))))
        ${when(`(i32.lt_u ${byteAt(i)} (i32.const ${i < 4 ? 128 : 16}))`, `(i32.store (local.get $out) (local.get $n)) ${answer(i + 1, 4)}`)}`,
    );
    const body = byLength.join("") + INVALID;
    expect(await broken(body)).toEqual([]);
    const { output } = new SpecReader({ abi, spec: await moduleOf(body) }).readOne(
      Buffer.from("8000e58e26", "hex"),
    );
    expect([output.readUint32LE(0), output.readUint32LE(4)]).toEqual([0, 624485]);
  });

  test("of unpadded base64 decoding meets the conditions", async () => {
    const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const table = range(256).map((byte) =>
      (alphabet.indexOf(String.fromCharCode(byte)) & 255).toString(16).padStart(2, "0"),
    );
    const fields = `(data (i32.const ${dataStart}) "\\${table.join("\\")}")`;
    const value = (i) => `(i32.load8_u offset=${dataStart} ${byteAt(i)})`;
    const byLength = range(4).map(
      (i) => `${when(`(i32.gt_u ${value(i)} (i32.const 63))`, INVALID)}
        (local.set $n (i32.or (i32.shl (local.get $n) (i32.const 6)) ${value(i)}))
        ${i === 0 ? "" : put(i - 1, `(i32.shr_u (local.get $n) (i32.const ${6 - 2 * i}))`)}
        ${i === 3 ? answer(4, 3) : when(left("eq", i + 1), i === 0 ? INVALID : answer(i + 1, i))}`,
    );
    expect(await broken(byLength.join(""), fields)).toEqual([]);
    const decoder = new SpecReader({ abi, spec: await moduleOf(byLength.join(""), fields) });
    const read = (text) => decoder.readOne(Buffer.from(text));
    expect([`${read("Zm9vYmE").output}`, `${read("Zm9vYg").output}`, read("Zm9vY").valid]).toEqual([
      "fooba",
      "foob",
      [false],
    ]);
  });

  test.each([
    [
      "consumes past the end",
      when(isByte(0, "q"), answer(2, 0)),
      /consumes 2 bytes where fewer are left.*hex:71.*left = 1\)/,
    ],
    [
      "reads past the end",
      when(all(left("eq", 1), isByte(1, "q")), INVALID),
      /1-byte token depends on what follows.*left = 1\)/,
    ],
    [
      "writes a byte from past the end",
      when(left("eq", 1), put(0, byteAt(1)) + answer(1, 1)),
      /depends on what follows/,
    ],
    [
      "looks at the next token",
      when(all(left("gt_u", 1), isByte(1, "q")), INVALID),
      /depends on what follows/,
    ],
    [
      "has a short token before the end",
      when(all(isByte(0, "%"), left("eq", 3)), answer(2, 0)),
      /depends on what follows/,
    ],
    ["tells 64 bytes from more", when(left("eq", 64), INVALID), /depends on what follows.*left = 64\)/],
    [
      "calls a token incomplete",
      when(left("eq", 2), "(return (i32.const -2))"),
      /returns -2\. It must return -1 where/,
    ],
    ["lets no string end", when(left("eq", 1), INVALID) + answer(1, 0), /lets no token end a string/],
  ])("that %s is named", async (_, code, message) => {
    expect(await broken(code + TOKEN)).toEqual([expect.stringMatching(message)]);
    const module = await moduleOf(code + TOKEN);
    expect(() => decideStep({ abi, spec: module, module })).toThrow(message);
  });
});
