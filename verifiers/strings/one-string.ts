import type { Fault } from "../../wasm/fault.js";
import { GuardedProgram } from "../../wasm/guarded-program.js";
import type { AttachProbe } from "../../wasm/probe.js";
import type { Program } from "../../wasm/program.js";
import { leftOf, OUTPUT_BYTES, unitOf, WINDOW_BYTES } from "./abi.js";
import { followedBy, type InputString } from "./batch.js";
import { formatBytes, INVALID } from "./notation.js";
import { NO_BOUNDARY, type Reading, type SpecReader } from "./spec-reader.js";

export interface Ruling {
  /** `hex:…` or `invalid`. */
  expected: string;
  /** Likewise, or what happened instead. It differs from `expected` exactly if a step broke a rule. */
  actual: string;
  fault?: Fault["kind"];
  /** Where the first step that broke a rule started. */
  wrongAt?: number;
  /** Undefined if a step did not return. */
  steps?: number;
}

type Step = { consumed: number; output: Uint8Array } | { invalid: true } | { fault: Fault };

/** The harness's loop over one string, written plainly and under every guard. It is the authority on a string. */
export class OneStringJudge {
  readonly subject: GuardedProgram;

  constructor(
    readonly reader: SpecReader,
    program: Program,
    probe?: AttachProbe,
  ) {
    this.subject = new GuardedProgram(program, reader.abi, { probe });
  }

  rule(string: InputString): Ruling {
    const reading = this.reader.readOne(string);
    const { valid, output, outputAt } = reading;
    const expected = valid[0] ? formatBytes(output.subarray(0, outputAt[string.length])) : INVALID;

    const outputs: Uint8Array[] = [];
    let mistake: { at: number; text: string } | undefined;
    let [at, steps] = [0, 0];
    const finish = (answer: string): Ruling => {
      if (!mistake) return { expected, actual: answer, steps };
      // The proof needs every step to be right, even where a later step or error hides the mistake.
      const hidden = `the step at byte ${mistake.at} ${mistake.text}`;
      return { expected, actual: answer === expected ? hidden : answer, wrongAt: mistake.at, steps };
    };

    while (at < string.length) {
      const step = this.#step(reading.text.subarray(at, at + WINDOW_BYTES), leftOf(string.length - at));
      steps++;
      if ("fault" in step) {
        const actual = `${step.fault.text}, in the step at byte ${at}`;
        const fault = step.fault.kind;
        return {
          expected,
          actual,
          fault,
          wrongAt: mistake?.at ?? at,
          steps: fault === "length" ? steps : undefined,
        };
      }
      if ("invalid" in step) {
        if (valid[0]) mistake ??= { at, text: "answered invalid" };
        return finish(INVALID);
      }
      const text = mistake ? undefined : mistakeIn(reading, at, step.consumed, step.output, this.reader);
      if (text) mistake = { at, text };
      outputs.push(step.output);
      at += step.consumed;
    }
    const { padding, paddingOutput } = this.reader;
    const whole = Buffer.concat(outputs);
    const surplus = Math.ceil((at - string.length) / unitOf(padding)) * paddingOutput.length;
    return finish(formatBytes(whole.subarray(0, Math.max(whole.length - surplus, 0))));
  }

  /**
   * A short string that is wrong too, if `string` is. A step sees only its window, so all before the wrong step
   * can go; then the string is cut to the shortest that is still wrong, and still valid if it was.
   */
  shorten(string: InputString): InputString {
    const { wrongAt = 0, expected } = this.rule(string);
    const rest = string.subarray(wrongAt);
    const unit = unitOf(this.reader.padding);
    const isWrong = (shorter: InputString) => {
      const ruling = this.rule(shorter);
      return ruling.wrongAt !== undefined && (expected === INVALID || ruling.expected !== INVALID);
    };
    const seen = this.reader.readOne(string).text.subarray(wrongAt);
    /** The bytes past the end are named only if they matter, and then as few as will do. */
    const cutTo = (length: number): InputString | undefined => {
      const cut = rest.subarray(0, length);
      if (isWrong(cut)) return cut;
      if (this.reader.padding) return undefined;
      const keeping = (bytes: number) => followedBy(cut, seen.subarray(length, length + bytes));
      if (!isWrong(keeping(WINDOW_BYTES))) return undefined;
      let bytes = 1;
      while (!isWrong(keeping(bytes))) bytes++;
      return keeping(bytes);
    };
    for (let length = unit; length < Math.min(rest.length, 2 * WINDOW_BYTES); length += unit) {
      const cut = cutTo(length);
      if (cut) return cut;
    }
    return cutTo(rest.length) ?? rest;
  }

  #step(window: Uint8Array, left: number): Step {
    const { page } = this.subject;
    const { input, output } = this.reader.abi.memory;
    this.subject.input.set(window);
    const outcome = this.subject.call(input.start, 0, left);
    if ("fault" in outcome) return outcome;
    if ((outcome.result | 0) < 0) return { invalid: true };

    const [consumed, written] = [outcome.result & 0xff, outcome.result >> 8];
    const impossible = (text: string): Step => ({ fault: { kind: "length", text } });
    if (consumed === 0) return impossible("no progress: consumed 0 bytes");
    if (consumed > WINDOW_BYTES)
      return impossible(`consumed ${consumed} bytes of a window of ${WINDOW_BYTES}`);
    if (this.reader.abi.takesLeft && consumed > left)
      return impossible(`consumed ${consumed} bytes, past the string's end: left was ${left}`);
    if (written > OUTPUT_BYTES) return impossible(`wrote ${written} bytes to a buffer of ${OUTPUT_BYTES}`);
    const { start } = output;
    return { consumed, output: page.slice(start, start + written) };
  }
}

function mistakeIn(
  { outputAt, output }: Reading,
  at: number,
  consumed: number,
  actual: Uint8Array,
  { padding }: SpecReader,
): string | undefined {
  const end = outputAt[at + consumed];
  if (end === NO_BOUNDARY) return `consumed ${consumed} bytes, which are not whole, valid tokens`;
  const expected = output.subarray(outputAt[at], end);
  if (actual.length !== expected.length) {
    return `consumed ${consumed} bytes,${padding ? " padding included," : ""} and wrote ${actual.length}, not ${expected.length}`;
  }
  const first = actual.findIndex((byte, index) => byte !== expected[index]);
  if (first < 0) return undefined;
  const [wrong, right] = [actual, expected].map((bytes) => formatBytes(bytes.subarray(first, first + 1)));
  return `wrote ${wrong} as byte ${first} of its output, not ${right}`;
}
