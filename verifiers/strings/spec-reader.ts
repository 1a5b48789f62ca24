import { messageOf, UsageError } from "../../base/errors.js";
import type { Abi } from "../../wasm/abi.js";
import { admitted } from "../../wasm/admit.js";
import { asm } from "../../wasm/assembler.js";
import { embed } from "../../wasm/embed.js";
import { ModuleBuilder, Scope } from "../../wasm/module-builder.js";
import { copyCode, lastPage } from "../../wasm/page.js";
import type { TokenSpec } from "../prover/problems.js";
import { leftCode, OUTPUT_BYTES, unitOf, WINDOW_BYTES } from "./abi.js";
import { type Batch, batchOf, type InputString } from "./batch.js";

export const NO_BOUNDARY = -1;
/** The input that one call into WebAssembly reads, at most. */
const CHUNK_BYTES = 2048;

/** What the spec makes of a batch: all that it takes to judge any step on it. */
export interface Reading extends Batch {
  valid: boolean[];
  /**
   * At each offset of the text that only whole, valid tokens of its string lead up to, any padding included:
   * how much of `output` comes before. Elsewhere NO_BOUNDARY. The offset after a string's padding belongs
   * to the next string; no step reaches it, since a step starts before the string's end.
   */
  outputAt: Int32Array;
  output: Uint8Array;
}

/** Reads strings token by token with a task's spec, each token from the start of a window. */
export class SpecReader {
  readonly abi: Abi;
  readonly padding?: Uint8Array;
  readonly paddingOutput: Uint8Array = new Uint8Array();
  readonly #text: Uint8Array;
  readonly #outputAt: Int32Array;
  readonly #output: Uint8Array;
  /**
   * Reads the tokens that start before `end`, up to the first that is not valid. Gives where it stopped.
   * The string ends at `stringEnd`.
   */
  readonly #read: (end: number, outputBefore: number, stringEnd: number) => number;

  constructor({ abi, spec, padding }: TokenSpec) {
    this.abi = abi;
    const { input, output } = abi.memory;
    const builder = new ModuleBuilder();
    const capacity = CHUNK_BYTES + WINDOW_BYTES;
    const textAt = builder.reserve(capacity);
    const marksAt = builder.reserve(4 * capacity);
    const outputAt = builder.reserve(CHUNK_BYTES * OUTPUT_BYTES);
    const page = lastPage(builder);

    const scope = new Scope({ params: ["i32", "i32", "i32"], results: ["i32"] });
    const [end, before, stringEnd] = scope.params;
    const [at, written, result, copied] = Array.from({ length: 4 }, () => scope.local("i32"));
    const program = admitted(spec, abi, "oracle");
    const left = leftCode(asm`${stringEnd.get} ${at.get} i32.sub`);
    const options = { abi, mode: "fast", page, left } as const;
    const { setUp, call } = embed(builder, scope, program, asm`i32.const ${input.start}`, options);
    const mark = asm`${at.get} i32.const 2 i32.shl ${before.get} ${written.get} i32.add i32.store ${marksAt}`;
    const [consumes, writes] = [
      asm`${result.get} i32.const 255 i32.and`,
      asm`${result.get} i32.const 8 i32.shr_u`,
    ];
    const body = asm`
      ${setUp} ${mark}
      block loop
        ${copyCode(WINDOW_BYTES, [at.get, textAt], [asm`i32.const 0`, page.base + input.start])}
        ${call} ${result.tee} i32.const 0 i32.lt_s br_if 1
        ${consumes} i32.const 1 i32.sub i32.const ${WINDOW_BYTES} i32.ge_u
        ${consumes} i32.const ${unitOf(padding) - 1} i32.and i32.or
        ${abi.takesLeft ? asm`${consumes} ${left} i32.gt_u i32.or` : []}
        ${writes} i32.const ${OUTPUT_BYTES} i32.gt_u i32.or if unreachable end
        i32.const 0 ${copied.set}
        loop
          ${copyCode(16, [copied.get, page.base + output.start], [asm`${written.get} ${copied.get} i32.add`, outputAt])}
          ${copied.get} i32.const 16 i32.add ${copied.tee} ${writes} i32.lt_u br_if 0
        end
        ${written.get} ${writes} i32.add ${written.set}
        ${at.get} ${consumes} i32.add ${at.set} ${mark}
        ${at.get} ${end.get} i32.lt_u br_if 0
      end end
      ${at.get}`;
    builder.addFunction(scope, body, "read");

    const { memory, read } = builder.instantiate<{ read(...args: number[]): number }>();
    this.#text = new Uint8Array(memory.buffer, textAt, capacity);
    this.#outputAt = new Int32Array(memory.buffer, marksAt, capacity);
    this.#output = new Uint8Array(memory.buffer, outputAt, CHUNK_BYTES * OUTPUT_BYTES);
    this.#read = read;
    this.padding = padding;
    if (!padding) return;

    const token = this.firstToken(padding);
    if (token?.consumed !== padding.length) {
      throw new UsageError(`The "padding" in task.json is not one valid token of oracle.ts. Mend either.`);
    }
    this.paddingOutput = token.output;
  }

  /** The token at the start of a string, or undefined if none is valid there. */
  firstToken(string: Uint8Array): { consumed: number; output: Uint8Array } | undefined {
    const window = Buffer.allocUnsafe(WINDOW_BYTES).fill(this.padding ?? 0);
    window.set(string.subarray(0, WINDOW_BYTES));
    this.#text.set(window);
    const consumed = this.#readChunk(1, 0, string.length);
    if (consumed === 0 || consumed > string.length) return undefined;
    return { consumed, output: this.#output.slice(0, this.#outputAt[consumed]) };
  }

  read(batch: Batch): Reading {
    const { text, spans } = batch;
    const outputAt = new Int32Array(text.length).fill(NO_BOUNDARY);
    let output = Buffer.alloc(text.length + OUTPUT_BYTES);
    let written = 0;
    const grow = (bytes: number) => {
      if (written + bytes > output.length) output = Buffer.concat([output], 2 * (written + bytes));
    };
    const { padding } = this;
    const paddedOutput = Buffer.concat(Array(WINDOW_BYTES / unitOf(padding)).fill(this.paddingOutput));

    const valid = spans.map(({ start, end }) => {
      let at = start;
      while (at < end) {
        const length = Math.min(end - at, CHUNK_BYTES);
        this.#text.set(text.subarray(at, at + length + WINDOW_BYTES));
        this.#outputAt.fill(NO_BOUNDARY, 0, length + WINDOW_BYTES);
        const reached = this.#readChunk(length, written, end - at);
        // A token that needs padding to be whole is not valid, so its end is no boundary.
        outputAt.set(this.#outputAt.subarray(0, Math.min(reached, end - at) + 1), at);
        const bytes = this.#outputAt[reached] - written;
        grow(bytes);
        output.set(this.#output.subarray(0, bytes), written);
        written += bytes;
        at += reached;
        if (reached < length) return false;
      }
      if (at > end) return false;
      if (!padding) {
        outputAt[end] = written;
        return true;
      }
      grow(paddedOutput.length);
      output.set(paddedOutput, written);
      for (; at < end + WINDOW_BYTES; at += padding.length) {
        outputAt[at] = written;
        written += this.paddingOutput.length;
      }
      return true;
    });
    return { ...batch, valid, outputAt, output: output.subarray(0, written) };
  }

  readOne(string: InputString): Reading {
    return this.read(batchOf([string], this.padding));
  }

  #readChunk(length: number, outputBefore: number, stringEnd: number): number {
    try {
      return this.#read(length, outputBefore, stringEnd);
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      throw new UsageError(
        `oracle.ts fails on a token (${messageOf(error)}). It must keep a step's memory rules and fuel, consume ` +
          `1 to ${WINDOW_BYTES} bytes, ${this.padding ? "a multiple of the padding's length" : "never more than `left`"}, and write at most ${OUTPUT_BYTES}.`,
      );
    }
  }
}
