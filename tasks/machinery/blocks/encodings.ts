import type { Encoding } from "../../../verifiers/blocks/variables.js";
import type { BlockDefinition } from "./schema.js";

/** Such a task is first of all one for decision diagrams. */
export const isStream = ({ stateBytes, cases }: BlockDefinition): boolean =>
  stateBytes !== undefined && !cases;

/**
 * With the last byte on top, the diagram of each bit of a stream is built on those of the bits before it. The state
 * that decides how all the text is read goes above that, or the diagrams would follow all its readings at once.
 * With the first byte on top, no bit shares another's diagram, but each grows only with the states that the code goes through.
 */
export function encodingsOf(definition: BlockDefinition): Encoding[] {
  const {
    inputBytes,
    stateBytes = 0,
    steering: { state, delimiters } = { state: [], delimiters: [] },
  } = definition;
  const forwards = Array.from({ length: inputBytes }, (_, byte) => byte);
  const backwards = [...new Set([...state, ...forwards.toReversed()])];
  return [backwards, forwards].map((order) => ({ order, delimiters, textStart: stateBytes }));
}
