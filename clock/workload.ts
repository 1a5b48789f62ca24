import { seededRandom, shuffle } from "../base/random.js";
import { splitWorkload as splitBlocks } from "../tasks/machinery/blocks/workload.js";
import type { KindName } from "../tasks/machinery/kinds.js";
import { splitWorkload as splitNumbers } from "../tasks/machinery/numbers/workload.js";
import { paddingOf } from "../tasks/machinery/strings/definition.js";
import { workloadBatch } from "../tasks/machinery/strings/workload.js";
import type { Task } from "../tasks/machinery/task.js";
import { workloadOf } from "../tasks/machinery/verifier-for.js";
import { WINDOW_BYTES } from "../verifiers/strings/abi.js";
import type { Abi } from "../wasm/abi.js";
import { VECTOR_BYTES } from "../wasm/written-granules.js";

/**
 * A piece of a workload, short enough that some of its rounds run undisturbed. Numbers take 4 bytes each, and blocks
 * `blockStride`. A string is its length in 4 bytes, its bytes, and a window of what follows it.
 */
export interface Slice {
  bytes: Uint8Array;
  /** Calls, or bytes of input. */
  units: number;
}

export interface Workload {
  kind: KindName;
  abi: Abi;
  slices: Slice[];
}

const SLICE_BYTES = 2 ** 18;
const SLICE_BLOCKS = 2 ** 12;
/** A predictor could learn the branches of one order of a task's blocks, which are few. */
const BLOCK_ORDERS = 4;

export const inputBytesOf = ({ memory: { input } }: Abi): number => input.end - input.start;
export const outputBytesOf = ({ memory: { output } }: Abi): number => output.end - output.start;
export const blockStride = (abi: Abi): number => Math.ceil(inputBytesOf(abi) / VECTOR_BYTES) * VECTOR_BYTES;

function chunks(bytes: Uint8Array, size: number): Uint8Array[] {
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
    bytes.subarray(n * size, (n + 1) * size),
  );
}

export function numberWorkload(abi: Abi, inputs: Uint32Array): Workload {
  const all = new Uint8Array(inputs.buffer, inputs.byteOffset, inputs.byteLength);
  const slices = chunks(all, SLICE_BYTES).map((bytes) => ({ bytes, units: bytes.length / 4 }));
  return { kind: "number", abi, slices };
}

export function blockWorkload(abi: Abi, blocks: readonly Uint8Array[]): Workload {
  const [order, stride, random] = [[...blocks], blockStride(abi), seededRandom(1)];
  const all = new Uint8Array(BLOCK_ORDERS * order.length * stride);
  for (let at = 0; at < all.length; shuffle(order, random)) {
    for (const block of order) {
      all.set(block, at);
      at += stride;
    }
  }
  const slices = chunks(all, SLICE_BLOCKS * stride).map((bytes) => ({ bytes, units: bytes.length / stride }));
  return { kind: "block", abi, slices };
}

function stringWorkload(abi: Abi, { text, spans }: ReturnType<typeof workloadBatch>): Workload {
  const sliceOf = ({ start }: { start: number }) =>
    Math.floor((start / text.length) * Math.ceil(text.length / SLICE_BYTES));
  const slices = [...new Set(spans.map(sliceOf))].map((slice) => {
    const own = spans.filter((span) => sliceOf(span) === slice);
    const records = own.flatMap(({ start, end }) => [
      new Uint8Array(Uint32Array.of(end - start).buffer),
      text.subarray(start, end + WINDOW_BYTES),
    ]);
    return {
      bytes: Buffer.concat(records),
      units: own.reduce((sum, { start, end }) => sum + end - start, 0),
    };
  });
  return { kind: "string", abi, slices };
}

/** Each input of a task's workload, as bytes. */
export async function workloadInputs(task: Task, cache: string | null): Promise<Uint8Array[]> {
  const bytes = await workloadOf(task, cache);
  if (task.definition.kind === "block") return chunks(splitBlocks(bytes).blocks, inputBytesOf(task.abi));
  if (task.definition.kind === "number")
    return chunks(bytes.subarray(0, splitNumbers(bytes).inputs.byteLength), 4);
  const { text, spans } = workloadBatch(bytes);
  return spans.map(({ start, end }) => text.subarray(start, end));
}

export async function slicedWorkload(task: Task, cache: string | null): Promise<Workload> {
  const { definition, abi } = task;
  if (definition.kind === "block") return blockWorkload(abi, await workloadInputs(task, cache));
  const bytes = await workloadOf(task, cache);
  return definition.kind === "number"
    ? numberWorkload(abi, splitNumbers(bytes).inputs)
    : stringWorkload(abi, workloadBatch(bytes, paddingOf(definition)));
}
