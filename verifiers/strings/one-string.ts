import type { Fault } from "../../wasm/fault.js";
import { GuardedProgram } from "../../wasm/guarded-program.js";
import type { AttachProbe } from "../../wasm/probe.js";
import type { Program } from "../../wasm/program.js";
import { OUTPUT_BYTES, WINDOW_BYTES } from "./abi.js";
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

  rule(string: Uint8Array): Ruling {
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
      const step = this.#step(reading.text.subarray(at, at + WINDOW_BYTES));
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
      const text = mistake ? undefined : mistakeIn(reading, at, step.consumed, step.output);
      if (text) mistake = { at, text };
      outputs.push(step.output);
      at += step.consumed;
    }
    const { padding, paddingOutput } = this.reader;
    const whole = Buffer.concat(outputs);
    const surplus = Math.ceil((at - string.length) / padding.length) * paddingOutput.length;
    return finish(formatBytes(whole.subarray(0, Math.max(whole.length - surplus, 0))));
  }

  /**
   * A short string that is wrong too, if `string` is. A step sees only its window, so all before the wrong step
   * can go; then the string is cut to the shortest that is still wrong, and still valid if it was.
   */
  shorten(string: Uint8Array): Uint8Array {
    const { wrongAt = 0, expected } = this.rule(string);
    const rest = string.subarray(wrongAt);
    const unit = this.reader.padding.length;
    for (let length = unit; length < Math.min(rest.length, 2 * WINDOW_BYTES); length += unit) {
      const ruling = this.rule(rest.subarray(0, length));
      if (ruling.wrongAt !== undefined && (expected === INVALID || ruling.expected !== INVALID)) {
        return rest.subarray(0, length);
      }
    }
    return rest;
  }

  #step(window: Uint8Array): Step {
    const { page } = this.subject;
    const { input, output } = this.reader.abi.memory;
    this.subject.input.set(window);
    const outcome = this.subject.call(input.start);
    if ("fault" in outcome) return outcome;
    if ((outcome.result | 0) < 0) return { invalid: true };

    const [consumed, written] = [outcome.result & 0xff, outcome.result >> 8];
    const impossible = (text: string): Step => ({ fault: { kind: "length", text } });
    if (consumed === 0) return impossible("no progress: consumed 0 bytes");
    if (consumed > WINDOW_BYTES)
      return impossible(`consumed ${consumed} bytes of a window of ${WINDOW_BYTES}`);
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
): string | undefined {
  const end = outputAt[at + consumed];
  if (end === NO_BOUNDARY) return `consumed ${consumed} bytes, which are not whole, valid tokens`;
  const expected = output.subarray(outputAt[at], end);
  if (actual.length !== expected.length) {
    return `consumed ${consumed} bytes, padding included, and wrote ${actual.length}, not ${expected.length}`;
  }
  const first = actual.findIndex((byte, index) => byte !== expected[index]);
  if (first < 0) return undefined;
  const [wrong, right] = [actual, expected].map((bytes) => formatBytes(bytes.subarray(first, first + 1)));
  return `wrote ${wrong} as byte ${first} of its output, not ${right}`;
}
