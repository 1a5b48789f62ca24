import { asm } from "../../wasm/assembler.js";
import { embed } from "../../wasm/embed.js";
import { ModuleBuilder, Scope } from "../../wasm/module-builder.js";
import { copyCode, lastPage } from "../../wasm/page.js";
import type { AttachProbe } from "../../wasm/probe.js";
import type { Program } from "../../wasm/program.js";
import { leftCode, OUTPUT_BYTES, stepAbi, WINDOW_BYTES } from "./abi.js";
import { followedBy, type InputString } from "./batch.js";
import { NO_BOUNDARY, type Reading } from "./spec-reader.js";

const WRONG = -1;

/** A string on which a step broke a rule, or else the number of steps taken in each group. */
export type Drive = { failure: InputString } | { steps: number[] };

/**
 * The harness's loop in WebAssembly, for speed: it runs a step over every string of a reading and checks each
 * step against the spec. It says only which string failed. `OneStringJudge` states the same rules, and says why.
 */
export class StepDriver {
  readonly memory: ArrayBuffer;
  readonly #isUnpadded?: boolean;
  readonly #places: { text: number; outputAt: number; output: number };
  readonly #run: (start: number, end: number, valid: number, group: number) => number;

  /** One module serves all the `readings`, so that it is compiled and optimised once. */
  constructor(program: Program, readings: readonly Reading[], attach?: AttachProbe) {
    const builder = new ModuleBuilder();
    const room = (part: "text" | "outputAt" | "output") =>
      builder.reserve(Math.max(...readings.map((reading) => reading[part].byteLength)) + OUTPUT_BYTES);
    const places = { text: room("text"), outputAt: room("outputAt"), output: room("output") };
    const probe = attach?.(builder);
    const page = lastPage(builder);
    const abi = stepAbi(program.rules);

    const scope = new Scope({ params: ["i32", "i32", "i32", "i32"], results: ["i32"] });
    const [at, end, valid, group] = scope.params;
    const [steps, result, from, to, unchecked, offset] = Array.from({ length: 6 }, () => scope.local("i32"));
    const options = {
      abi,
      mode: "fast",
      page,
      probe,
      left: leftCode(asm`${end.get} ${at.get} i32.sub`),
    } as const;
    const { setUp, call } = embed(builder, scope, program, asm`i32.const ${abi.memory.input.start}`, options);
    const fail = asm`if i32.const ${WRONG} return end`;
    const outputHere = asm`${at.get} i32.const 2 i32.shl i32.load ${places.outputAt}`;
    const consumed = asm`${result.get} i32.const 255 i32.and`;
    const body = asm`
      ${setUp} ${probe?.beforeCall(group.get) ?? []}
      loop
        ${copyCode(WINDOW_BYTES, [at.get, places.text], [asm`i32.const 0`, page.base + abi.memory.input.start])}
        ${call} ${result.set}
        ${steps.get} i32.const 1 i32.add ${steps.set}
        ${result.get} i32.const 0 i32.lt_s if ${valid.get} ${fail} ${steps.get} return end

        ${consumed} i32.const 1 i32.sub i32.const ${WINDOW_BYTES} i32.ge_u ${fail}
        ${result.get} i32.const 8 i32.shr_u ${unchecked.tee} i32.const ${OUTPUT_BYTES} i32.gt_u ${fail}
        ${outputHere} ${from.set}
        ${at.get} ${consumed} i32.add ${at.set}
        ${outputHere} ${to.tee} i32.const ${NO_BOUNDARY} i32.eq ${fail}
        ${to.get} ${from.get} i32.sub ${unchecked.get} i32.ne ${fail}

        i32.const 0 ${offset.set}
        loop
          ${offset.get} v128.load ${page.base + abi.memory.output.start}
          ${from.get} ${offset.get} i32.add v128.load ${places.output}
          i8x16.ne i8x16.bitmask i32.ctz ${to.tee} i32.const 16 i32.lt_u ${to.get} ${unchecked.get} i32.lt_u i32.and ${fail}
          ${offset.get} i32.const 16 i32.add ${offset.set}
          ${unchecked.get} i32.const 16 i32.sub ${unchecked.tee} i32.const 0 i32.gt_s br_if 0
        end
        ${at.get} ${end.get} i32.lt_u br_if 0
      end
      ${steps.get}`;
    builder.addFunction(scope, body, "run");

    const { memory, run } = builder.instantiate<{ run(...args: number[]): number }>();
    this.memory = memory.buffer;
    this.#isUnpadded = abi.takesLeft;
    this.#places = places;
    this.#run = run;
  }

  drive({ text, outputAt, output, spans, valid }: Reading): Drive {
    new Uint8Array(this.memory, this.#places.text).set(text);
    new Int32Array(this.memory, this.#places.outputAt).set(outputAt);
    new Uint8Array(this.memory, this.#places.output).set(output);
    const steps: number[] = [];
    for (const [index, { start, end, group }] of spans.entries()) {
      const taken = start === end ? 0 : this.#stepsOver(start, end, valid[index], group);
      if (taken === WRONG) {
        const string = text.subarray(start, end);
        return {
          failure: this.#isUnpadded ? followedBy(string, text.subarray(end, end + WINDOW_BYTES)) : string,
        };
      }
      steps[group] = (steps[group] ?? 0) + taken;
    }
    return { steps };
  }

  #stepsOver(start: number, end: number, valid: boolean, group: number): number {
    try {
      return this.#run(start, end, Number(valid), group);
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) return WRONG;
      throw error;
    }
  }
}
