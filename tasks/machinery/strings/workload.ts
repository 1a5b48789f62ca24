import { UsageError } from "../../../base/errors.js";
import { seededRandom, shuffle } from "../../../base/random.js";
import { WINDOW_BYTES } from "../../../verifiers/strings/abi.js";
import { type Batch, batchOf } from "../../../verifiers/strings/batch.js";
import { formatBytes } from "../../../verifiers/strings/notation.js";
import { NO_BOUNDARY, type SpecReader } from "../../../verifiers/strings/spec-reader.js";
import { PAGE_BYTES } from "../../../wasm/limits.js";
import { withWorkloadModule } from "../workload-module.js";
import type { StringDefinition } from "./schema.js";

export const WORKLOAD_BYTES = 2 ** 20;
export const SHORTEST = 8;
export const LONGEST = 2000;
const SEED = 1;
/** A workload's bytes are, for each string: its class in one byte, its length in two, and the string. */
const HEADER_BYTES = 3;

/** Log-uniform, by rejection: only whole numbers are the same on every machine. */
function drawLength(random: () => number): number {
  for (;;) {
    const length = SHORTEST + (random() % (LONGEST - SHORTEST + 1));
    if (random() % length < SHORTEST) return length;
  }
}

/**
 * The longest valid string within `length` bytes, or else the shortest that is long enough. Without padding, it may
 * end in a token that is valid only there.
 */
function cutAtToken(drawn: Uint8Array, length: number, reader: SpecReader, group: number): Uint8Array {
  const { outputAt } = reader.readOne(drawn);
  const isBoundary = (offset: number) => outputAt[offset] !== NO_BOUNDARY;
  const reached = outputAt.findLastIndex((_, offset) => isBoundary(offset));
  const canEndAt = reader.padding
    ? isBoundary
    : (end: number) => reader.readOne(drawn.subarray(0, end)).valid[0];
  let end = length;
  while (!canEndAt(end)) end--;
  while (end <= drawn.length && (end < SHORTEST || !canEndAt(end))) end++;
  if (reader.padding ? reached < length : end > drawn.length || end <= length - WINDOW_BYTES) {
    const rest = formatBytes(drawn.subarray(reached, reached + 16));
    throw new UsageError(
      reached < length
        ? `draw(${group}, at, ${length}) in workload.ts wrote no valid token at byte ${reached}, where it has ${rest}. ` +
            "It must write at least `length` bytes of whole, valid tokens."
        : `draw(${group}, at, ${length}) in workload.ts wrote no token that can end a string. Write one that ends at \`length\`, or just before.`,
    );
  }
  return drawn.subarray(0, end);
}

export function drawWorkload(
  { classes }: StringDefinition,
  module: Uint8Array,
  reader: SpecReader,
): Uint8Array {
  const random = seededRandom(SEED);
  const shares = classes.reduce((sum, { share }) => sum + share, 0);
  const records: Uint8Array[] = [];
  withWorkloadModule(module, random, (exports) => {
    const draw = exports.draw as (classIndex: number, at: number, length: number) => void;
    const { memory } = exports;
    if (!(memory instanceof WebAssembly.Memory)) throw new UsageError("workload.ts must export its memory.");
    const at = growByOnePage(memory);
    for (const [group, { share }] of classes.entries()) {
      for (let left = Math.ceil((WORKLOAD_BYTES * share) / shares); left > 0; ) {
        const length = Math.min(drawLength(random), Math.max(left, SHORTEST));
        // Room for the last token to end, in a whole number of any padding.
        const room = Math.ceil(length / 8) * 8 + WINDOW_BYTES;
        new Uint8Array(memory.buffer, at, room).fill(0);
        draw(group, at, length);
        const string = cutAtToken(new Uint8Array(memory.buffer, at, room), length, reader, group);
        records.push(Buffer.concat([Uint8Array.of(group, string.length & 0xff, string.length >> 8), string]));
        left -= string.length;
      }
    }
  });
  shuffle(records, random);
  return Buffer.concat(records);
}

function growByOnePage(memory: WebAssembly.Memory): number {
  return memory.grow(1) * PAGE_BYTES;
}

export function workloadBatch(workload: Uint8Array, padding?: Uint8Array): Batch {
  const strings: Uint8Array[] = [];
  const groups: number[] = [];
  for (let at = 0; at < workload.length; ) {
    const end = at + HEADER_BYTES + workload[at + 1] + (workload[at + 2] << 8);
    groups.push(workload[at]);
    strings.push(workload.subarray(at + HEADER_BYTES, end));
    at = end;
  }
  return batchOf(strings, padding, Uint8Array.from(groups));
}
