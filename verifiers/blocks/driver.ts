import { asm, type Code } from "../../wasm/assembler.js";
import { embed } from "../../wasm/embed.js";
import { ModuleBuilder, Scope } from "../../wasm/module-builder.js";
import { copyCode, innerPage, lastPage, type Page } from "../../wasm/page.js";
import type { AttachProbe } from "../../wasm/probe.js";
import { VECTOR_BYTES } from "../../wasm/written-granules.js";
import type { BlockPairing } from "./problem.js";

/** The engine swaps in optimised code only between calls, so work is done in chunks of this many inputs. */
export const CHUNK_BLOCKS = 2 ** 11;
const MOST_MASKS = 33;

/** The input of count n: `base`, with each mask applied whose bit is set in the Gray code of n. */
export function inputAt(base: Uint8Array, masks: readonly Uint8Array[], count: number): Uint8Array {
  const gray = count ^ (count >>> 1);
  return masks.reduce(
    (block, mask, bit) => ((gray >>> bit) & 1 ? block.map((byte, i) => byte ^ mask[i]) : block),
    base,
  );
}

/**
 * One module that runs a subject and a reference side by side over blocks, which it takes from a list or from a
 * counter. It says only where they first differ or fault. one-block.ts runs that block plainly, and says why.
 */
export class BlockDriver {
  readonly memory: ArrayBuffer;
  readonly #inputBytes: number;
  readonly #stride: number;
  /** The list, or else the present input and then the masks. */
  readonly #blocks: Uint8Array;
  readonly #groups: Uint8Array;
  readonly #cursor: Uint32Array;
  readonly #run: (first: number, end: number) => number;

  constructor(
    { abi, subject, reference, referenceIsOracle }: BlockPairing,
    feed: "list" | "counter",
    attach?: AttachProbe,
  ) {
    const { input, output } = abi.memory;
    this.#inputBytes = input.end - input.start;
    const stride = Math.ceil(this.#inputBytes / VECTOR_BYTES) * VECTOR_BYTES;
    this.#stride = stride;
    const builder = new ModuleBuilder();
    const capacity = stride * (feed === "list" ? CHUNK_BLOCKS : 1 + MOST_MASKS);
    const [cursorAt, blocksAt, groupsAt] = [4, capacity, CHUNK_BLOCKS].map((bytes) => builder.reserve(bytes));
    const referencePage = innerPage(builder, { forOracle: referenceIsOracle });
    const probe = attach?.(builder);
    const subjectPage = lastPage(builder);

    const scope = new Scope({ params: ["i32", "i32"], results: ["i32"] });
    const [cursor, end] = scope.params;
    const at = scope.local("i32");
    const zero = asm`i32.const 0`;
    const options = (page: Page) => {
      const placeInput = copyCode(
        stride,
        [feed === "list" ? at.get : zero, blocksAt],
        [zero, page.base + input.start],
      );
      return { abi, mode: "fast", page, placeInput } as const;
    };
    const address = asm`i32.const ${input.start}`;
    const expected = embed(builder, scope, reference, address, options(referencePage));
    const actual = embed(builder, scope, subject, address, { ...options(subjectPage), probe });
    // Consecutive Gray codes differ in the bit that is the lowest set in the later count.
    const applyMask = [
      asm`${cursor.get} i32.ctz i32.const ${stride} i32.mul ${at.set}`,
      vectorsOf(
        stride,
        (
          from,
        ) => asm`${zero} ${zero} v128.load ${blocksAt + from} ${at.get} v128.load ${blocksAt + stride + from}
        v128.xor v128.store ${blocksAt + from}`,
      ),
    ];
    const body = asm`
      ${expected.setUp} ${actual.setUp}
      loop
        ${zero} ${cursor.get} i32.store ${cursorAt}
        ${feed === "list" ? asm`${cursor.get} i32.const ${stride} i32.mul ${at.set}` : []}
        ${probe?.beforeCall(asm`${cursor.get} i32.load8_u ${groupsAt}`) ?? []}
        ${expected.call} drop ${actual.call} drop
        ${differ(referencePage.base + output.start, subjectPage.base + output.start, output.end - output.start)}
        if ${zero} return end
        ${cursor.get} i32.const 1 i32.add ${cursor.set}
        ${feed === "counter" ? applyMask : []}
        ${cursor.get} ${end.get} i32.ne br_if 0
      end
      i32.const 1`;
    builder.addFunction(scope, body, "run");

    const { memory, run } = builder.instantiate<{ run(first: number, end: number): number }>();
    this.memory = memory.buffer;
    this.#blocks = new Uint8Array(this.memory, blocksAt, capacity);
    this.#groups = new Uint8Array(this.memory, groupsAt, CHUNK_BLOCKS);
    this.#cursor = new Uint32Array(this.memory, cursorAt, 1);
    this.#run = run;
  }

  /** For a list: the index of each failing one of `blocks`, which lie side by side. `groups` is for the probe. */
  *failuresIn(blocks: Uint8Array, groups?: Uint8Array): Generator<number> {
    const size = this.#inputBytes;
    for (let done = 0; done < blocks.length / size; done += CHUNK_BLOCKS) {
      const count = Math.min(CHUNK_BLOCKS, blocks.length / size - done);
      for (let n = 0; n < count; n++)
        this.#blocks.set(blocks.subarray((done + n) * size, (done + n + 1) * size), n * this.#stride);
      if (groups) this.#groups.set(groups.subarray(done, done + count));
      for (let next = 0; next < count; next++) {
        next = this.#firstFailure(next, count) ?? count;
        if (next < count) yield done + next;
      }
    }
  }

  /** For a counter: the first failing one of the counts [first, end). `onChunk` may throw to stop it. */
  firstFailureOf(
    base: Uint8Array,
    masks: readonly Uint8Array[],
    first: number,
    end: number,
    onChunk: () => void,
  ): number | undefined {
    for (const [n, block] of [inputAt(base, masks, first), ...masks].entries())
      this.#blocks.set(block, n * this.#stride);
    for (let next = first; next < end; next += CHUNK_BLOCKS) {
      onChunk();
      const failure = this.#firstFailure(next, Math.min(end, next + CHUNK_BLOCKS));
      if (failure !== undefined) return failure;
    }
    return undefined;
  }

  #firstFailure(first: number, end: number): number | undefined {
    try {
      if (this.#run(first, end)) return undefined;
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    }
    return this.#cursor[0];
  }
}

function vectorsOf(bytes: number, code: (from: number) => Code): Code {
  return Array.from({ length: Math.ceil(bytes / VECTOR_BYTES) }, (_, n) => code(n * VECTOR_BYTES));
}

/** Leaves whether any of the `bytes` at two addresses differ. */
function differ(a: number, b: number, bytes: number): Code {
  const difference = (from: number) => {
    const counted = (1n << BigInt(8 * Math.min(VECTOR_BYTES, bytes - from))) - 1n;
    return asm`i32.const 0 v128.load ${a + from} i32.const 0 v128.load ${b + from} v128.xor
      ${bytes - from < VECTOR_BYTES ? asm`v128.const ${counted} v128.and` : []} v128.or`;
  };
  return asm`v128.const 0 ${vectorsOf(bytes, difference)} v128.any_true`;
}
