import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { MachineError, UsageError } from "../../../base/errors.js";
import { packageFile } from "../../../base/package.js";
import { seededRandom } from "../../../base/random.js";
import { casesOfPatterns, fillFreeBits } from "../../../verifiers/blocks/cases.js";
import { expectedOf } from "../../../verifiers/blocks/one-block.js";
import { formatBytes } from "../../../verifiers/strings/notation.js";
import { admitted } from "../../../wasm/admit.js";
import { GuardedProgram } from "../../../wasm/guarded-program.js";
import type { Task } from "../task.js";
import type { Outcome } from "./program.js";

const SEED = 1;

export type Decoder = (blocks: Buffer) => { software: string; outputs: Buffer };

/** tasks/NAME/outside.py reads blocks, and writes a line that names its software, and then their outputs. */
export function pythonDecoder(name: string): Decoder {
  const script = packageFile("tasks", name, "outside.py");
  return (input) => {
    const run = spawnSync("python3", [script], { input, maxBuffer: Infinity });
    if (run.status !== 0) {
      const cause = run.stderr?.toString().trim().split("\n").at(-1) ?? run.error?.message;
      throw new MachineError(
        `Could not run ${script}. Install python3 and what the script imports.\n${cause}`,
      );
    }
    const end = run.stdout.indexOf("\n");
    return { software: run.stdout.toString("utf8", 0, end), outputs: run.stdout.subarray(end + 1) };
  };
}

/** Compares the oracle with `decode` on random blocks, spread evenly over each pattern that is named after a class. */
export function compareBlocks(
  { definition, abi, modules, id }: Task,
  decode: Decoder,
  blocksPerClass: number,
): Outcome | { difference: string } {
  if (definition.kind !== "block") throw new UsageError(`${id} is no block task.`);
  const { inputBytes, outputBytes, classes, cases: patterns = [] } = definition;
  const oracle = new GuardedProgram(admitted(modules.oracle, abi, "oracle"), abi, { isOracle: true });
  const [random, hash] = [seededRandom(SEED), createHash("sha256")];
  let software = "";
  for (const { name } of classes) {
    const cases = casesOfPatterns(patterns.filter((pattern) => pattern.name === name));
    if (cases.length === 0)
      throw new UsageError(`${id} has no case that is named "${name}", like its class.`);
    const blocks = Buffer.alloc(blocksPerClass * inputBytes);
    for (let n = 0; n < blocksPerClass; n++)
      blocks.set(fillFreeBits(inputBytes, cases[n % cases.length].fixed, random), n * inputBytes);
    const decoded = decode(blocks);
    for (let n = 0; n < blocksPerClass; n++) {
      const block = blocks.subarray(n * inputBytes, (n + 1) * inputBytes);
      const ours = expectedOf(oracle, abi, block);
      const theirs = decoded.outputs.subarray(n * outputBytes, (n + 1) * outputBytes);
      if (theirs.equals(ours)) continue;
      return {
        difference: `On ${formatBytes(block)}, of ${name}, the oracle gives ${formatBytes(ours)}, and ${decoded.software} gives ${formatBytes(theirs)}.`,
      };
    }
    hash.update(decoded.outputs);
    software = decoded.software;
  }
  return { schema: 1, software, inputs: classes.length * blocksPerClass, sha256: hash.digest("hex") };
}
