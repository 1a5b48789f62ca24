/** Four counts that do not overlap. */
export interface Tokens {
  /** Neither read from a cache nor written to one. */
  input: number;
  cacheRead: number;
  cacheWrite: number;
  /** Reasoning included. */
  output: number;
}

/** US dollars for a million tokens, by model. Cached tokens cost as much as input unless they have a price. */
export type Prices = Record<
  string,
  { input: number; output: number; cacheRead?: number; cacheWrite?: number }
>;

export interface Usage {
  tokens: Tokens;
  /** Null when unknown, never 0. */
  costUsd: number | null;
  /** "partial" is a lower bound: some of the tokens have no known cost. */
  costSource: "reported" | "computed" | "partial" | "unknown";
}

export const NO_USAGE: Usage = {
  tokens: { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 },
  costUsd: null,
  costSource: "unknown",
};

export function totalTokens({ input, cacheRead, cacheWrite, output }: Tokens): number {
  return input + cacheRead + cacheWrite + output;
}

export function addUsage(a: Usage, b: Usage): Usage {
  if (totalTokens(b.tokens) === 0 && !b.costUsd) return a;
  if (totalTokens(a.tokens) === 0 && !a.costUsd) return b;
  const tokens = {
    input: a.tokens.input + b.tokens.input,
    cacheRead: a.tokens.cacheRead + b.tokens.cacheRead,
    cacheWrite: a.tokens.cacheWrite + b.tokens.cacheWrite,
    output: a.tokens.output + b.tokens.output,
  };
  if (a.costUsd === null && b.costUsd === null) return { ...NO_USAGE, tokens };
  const costUsd = (a.costUsd ?? 0) + (b.costUsd ?? 0);
  const sources = [a.costSource, b.costSource];
  if (sources.includes("unknown") || sources.includes("partial")) {
    return { tokens, costUsd, costSource: "partial" };
  }
  return { tokens, costUsd, costSource: sources.includes("computed") ? "computed" : "reported" };
}
