import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readerOf, STRING_TASKS, specOutputs } from "../../../testing/string-tasks.js";
import { formatBytes, parseInput } from "../../../verifiers/strings/notation.js";
import { loadTask } from "../load.js";
import { notationOf } from "./definition.js";

const LONE_SURROGATE = /\p{Surrogate}/u;
const range = (start, end) => Array.from({ length: end - start }, (_, index) => start + index);
const UNITS = range(0, 0x10000);
const HIGHS = range(0xd800, 0xdc00);
const LOWS = range(0xdc00, 0xe000);

/** Compares on every string, and says how many were valid, so that a test cannot pass on errors alone. */
function compare(reader, outside, strings) {
  let valid = 0;
  for (const [index, actual] of specOutputs(reader, strings).entries()) {
    const expected = outside(strings[index]);
    if (expected) valid++;
    const same = expected && actual ? actual.equals(expected) : actual === expected;
    if (!same) expect(actual, formatBytes(strings[index])).toEqual(expected);
  }
  return valid;
}

describe("json-unescape agrees with JSON.parse", () => {
  const reader = readerOf(loadTask("json-unescape"));
  // JSON.parse takes text and lets a lone surrogate through. So each raw byte from 0x80 is set aside between
  // the calls, which is sound since none can be part of an escape, and lone surrogates are refused here.
  function parsed(bytes) {
    const pieces = [];
    for (const [index, piece] of bytes
      .toString("latin1")
      .split(/([\x80-\xff])/)
      .entries()) {
      try {
        const text = JSON.parse(`"${piece}"`);
        if (LONE_SURROGATE.test(text)) return null;
        pieces.push(Buffer.from(text, index % 2 ? "latin1" : "utf8"));
      } catch {
        return null;
      }
    }
    return Buffer.concat(pieces);
  }
  const escaped = (unit) => `\\u${unit.toString(16).padStart(4, "0")}`;
  const check = (texts) =>
    compare(
      reader,
      parsed,
      texts.map((text) => Buffer.from(text, "latin1")),
    );

  test("on every string of two bytes", () => {
    expect(check(UNITS.map((n) => String.fromCharCode(n >> 8, n & 0xff)))).toBe(222 ** 2 + 8);
  });

  test("on every \\u escape, in both cases", () => {
    const upper = (unit) => `\\u${escaped(unit).slice(2).toUpperCase()}`;
    expect(check([...UNITS.map(escaped), ...UNITS.map(upper)])).toBe(2 * (0x10000 - 0x800));
  });

  test("on every surrogate pair", () => {
    const lows = LOWS.map(escaped);
    expect(check(HIGHS.map(escaped).map((high) => high + lows.join(high)))).toBe(1024);
  });

  test("on every cut of a pair, and every change of one of its bytes", () => {
    const pair = "\\ud83d\\uDE00";
    const changed = range(0, 12).flatMap((at) =>
      range(0, 256).map((byte) => pair.slice(0, at) + String.fromCharCode(byte) + pair.slice(at + 1)),
    );
    expect(check(range(1, 12).map((length) => pair.slice(0, length)))).toBe(0);
    expect(check(changed)).toBeGreaterThan(100);
  });

  test("on random strings of pieces", () => {
    const pieces = [
      "a",
      "u",
      "00",
      "\\\\",
      "\\n",
      '\\"',
      "\\/",
      "\\u00e9",
      "\\ud83d\\ude00",
      "\xc3\xa9",
      "\xff",
    ];
    const rare = ["\\", '"', "\n", "\\ud83d", "\\ude00", "\\u", "\\x"];
    const piece = fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 12 }, fc.constantFrom(...rare));
    const valid = check(fc.sample(fc.string({ unit: piece, maxLength: 30 }), 5000));
    expect(valid).toBeGreaterThan(1000);
    expect(valid).toBeLessThan(4500);
  });
});

describe("utf16-transcode agrees with Buffer", () => {
  const reader = readerOf(loadTask("utf16-transcode"));
  // Buffer replaces a lone surrogate, where the task refuses it.
  function converted(bytes) {
    const text = bytes.toString("utf16le");
    return LONE_SURROGATE.test(text) ? null : Buffer.from(text, "utf8");
  }
  const bytesOf = (units) => Buffer.from(String.fromCharCode(...units), "utf16le");
  const check = (strings) => compare(reader, converted, strings.map(bytesOf));

  test("on every unit, alone and after a high surrogate", () => {
    expect(check(UNITS.map((unit) => [unit]))).toBe(0x10000 - 0x800);
    expect(check(UNITS.map((unit) => [0xd83d, unit]))).toBe(1024);
  });

  test("on every surrogate pair", () => {
    expect(check(HIGHS.map((high) => LOWS.flatMap((low) => [high, low])))).toBe(1024);
  });

  test("on random strings of boundary units", () => {
    const unit = fc.constantFrom(
      0,
      0x7f,
      0x80,
      0x7ff,
      0x800,
      0xd7ff,
      0xd800,
      0xdbff,
      0xdc00,
      0xdfff,
      0xe000,
      0xffff,
    );
    expect(check(fc.sample(fc.array(unit, { maxLength: 6 }), 5000))).toBeGreaterThan(500);
  });
});

test.each(STRING_TASKS)("the examples in the spec of %s are right", (name) => {
  const task = loadTask(name);
  const reader = readerOf(task);
  const examples = [...task.spec.matchAll(/^\| `([^`]+)` +\| `(hex:\w*|invalid)` +\|$/gm)];
  expect(examples.length).toBeGreaterThan(5);
  for (const [, input, expected] of examples) {
    const [output] = specOutputs(reader, [parseInput(notationOf(task.definition), input)]);
    expect(output ? formatBytes(output) : "invalid", input).toBe(expected);
  }
});
