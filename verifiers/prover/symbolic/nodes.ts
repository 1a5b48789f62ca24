import type { Budget } from "../problems.js";

/**
 * A Boolean function of the input's bits, which is also the set of inputs where it holds: twice the index of
 * a node, plus 1 for its complement, and its place in the high bits. Invariant: two functions are equal exactly when their numbers are.
 */
export type Bit = number;
export const FALSE: Bit = 0;
export const TRUE: Bit = 1;
export const not = (f: Bit): Bit => f ^ 1;

export class OverBudget extends Error {
  constructor(readonly resource: keyof Budget) {
    super(`The proof ran out of ${resource}.`);
  }
}

// A node is four integers. Its low edge is never complemented, which makes the form canonical.
export const LOW = 1;
export const HIGH = 2;
const NEXT = 3;
const BELOW_ALL = 2 ** 29;
const MAX_BUCKETS = 2 ** 26;

// Diagrams that slide keep a place from 0 to 62 in a Bit's six highest bits, which leaves 24 for the node.
const PLACE_SHIFT = 25;
const MAX_UNITS = 64;
export const SLIDING_NODES = 2 ** (PLACE_SHIFT - 1);
/** Above the Bit of any node, in any place. */
export const PAST_NODES = (MAX_UNITS - 1) << PLACE_SHIFT;

const MAX_CACHE_ENTRIES = 2 ** 21;

const scramble = (a: number, b: number, c: number) =>
  Math.imul(a, 0x9e3779b1) + Math.imul(b, 0x85ebca6b) + Math.imul(c, 0xc2b2ae35);

/**
 * Nodes that were made together are mostly visited together. So the operands' high bits pick a run of 256
 * entries and their low bits one of those, which spares the processor most of its cache misses.
 */
function hash(a: number, b: number, c: number): number {
  const run = scramble(a >> 8, b >> 8, c >> 8) | 0;
  return ((run ^ (run >>> 15)) + (scramble(a, b, c) >>> 24)) | 0;
}

/**
 * Where decision diagrams are kept: their nodes, each stored once, a cache of operations on them, and the budget for both.
 *
 * Where the input is a row of like units, diagrams can slide, as with the variable shifters of Minato, Ishiura and
 * Yajima: what is worked out for one unit then serves all, be it a lane of a vector or a token at a searched offset.
 * A Bit whose first variable is in unit n has the place n, and its node is stored as if it were in unit 1. The first
 * and the last unit, free variables and leaves do not slide, and have the place 0. Sliding two operands alike keeps the
 * order of all their variables, so the result slides with them.
 */
export class Nodes {
  steps = 0;
  nodeCount = 1;
  /** Called every few thousand steps. It stops the work by throwing. */
  poll?: () => void;
  private buckets = new Int32Array(2 ** 12);
  private cache = new Int32Array(4 * 2 ** 12);
  private stepLimit: number;
  private nodeLimit: number;
  private nextCheck = 0;
  /** The bits of a Bit that hold its place. None if nothing slides. */
  private readonly placeMask: number;
  private readonly nodeMask: number;
  /** By variable: what a Bit that starts with it loses when it slides to unit 1. */
  private readonly slides: Int32Array;

  /**
   * `nodes` may be the storage of diagrams that are no longer used. The system backs it only as it fills.
   * With a `stride`, the number of variables in a unit, the diagrams slide.
   */
  constructor(
    readonly variables: number,
    budget: Budget,
    private readonly nodes = new Int32Array(4 * budget.nodes),
    protected readonly stride = 0,
  ) {
    if (stride && variables > MAX_UNITS * stride) throw new RangeError("Too many units to slide.");
    this.stepLimit = budget.steps;
    this.nodeLimit = Math.min(budget.nodes, nodes.length / 4, stride ? SLIDING_NODES : Infinity);
    this.placeMask = stride ? -1 << PLACE_SHIFT : 0;
    this.nodeMask = ~this.placeMask & ~1;
    this.slides = Int32Array.from({ length: stride ? variables - stride : 0 }, (_, variable) =>
      variable < stride ? 0 : (Math.floor(variable / stride) - 1) << PLACE_SHIFT,
    );
    nodes[0] = BELOW_ALL;
  }

  /** Counts work done outside the diagrams, and memory kept there, in nodes' worth. */
  charge(steps: number, nodes = 0): void {
    this.steps += steps;
    this.nodeLimit -= nodes;
    if (this.nodeCount > this.nodeLimit) throw new OverBudget("nodes");
    if (this.steps > this.nextCheck) this.checkSteps();
  }

  get stepsLeft(): number {
    return this.stepLimit - this.steps;
  }

  /** Replaces what is left of the budget of steps. */
  allowSteps(steps: number): void {
    this.stepLimit = this.steps + steps;
    this.nextCheck = 0;
  }

  /** The result of some work, or null if it takes more steps than these. They are spent either way. */
  inAtMost<Result>(steps: number, work: () => Result): Result | null {
    const { stepLimit } = this;
    this.stepLimit = Math.min(stepLimit, this.steps + steps);
    this.nextCheck = Math.min(this.nextCheck, this.stepLimit);
    try {
      return work();
    } catch (error) {
      if (error instanceof OverBudget && error.resource === "steps" && this.steps <= stepLimit) return null;
      throw error;
    } finally {
      this.stepLimit = stepLimit;
    }
  }

  protected top(f: Bit): number {
    return this.nodes[(f & this.nodeMask) << 1] + ((f & this.placeMask) >> PLACE_SHIFT) * this.stride;
  }

  /** `f` with `variable` set. No variable of `f` comes before it. */
  protected child(f: Bit, variable: number, edge: number): Bit {
    if (this.top(f) !== variable) return f;
    const child = this.nodes[((f & this.nodeMask) << 1) + edge] ^ (f & 1);
    const place = f & this.placeMask;
    return place === 0 ? child : this.slid(child, place - (1 << PLACE_SHIFT));
  }

  /** Whether a variable lies before the last unit, in diagrams that slide. */
  protected isInside(variable: number): boolean {
    return variable < this.slides.length;
  }

  /** Whether `f` has a place, and would still have one if it started `by` variables later. */
  protected canSlide(f: Bit, by: number): boolean {
    return (f & this.placeMask) > 0 && by % this.stride === 0 && this.top(f) + by >= this.stride;
  }

  /** `f` with each variable v renamed to v + `by`, if it can slide and all its variables are and stay inside. */
  protected slidBy(f: Bit, by: number): Bit {
    return f + ((by / this.stride) << PLACE_SHIFT);
  }

  /** `by` is a number of places, as they stand in a Bit. */
  private slid(f: Bit, by: number): Bit {
    return (f & this.placeMask) > 0 ? f + by : f;
  }

  private slideOf(variable: number): number {
    return this.isInside(variable) ? this.slides[variable] : 0;
  }

  protected node(variable: number, low: Bit, high: Bit): Bit {
    if (low === high) return low;
    if (low & 1) return not(this.node(variable, not(low), not(high)));
    if (variable < this.stride || !this.isInside(variable)) return this.stored(variable, low, high);
    const by = this.slides[variable];
    const place = by + (1 << PLACE_SHIFT);
    const inUnit = variable - (place >> PLACE_SHIFT) * this.stride;
    return this.stored(inUnit, this.slid(low, -by), this.slid(high, -by)) + place;
  }

  private stored(variable: number, low: Bit, high: Bit): Bit {
    const { nodes, buckets } = this;
    const bucket = hash(variable, low, high) & (buckets.length - 1);
    for (let at = buckets[bucket]; at !== 0; at = nodes[at + NEXT]) {
      if (nodes[at + LOW] === low && nodes[at + HIGH] === high && nodes[at] === variable) return at >> 1;
    }
    if (this.nodeCount >= this.nodeLimit) throw new OverBudget("nodes");
    const at = this.nodeCount++ << 2;
    nodes[at] = variable;
    nodes[at + LOW] = low;
    nodes[at + HIGH] = high;
    nodes[at + NEXT] = buckets[bucket];
    buckets[bucket] = at;
    if (this.nodeCount > buckets.length && buckets.length < MAX_BUCKETS) this.rehash();
    return at >> 1;
  }

  private rehash(): void {
    const { nodes } = this;
    const buckets = new Int32Array(this.buckets.length * 4);
    for (let at = 4; at < this.nodeCount * 4; at += 4) {
      const bucket = hash(nodes[at], nodes[at + LOW], nodes[at + HIGH]) & (buckets.length - 1);
      nodes[at + NEXT] = buckets[bucket];
      buckets[bucket] = at;
    }
    this.buckets = buckets;
  }

  /**
   * The result of an earlier operation, or -1, which counts as a step. `top` is the operands' first variable, by which
   * they and the result slide, or 0 if they do not.
   */
  protected recall(top: number, f: Bit, g: Bit, h: number): Bit {
    const { cache } = this;
    const by = this.slideOf(top);
    const a = this.slid(f, -by);
    const b = this.slid(g, -by);
    const c = this.slid(h, -by);
    const at = (hash(a, b, c) << 2) & (cache.length - 1);
    if (cache[at] === a && cache[at + 1] === b && cache[at + 2] === c) return this.slid(cache[at + 3], by);
    if (++this.steps > this.nextCheck) this.checkSteps();
    return -1;
  }

  protected remember(top: number, f: Bit, g: Bit, h: number, result: Bit): Bit {
    const { cache } = this;
    const by = this.slideOf(top);
    const a = this.slid(f, -by);
    const b = this.slid(g, -by);
    const c = this.slid(h, -by);
    const at = (hash(a, b, c) << 2) & (cache.length - 1);
    cache[at] = a;
    cache[at + 1] = b;
    cache[at + 2] = c;
    cache[at + 3] = this.slid(result, -by);
    return result;
  }

  /** The cache grows with the work, so that a small proof stays within the processor's own caches. */
  private checkSteps(): void {
    if (this.steps > this.stepLimit) throw new OverBudget("steps");
    this.poll?.();
    const entries = this.cache.length / 4;
    if (entries < MAX_CACHE_ENTRIES && this.steps > 4 * entries) this.cache = new Int32Array(8 * entries);
    this.nextCheck = Math.min(this.stepLimit, this.steps + 4096);
  }
}
