import type { ModelTotal } from "./agent.js";
import { isSameModel } from "./model-names.js";
import { addUsage, type Prices, totalTokens, type Usage } from "./usage.js";

/** A call is revised only while it streams, so older ones can be added up and closed. */
const OPEN_CALLS = 64;

/**
 * Adds one turn's tokens and cost to a run's. A CLI tells of the same tokens twice, call by call and as a total,
 * and either may be incomplete: the calls lack side questions, and a crash leaves no total or one of zeros.
 * So the two are kept apart and the larger counts, in whatever order they arrive.
 */
export class UsageMeter {
  readonly #prices: Prices;
  readonly #askedModel?: string;
  readonly #atStart: Usage;
  readonly #open = new Map<string, Usage>();
  readonly #closed = new Set<string>();
  #closedSum: Usage;
  #total: Usage;

  constructor(atStart: Usage, { prices = {}, model }: { prices?: Prices; model?: string }) {
    this.#atStart = atStart;
    this.#closedSum = atStart;
    this.#total = atStart;
    this.#prices = prices;
    this.#askedModel = model;
  }

  get usage(): Usage {
    const calls = [...this.#open.values()].reduce(addUsage, this.#closedSum);
    const total = this.#total;
    if (totalTokens(total.tokens) >= totalTokens(calls.tokens)) return total;
    if ((calls.costUsd ?? 0) >= (total.costUsd ?? 0)) return calls;
    return { tokens: calls.tokens, costUsd: total.costUsd, costSource: "partial" };
  }

  call(id: string, call: ModelTotal): void {
    if (this.#closed.has(id)) return;
    this.#open.set(id, this.#priced(call));
    if (this.#open.size <= OPEN_CALLS) return;
    const [[oldestId, oldest]] = this.#open;
    this.#closedSum = addUsage(this.#closedSum, oldest);
    this.#closed.add(oldestId);
    this.#open.delete(oldestId);
  }

  /** `before` is what the run had used when the CLI's count began. */
  total(models: readonly ModelTotal[], before = this.#atStart): void {
    const total = models.map((model) => this.#priced(model)).reduce(addUsage, before);
    if (totalTokens(total.tokens) >= totalTokens(this.#total.tokens)) this.#total = total;
  }

  /** The user's prices come first, since a CLI knows neither their contract nor another endpoint's prices. */
  #priced({ model = this.#askedModel, tokens, costUsd }: ModelTotal): Usage {
    const price = model === undefined ? undefined : priceOf(this.#prices, model);
    if (price) {
      const perMillion =
        tokens.input * price.input +
        tokens.cacheRead * (price.cacheRead ?? price.input) +
        tokens.cacheWrite * (price.cacheWrite ?? price.input) +
        tokens.output * price.output;
      return { tokens, costUsd: perMillion / 1e6, costSource: "computed" };
    }
    // CLIs report 0 for a model whose price they do not know.
    if (costUsd && costUsd > 0) return { tokens, costUsd, costSource: "reported" };
    return { tokens, costUsd: null, costSource: "unknown" };
  }
}

export function priceOf(prices: Prices, model: string): Prices[string] | undefined {
  if (Object.hasOwn(prices, model)) return prices[model];
  return Object.entries(prices).find(([name]) => isSameModel(name, model))?.[1];
}
