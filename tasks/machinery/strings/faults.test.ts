import { afterAll, describe, expect, test, vi } from "vitest";
import { textSource } from "../../../compilers/source.js";
import { Grader } from "../../../harness/grading/grader.js";
import { stepSource } from "../../../testing/string-tasks.js";
import { admitted } from "../../../wasm/admit.js";
import { loadTask } from "../load.js";
import { verifierFor } from "../verifier-for.js";

// The real prover, on a budget that these small steps fit in, and that runs out in a moment.
vi.mock("../../../verifiers/prover/prover.js", async (original) => {
  const prover = await original();
  const budget = { steps: 8_000_000, nodes: 2 ** 22 };
  return { ...prover, proveStep: (problem, options) => prover.proveStep({ ...problem, budget }, options) };
});

const grader = new Grader({ blocking: true, cache: null });
afterAll(() => grader.close());

const json = (file, ...edits) => ({
  name: "json-unescape",
  source: stepSource("json-unescape", file, ...edits),
});
const utf16 = (file, ...edits) => ({
  name: "utf16-transcode",
  source: stepSource("utf16-transcode", file, ...edits),
});
const [PLAIN, COPY, SWIZZLE] = ["v1/plain.ts", "fixtures/copy-and-find.ts", "fixtures/swizzle.ts"];
const RUN = "export function run(window: usize, out: usize): i32 {";
const first = (code) => [RUN, `${RUN}\n${code}`];
const KNOWN_LETTERS = "else if (byte === 0x66) byte = 0x0c;";
const allowing = (letter, byte) => [
  KNOWN_LETTERS,
  `${KNOWN_LETTERS} else if (byte === ${letter}) byte = ${byte};`,
];

async function load({ name, source }) {
  const task = loadTask(name);
  const { module, reason } = await grader.compile(source, task.abi.rules);
  expect(reason).toBeUndefined();
  return { task, module, program: admitted(module, task.abi) };
}

/** The prover alone must refute the step, with an input that `try` replays. Gives what the screen found. */
async function refute(step, expected) {
  const { task, module, program } = await load(step);
  const proof = await (await verifierFor(task, null)).prove(program, grader.proofContext());
  const screened = await grader.screen(task, module);
  expect(proof.verdict).toBe("wrong");
  for (const { counterexample } of [proof, screened].filter(({ verdict }) => verdict === "wrong")) {
    expect(counterexample).toMatchObject(expected);
    expect(counterexample.actual).not.toBe(counterexample.expected);
    expect(await grader.attempt(task, module, counterexample.input)).toMatchObject({
      ...counterexample,
      right: false,
    });
  }
  return screened.verdict;
}

const matching = (pattern) => expect.stringMatching(pattern);
const acceptsInvalid = { expected: "invalid", actual: matching(/^hex:|not whole, valid tokens/) };
const wrongBytes = { expected: matching(/^hex:/), actual: matching(/^hex:|wrote/) };

describe("both the screen and the prover find wrong a step that", () => {
  test.each([
    [
      "scrambles the block of its wide path",
      json(COPY, [
        "v128.store(out, second, 16);",
        "v128.store(out, i32x4.shuffle(second, second, 0, 1, 3, 2), 16);",
      ]),
      wrongBytes,
    ],
    [
      "takes 0x80 to 0xFF for ASCII",
      utf16(SWIZZLE, ["i16x8.splat(-0x80)", "i16x8.splat(-0x100)"]),
      wrongBytes,
    ],
    [
      "takes the padding for the end, and drops it",
      json(PLAIN, first("if (load<u64>(window) === 0x2020202020202020) return 8;")),
      wrongBytes,
    ],
    [
      "reads past the window",
      json(COPY, first("store<u8>(0, load<u16>(window, 63));")),
      { actual: matching(/^forbidden load at address 799/) },
    ],
    [
      "writes past the buffer",
      json(COPY, first("store<u16>(out, 0, 159);")),
      { actual: matching(/^forbidden store at address 1023/) },
    ],
    [
      "skips the check of the low surrogate in one lane",
      utf16("fixtures/scalar-loop.ts", [
        "(low & 0xfc00) !== 0xdc00",
        "(at !== 736 + 10 && (low & 0xfc00) !== 0xdc00)",
      ]),
      acceptsInvalid,
    ],
    [
      "misses a raw quote late in its block",
      json(COPY, [
        "if (found === 0)",
        "if (found === 0 || (found === 1 << 29 && load<u8>(window, 29) === 0x22))",
      ]),
      acceptsInvalid,
    ],
    ["takes : to @ for hex digits", json(PLAIN, ["byte - 0x30 < 10", "byte - 0x30 < 17"]), acceptsInvalid],
    [
      "takes 0x10 to 0x19 for hex digits",
      json(
        PLAIN,
        ["(byte - 0x30 < 10)", "((byte | 0x20) - 0x30 < 10)"],
        ["| (byte - 0x30)", "| (byte & 15)"],
      ),
      acceptsInvalid,
    ],
    [
      "allows \\v",
      json(PLAIN, allowing(0x76, 0x0b)),
      { input: "\\v", expected: "invalid", actual: "hex:0b" },
    ],
    [
      "allows \\'",
      json(PLAIN, allowing(0x27, 0x27)),
      { input: "\\'", expected: "invalid", actual: "hex:27" },
    ],
    [
      "allows \\U",
      json(PLAIN, ["byte === 0x75", "(byte | 0x20) === 0x75"]),
      { input: matching(/^\\U\w{4}$/) },
    ],
    [
      "calls a token that the window's end cuts invalid",
      utf16(SWIZZLE, first("if (load<u16>(window, 62) >> 10 === 0xd800 >> 10) return -1;")),
      { expected: matching(/^hex:/), actual: "invalid" },
    ],
    [
      "makes no progress",
      json(PLAIN, first("if (load<u16>(window) === 0x625c) return 0;")),
      { input: "\\b", actual: "no progress: consumed 0 bytes, in the step at byte 0" },
    ],
    [
      "consumes half of a pair, though the halves add up",
      utf16(PLAIN, first("if (load<u16>(window) >> 10 === 0xdc00 >> 10) return 2;"), ["consumed = 4;", ""]),
      {},
    ],
  ])("%s", async (_, step, expected) => {
    expect(await refute(step, expected)).toBe("wrong");
  });
});

test("a step that is wrong for one 8-byte pattern passes the screen, and the prover finds the pattern", async () => {
  const step = json(COPY, first("if (load<u64>(window, 21) === 0x7e4b377a5121784a) return -1;"));
  expect(await refute(step, { input: matching(/Jx!Qz7K~$/), actual: "invalid" })).toBe("screened");
});

test("a step cannot be right only below some length, since it remembers nothing", async () => {
  const counting = first("store<i32>(0, load<i32>(0) + 1); if (++steps > 1 || load<i32>(0) > 1) return -1;");
  const { task, module } = await load(
    json(PLAIN, counting, ["/** The value of", "let steps = 0;\n/** The value of"]),
  );
  expect(await grader.prove(task, module)).toMatchObject({ verdict: "proven" });
  expect(await grader.attempt(task, module, "a".repeat(100_000))).toMatchObject({ right: true });
});

test("a step cannot be wrong on the empty string, since it is never called", async () => {
  const source = textSource("wat", '(module (func (export "run") (param i32 i32) (result i32) unreachable))');
  const { task, module } = await load({ name: "json-unescape", source });
  expect(await grader.attempt(task, module, "")).toMatchObject({ actual: "hex:", right: true, cost: 0 });
  expect(await grader.attempt(task, module, "a")).toMatchObject({ right: false, cost: null });
});

test("a step that outgrows the prover is undecided, with its line and no score", async () => {
  const hash = "if ((load<u64>(window) * 0x9e3779b97f4a7c15) >> 20 === 0x123456789ab) store<u8>(0, 1);";
  const { name, source } = json(PLAIN, first(hash));
  const line = Buffer.from(source.bytes).toString().split("\n").indexOf(hash) + 1;
  const grade = await grader.grade(loadTask(name), source);
  expect(grade).toMatchObject({
    verdict: "undecided",
    score: null,
    reason: matching(`^solution.ts:${line}: .*i64.mul`),
  });
  expect(grade).not.toHaveProperty("position");
});

test("float arithmetic is rejected", async () => {
  const { name, source } = json(PLAIN, first("store<f32>(0, load<f32>(window) * 3);"));
  expect(await grader.grade(loadTask(name), source)).toMatchObject({
    verdict: "rejected",
    reason: matching(/f32.mul/),
  });
});
