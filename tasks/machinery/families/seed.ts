import { createHash } from "node:crypto";
import { type Instance, idOfInstance } from "./names.js";

/**
 * The unsigned 32-bit numbers from which an instance is drawn: SHA-256 of its id and a counter. So two names
 * never share a draw for want of bits. Every instance's digest depends on this, so it can never change.
 */
export function randomOf(instance: Instance): () => number {
  const id = idOfInstance(instance);
  let block = Buffer.alloc(0);
  let [blocks, used] = [0, 0];
  return () => {
    if (used === block.length) [block, used] = [createHash("sha256").update(`${id} ${blocks++}`).digest(), 0];
    used += 4;
    return block.readUInt32BE(used - 4);
  };
}
