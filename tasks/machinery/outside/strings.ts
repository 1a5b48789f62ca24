import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { UsageError } from "../../../base/errors.js";
import { packageFile } from "../../../base/package.js";
import { seededRandom } from "../../../base/random.js";
import { batchOf } from "../../../verifiers/strings/batch.js";
import { formatBytes } from "../../../verifiers/strings/notation.js";
import { SpecReader } from "../../../verifiers/strings/spec-reader.js";
import { tokenSpecOf } from "../strings/definition.js";
import { drawWorkload, workloadBatch } from "../strings/workload.js";
import type { Task } from "../task.js";
import type { Outcome } from "./program.js";

const SEED = 1;
const LONGEST_PIECE = 12;

export interface Converter {
  software: string;
  /** Undefined for an invalid string. */
  convert(input: Buffer): Uint8Array | undefined;
}

/** What tasks/NAME/outside.ts exports as `converter`. Software in another process is given all the inputs first. */
type Outside = Converter | ((inputs: readonly Buffer[]) => Converter);

export async function converterOf(name: string): Promise<Outside> {
  const script = packageFile("dist", "tasks", name, "outside.js");
  if (!existsSync(script))
    throw new UsageError(`There is no outside check for "${name}": tasks/${name}/outside.ts does not exist.`);
  return (await import(pathToFileURL(script).href)).converter;
}

/** Cut with no regard to tokens, and every other one with a random byte in it. */
function piecesOf(strings: Buffer[], count: number): Buffer[] {
  const random = seededRandom(SEED);
  return Array.from({ length: count }, (_, n) => {
    const string = strings[random() % strings.length];
    const start = random() % string.length;
    const piece = Buffer.from(string.subarray(start, start + 1 + (random() % LONGEST_PIECE)));
    if (n % 2 === 1) piece[random() % piece.length] = random() & 0xff;
    return piece;
  });
}

/** Compares the oracle of a task under rules 2 with a converter, on the workload and on damaged pieces of it. */
export function compareStrings(
  task: Task,
  outside: Outside,
  pieces: number,
): Outcome | { difference: string } {
  const { definition, modules, id } = task;
  if (definition.kind !== "string" || definition.padding)
    throw new UsageError(`${id} is no string task under rules 2.`);
  const reader = new SpecReader(tokenSpecOf({ ...task, definition }));
  const workload = workloadBatch(drawWorkload(definition, modules.workload, reader));
  const whole = workload.spans.map(({ start, end }) => Buffer.from(workload.text.subarray(start, end)));
  const inputs = [...whole, ...piecesOf(whole, pieces)];
  const { spans, valid, output, outputAt } = reader.read(batchOf(inputs));
  const { software, convert } = typeof outside === "function" ? outside(inputs) : outside;
  const hash = createHash("sha256");
  const shown = (bytes?: Uint8Array) => (bytes ? formatBytes(bytes) : "invalid");
  for (const [n, { start, end }] of spans.entries()) {
    const ours = shown(valid[n] ? output.subarray(outputAt[start], outputAt[end]) : undefined);
    const theirs = shown(convert(inputs[n]));
    if (ours !== theirs)
      return {
        difference: `On ${shown(inputs[n])}, the oracle gives ${ours}, and ${software} gives ${theirs}.`,
      };
    hash.update(`${theirs}\n`);
  }
  return { schema: 1, software, inputs: inputs.length, sha256: hash.digest("hex") };
}
