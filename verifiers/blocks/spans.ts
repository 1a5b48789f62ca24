import { MachineError } from "../../base/errors.js";
import { sha256 } from "../../base/hash.js";
import { RecentlyUsed } from "../../base/recently-used.js";
import { throwIfCancelled } from "../../base/thread-pool.js";
import { type PartJob, type Problem, type ProofContext, runParts, withId } from "../parts.js";
import { blockOf } from "./cases.js";
import { BlockDriver, inputAt } from "./driver.js";
import { type BlockProblem, pairingOf } from "./problem.js";

const CALLS_A_PART = 2 ** 18;

/** The 2^n inputs that are `base` with any choice of the n `masks` applied by xor. n is at most 32. */
export interface Span {
  base: Uint8Array;
  masks: Uint8Array[];
}

/** The counts [first, end) of a span, whose blocks are in hex. */
interface Stretch {
  base: string;
  masks: string[];
  first: number;
  end: number;
}

type Part = { stretches: Stretch[] };
type Result = { checked: number } | { failedOn: string };

const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");
const bytesOf = (text: string): Uint8Array => Uint8Array.from(Buffer.from(text, "hex"));
const callsOf = ({ stretches }: Part): number =>
  stretches.reduce((sum, { first, end }) => sum + end - first, 0);

/** Runs the real code on every input of the spans. The failure is the first in their order, for any runner. */
export async function firstFailure(
  problem: BlockProblem,
  spans: readonly Span[],
  context: ProofContext,
): Promise<Uint8Array | undefined> {
  const parts: Part[] = [];
  let room = 0;
  for (const span of spans) {
    const [base, ...masks] = [span.base, ...span.masks].map(hex);
    for (let first = 0; first < 2 ** masks.length; ) {
      if (room === 0) {
        parts.push({ stretches: [] });
        room = CALLS_A_PART;
      }
      const end = Math.min(2 ** masks.length, first + room);
      parts[parts.length - 1].stretches.push({ base, masks, first, end });
      room -= end - first;
      first = end;
    }
  }
  const hasFailed = (result: Result, part: Part): boolean => {
    if ("failedOn" in result) return true;
    if (result.checked === callsOf(part)) return false;
    throw new MachineError("A worker checked only some of its inputs, so there is no verdict.");
  };
  const named = withId({ ...problem, method: "spans", parts: sha256(JSON.stringify(parts)) });
  const last = (await runParts(named, parts, context, hasFailed, callsOf)).at(-1);
  return last && "failedOn" in last ? bytesOf(last.failedOn) : undefined;
}

/** Every input of a task whose input has at most 4 bytes. */
export function sweepBlocks(problem: BlockProblem, context: ProofContext): Promise<Uint8Array | undefined> {
  const { inputBytes } = problem.shape;
  const masks = Array.from({ length: 8 * inputBytes }, (_, bit) => blockOf(inputBytes, [[bit, 1]]));
  return firstFailure(problem, [{ base: blockOf(inputBytes, []), masks }], context);
}

/** Building one again would start it unoptimised. */
const drivers = new RecentlyUsed<BlockDriver>(4);

export default function runStretches(job: PartJob<BlockProblem & Problem, Part>): Result {
  const driver = drivers.get(job.problem.id, () => new BlockDriver(pairingOf(job.problem), "counter"));
  let checked = 0;
  for (const { first, end, ...span } of job.part.stretches) {
    const [base, ...masks] = [span.base, ...span.masks].map(bytesOf);
    const count = driver.firstFailureOf(base, masks, first, end, () => throwIfCancelled(job));
    if (count !== undefined) return { failedOn: hex(inputAt(base, masks, count)) };
    checked += end - first;
  }
  return { checked };
}
