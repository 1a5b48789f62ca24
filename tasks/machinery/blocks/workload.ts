import { UsageError } from "../../../base/errors.js";
import { seededRandom } from "../../../base/random.js";
import { expectedOf } from "../../../verifiers/blocks/one-block.js";
import { admitted } from "../../../wasm/admit.js";
import { GuardedProgram } from "../../../wasm/guarded-program.js";
import { PAGE_BYTES } from "../../../wasm/limits.js";
import type { Materials } from "../task-verifier.js";
import { dealClasses } from "../workload-classes.js";
import { withWorkloadModule } from "../workload-module.js";
import type { BlockDefinition } from "./schema.js";

export const WORKLOAD_BLOCKS = 2 ** 14;
const SEED = 1;

/** A workload's bytes are every block, and then every block's class. */
export function splitWorkload(bytes: Uint8Array): { blocks: Uint8Array; groups: Uint8Array } {
  return { blocks: bytes.subarray(0, -WORKLOAD_BLOCKS), groups: bytes.subarray(-WORKLOAD_BLOCKS) };
}

export function drawWorkload({ definition, abi, modules }: Materials<BlockDefinition>): Uint8Array {
  const { inputBytes, stateBytes = 0 } = definition;
  const bytes = new Uint8Array((inputBytes + 1) * WORKLOAD_BLOCKS);
  const { blocks, groups } = splitWorkload(bytes);
  const random = seededRandom(SEED);
  dealClasses(definition, groups, random);
  const oracle =
    stateBytes > 0 && new GuardedProgram(admitted(modules.oracle, abi, "oracle"), abi, { isOracle: true });
  withWorkloadModule(modules.workload, random, ({ draw, memory }) => {
    if (!(memory instanceof WebAssembly.Memory)) throw new UsageError("workload.ts must export its memory.");
    const at = memory.grow(1) * PAGE_BYTES;
    let state: Uint8Array = new Uint8Array(stateBytes);
    for (const [index, group] of groups.entries()) {
      new Uint8Array(memory.buffer, at, inputBytes).fill(0).set(state);
      (draw as (classIndex: number, at: number) => void)(group, at);
      const block = new Uint8Array(memory.buffer, at, inputBytes);
      block.set(state);
      blocks.set(block, index * inputBytes);
      if (oracle) state = expectedOf(oracle, abi, block).subarray(0, stateBytes);
    }
  });
  return bytes;
}
