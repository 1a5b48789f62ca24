import type { Limits, Rules } from "../rules/rules.js";

export const PAGE_BYTES = 2 ** 16;

/** An oracle is not scored, so it may be large and slow. */
export function oracleLimits({ limits }: Rules): Limits {
  return { ...limits, sizeBytes: limits.fileBytes, fuel: 2 ** 28, globals: 1024 };
}

/**
 * These hold under all rules. They bound what an engine spends on structure that uses no fuel, and lie under
 * each engine's own limits. No compiler's output comes near them, so they move no score.
 */
export const SHAPE_LIMITS = {
  parameters: 256,
  /** The results of a function or block, and the parameters of a block. */
  values: 32,
  loopNesting: 16,
  /** In the whole module, of those that some branch names. */
  loops: 1024,
  /** Those that `run` can reach, itself included. */
  functions: 256,
  /** In the whole module: the values that blocks, branches and calls hand on, wherever that is several at once. */
  handedValues: 2 ** 14,
  sectionEntries: 2 ** 16,
};
