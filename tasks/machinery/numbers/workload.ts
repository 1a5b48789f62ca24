import { UsageError } from "../../../base/errors.js";
import { seededRandom } from "../../../base/random.js";
import { dealClasses } from "../workload-classes.js";
import { withWorkloadModule } from "../workload-module.js";
import type { NumberDefinition } from "./schema.js";

export const WORKLOAD_INPUTS = 2 ** 20;
const SEED = 1;

/** A workload's bytes are every input, as 4 bytes, and then every input's class, as 1. */
export function splitWorkload(bytes: Uint8Array): { inputs: Uint32Array; groups: Uint8Array } {
  const { buffer, byteOffset } = bytes.byteOffset % 4 ? new Uint8Array(bytes) : bytes;
  return {
    inputs: new Uint32Array(buffer, byteOffset, WORKLOAD_INPUTS),
    groups: new Uint8Array(buffer, byteOffset + 4 * WORKLOAD_INPUTS, WORKLOAD_INPUTS),
  };
}

export function drawWorkload(definition: NumberDefinition, module: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(5 * WORKLOAD_INPUTS);
  const { inputs, groups } = splitWorkload(bytes);
  const random = seededRandom(SEED);
  dealClasses(definition, groups, random);

  const domainSize = 2 ** definition.domainBits;
  withWorkloadModule(module, random, (exports) => {
    const draw = exports.draw as (classIndex: number) => unknown;
    for (let index = 0; index < WORKLOAD_INPUTS; index++) {
      const bits = draw(groups[index]);
      if (!Number.isInteger(bits) || (bits as number) >>> 0 >= domainSize) {
        throw new UsageError(
          `draw(${groups[index]}) in workload.ts gave ${Number.isInteger(bits) ? (bits as number) >>> 0 : bits}. It must return an input's bits, as a u32 below 2^${definition.domainBits}.`,
        );
      }
      inputs[index] = bits as number;
    }
  });
  return bytes;
}
