import type { LazyDiagrams } from "./lazy-diagrams.js";
import { isMovedScalar } from "./options.js";
import { isConstant, type Word } from "./words.js";

/**
 * The result of an operation that makes a union, or that needs only its members. Null for any other. Steps gather the
 * errors of distant bytes with `or`, and test the lot once.
 */
export function onUnions(
  d: LazyDiagrams,
  name: string,
  operands: readonly Word[],
  operation: (...operands: Word[]) => Word,
): Word | null {
  const [a, b] = operands;
  if (name === "v128.or") return operands.some(isConstant) ? null : d.union(a, b, operation);
  if (/^i(32|64)\.or$/.test(name)) {
    const gathers =
      operands.some((word) => d.isGathered(word)) || operands.every((word) => isMovedScalar(d, word));
    return gathers ? d.union(a, b, operation) : null;
  }
  const needsFewBits = /\.(any_true|eqz)$/.test(name) || (/^i(32|64)\.and$/.test(name) && isConstant(b));
  return needsFewBits && d.unionOf(a) ? operation(...operands) : null;
}
