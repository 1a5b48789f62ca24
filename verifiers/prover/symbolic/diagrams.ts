import type { Budget } from "../problems.js";

/**
 * A Boolean function of the input's bits, which is also the set of inputs where it holds: twice the index of
 * a node, plus 1 for its complement. Invariant: two functions are equal exactly when their numbers are.
 */
export type Bit = number;
export const FALSE: Bit = 0;
export const TRUE: Bit = 1;
export const not = (f: Bit): Bit => f ^ 1;

/**
 * An integer as a function of the input's bits: a diagram whose paths end in leaves, where a Bit's end in TRUE
 * and FALSE. `ite` chooses between two of them, and `restrict` simplifies one.
 */
export type Numeric = number;

/** A value, 0 or 1, for each variable. */
export type Assignment = Uint8Array;

export class OverBudget extends Error {
  constructor(readonly resource: keyof Budget) {
    super(`The proof ran out of ${resource}.`);
  }
}

// A node is four integers. Its low edge is never complemented, which makes the form canonical.
const LOW = 1;
const HIGH = 2;
const NEXT = 3;
const BELOW_ALL = 2 ** 29;
// A leaf is a variable of its own, below all of the input's.
const LEAF_ZERO = 2 ** 28;
const FIRST_LEAF = 2 ** 27;
const MAX_BUCKETS = 2 ** 26;

// A cache entry is two operands, a third operand or one of these, and the result.
const AND = -1;
const XOR = -2;
const INTERSECTS = -3;
const RESTRICT = -4;
const SHIFT = -5;
const FORGET = -6;
const FORGET_FROM = -7;
const SUM = -8;
const DIFFERENCE = -9;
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
 * Reduced ordered binary decision diagrams (Bryant) with complement edges (Brace, Rudell and Bryant).
 * Variable 0 is tested first. Nothing is ever freed, and all that happens depends on the calls alone.
 */
export class Diagrams {
  steps = 0;
  nodeCount = 1;
  /** Called every few thousand steps. It stops the work by throwing. */
  poll?: () => void;
  private buckets = new Int32Array(2 ** 12);
  private cache = new Int32Array(4 * 2 ** 12);
  private stepLimit: number;
  private nodeLimit: number;
  private nextCheck = 0;
  private freeVariables = 0;
  /** Each call that is given a function caches under a code of its own. */
  private lastCode = DIFFERENCE;

  /** `nodes` may be the storage of diagrams that are no longer used. The system backs it only as it fills. */
  constructor(
    readonly variables: number,
    budget: Budget,
    private readonly nodes = new Int32Array(4 * budget.nodes),
  ) {
    this.stepLimit = budget.steps;
    this.nodeLimit = Math.min(budget.nodes, nodes.length / 4);
    nodes[0] = BELOW_ALL;
  }

  /** Counts work done outside the diagrams, and memory kept there, in nodes' worth. */
  charge(steps: number, nodes = 0): void {
    this.steps += steps;
    this.nodeLimit -= nodes;
    if (this.nodeCount > this.nodeLimit) throw new OverBudget("nodes");
    if (this.steps > this.nextCheck) this.checkSteps();
  }

  /** Replaces what is left of the budget of steps. */
  allowSteps(steps: number): void {
    this.stepLimit = this.steps + steps;
    this.nextCheck = 0;
  }

  variable(index: number): Bit {
    return this.node(index, FALSE, TRUE);
  }

  /** A new variable, which is no part of the input and comes after all that are. `shift` must never meet one. */
  freeVariable(): Bit {
    return this.variable(this.variables + this.freeVariables++);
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

  /** The size of a diagram, and the variables that it tests, ascending. */
  extentOf(f: Bit): { nodes: number; variables: number[] } {
    const seen = new Set([0, this.plain(f) >> 1]);
    const variables = new Set<number>();
    for (const node of seen) {
      if (node === 0) continue;
      this.charge(1);
      variables.add(this.nodes[node << 2]);
      seen.add(this.nodes[(node << 2) + LOW] >> 1).add(this.nodes[(node << 2) + HIGH] >> 1);
    }
    return { nodes: seen.size - 1, variables: [...variables].sort((a, b) => a - b) };
  }

  /** The canonical form of an operand. A subclass may give meaning to numbers that are no node's. */
  plain(f: Bit): Bit {
    return f;
  }

  and(f: Bit, g: Bit): Bit {
    return f === FALSE || g === FALSE ? FALSE : this.#and(this.plain(f), this.plain(g));
  }

  or(f: Bit, g: Bit): Bit {
    return not(this.and(not(f), not(g)));
  }

  xor(f: Bit, g: Bit): Bit {
    return this.#xor(this.plain(f), this.plain(g));
  }

  /** `g` where `f` holds, and `h` elsewhere. */
  ite(f: Bit, g: Bit, h: Bit): Bit {
    if (f <= TRUE) return this.plain(f === TRUE ? g : h);
    return this.#ite(this.plain(f), this.plain(g), this.plain(h));
  }

  /** Whether some input is in both. It makes no nodes. */
  intersects(f: Bit, g: Bit): boolean {
    return this.#intersects(this.plain(f), this.plain(g));
  }

  /** A function that equals `f` on `care` and is usually smaller (Coudert and Madre). Constant if `f` is so there. */
  restrict(f: Bit, care: Bit): Bit {
    return this.#restrict(this.plain(f), this.plain(care));
  }

  /** Renames each variable v to v + `by`. One that leaves the range may take whichever value makes `f` hold. */
  shift(f: Bit, by: number): Bit {
    return this.#shift(this.plain(f), by);
  }

  /** `f` without the variables that come before all of those of `others`. It intersects the same ones of them. */
  projected(f: Bit, others: readonly Bit[]): Bit {
    const first = Math.min(...others.map((other) => this.top(this.plain(other))));
    return first >= FIRST_LEAF ? Math.min(this.plain(f), TRUE) : this.forgetBefore(this.plain(f), first);
  }

  /** Where the variables outside [first, end) can be chosen so that `f` holds. */
  onlyBetween(f: Bit, first: number, end: number): Bit {
    return this.forgetBefore(this.forgetFrom(this.plain(f), end), first);
  }

  private forgetFrom(f: Bit, end: number): Bit {
    const top = this.top(f);
    if (top >= end) return Math.min(f, TRUE);
    const known = this.recall(f, end, FORGET_FROM);
    if (known >= 0) return known;
    const low = this.forgetFrom(this.child(f, top, LOW), end);
    const high = this.forgetFrom(this.child(f, top, HIGH), end);
    return this.remember(f, end, FORGET_FROM, this.node(top, low, high));
  }

  private forgetBefore(f: Bit, first: number): Bit {
    const top = this.top(f);
    if (top >= first) return f;
    const known = this.recall(f, first, FORGET);
    if (known >= 0) return known;
    const low = this.forgetBefore(this.child(f, top, LOW), first);
    const result = low === TRUE ? TRUE : this.#or(low, this.forgetBefore(this.child(f, top, HIGH), first));
    return this.remember(f, first, FORGET, result);
  }

  leaf(value: number): Numeric {
    if (Math.abs(value) >= FIRST_LEAF) throw new RangeError(`No leaf can hold ${value}.`);
    return this.node(LEAF_ZERO + value, FALSE, TRUE);
  }

  /** The value of a leaf, and null for any other diagram. */
  onlyValueOf(f: Numeric): number | null {
    return this.top(f) >= FIRST_LEAF ? this.top(f) - LEAF_ZERO : null;
  }

  /** Replaces each leaf by what `replacement` gives, which must be all leaves, or all TRUE and FALSE. */
  mapLeaves(f: Numeric, replacement: (value: number) => Numeric | Bit): Numeric | Bit {
    return this.combineLeaves(f, this.leaf(0), replacement);
  }

  /** The same for each pair of leaves that some input reaches. `replacement` may see a pair more than once. */
  combineLeaves(f: Numeric, g: Numeric, replacement: (a: number, b: number) => Numeric | Bit): Numeric | Bit {
    if (this.lastCode === -(2 ** 31)) throw new OverBudget("steps");
    return this.combine(f, g, --this.lastCode, replacement);
  }

  sum(f: Numeric, g: Numeric): Numeric {
    return g === this.leaf(0) ? f : this.combine(f, g, SUM, (a, b) => this.leaf(a + b));
  }

  difference(f: Numeric, g: Numeric): Numeric {
    return g === this.leaf(0) ? f : this.combine(f, g, DIFFERENCE, (a, b) => this.leaf(a - b));
  }

  private combine(f: Numeric, g: Numeric, code: number, atLeaves: (a: number, b: number) => number): number {
    const known = this.recall(f, g, code);
    if (known >= 0) return known;
    const top = Math.min(this.top(f), this.top(g));
    if (top >= FIRST_LEAF)
      return this.remember(f, g, code, atLeaves(this.top(f) - LEAF_ZERO, this.top(g) - LEAF_ZERO));
    const low = this.combine(this.child(f, top, LOW), this.child(g, top, LOW), code, atLeaves);
    const high = this.combine(this.child(f, top, HIGH), this.child(g, top, HIGH), code, atLeaves);
    return this.remember(f, g, code, this.node(top, low, high));
  }

  /** The first input that is in both, or null. */
  example(first: Bit, second: Bit = TRUE): Assignment | null {
    if (!this.intersects(first, second)) return null;
    const input = new Uint8Array(this.variables + this.freeVariables);
    for (let f = this.plain(first), g = this.plain(second); f !== TRUE || g !== TRUE; ) {
      const top = Math.min(this.top(f), this.top(g));
      const edge = this.intersects(this.child(f, top, LOW), this.child(g, top, LOW)) ? LOW : HIGH;
      input[top] = edge === HIGH ? 1 : 0;
      f = this.child(f, top, edge);
      g = this.child(g, top, edge);
    }
    this.charge(this.variables >> 3);
    return input;
  }

  /** The inputs that agree with one on these variables, which ascend. */
  alike(input: Assignment, variables: readonly number[]): Bit {
    this.charge(variables.length);
    return variables.reduceRight(
      (rest, variable) =>
        input[variable] ? this.node(variable, FALSE, rest) : this.node(variable, rest, FALSE),
      TRUE,
    );
  }

  holds(f: Bit, input: Assignment): boolean {
    let rest = this.plain(f);
    while (rest > TRUE) rest = this.child(rest, this.top(rest), input[this.top(rest)] ? HIGH : LOW);
    return rest === TRUE;
  }

  #and(a: Bit, b: Bit): Bit {
    const f = a < b ? a : b;
    const g = a < b ? b : a;
    if (f === TRUE || f === g) return g;
    if (f === FALSE || f === not(g)) return FALSE;
    const known = this.recall(f, g, AND);
    if (known >= 0) return known;
    const top = Math.min(this.top(f), this.top(g));
    const low = this.#and(this.child(f, top, LOW), this.child(g, top, LOW));
    const high = this.#and(this.child(f, top, HIGH), this.child(g, top, HIGH));
    return this.remember(f, g, AND, this.node(top, low, high));
  }

  #or(f: Bit, g: Bit): Bit {
    return not(this.#and(not(f), not(g)));
  }

  #xor(f: Bit, g: Bit): Bit {
    if (f <= TRUE || g <= TRUE) return f ^ g;
    if ((f | g) & 1) return this.#xor(f & ~1, g & ~1) ^ ((f ^ g) & 1);
    if (f === g) return FALSE;
    if (f > g) return this.#xor(g, f);
    const known = this.recall(f, g, XOR);
    if (known >= 0) return known;
    const top = Math.min(this.top(f), this.top(g));
    const low = this.#xor(this.child(f, top, LOW), this.child(g, top, LOW));
    const high = this.#xor(this.child(f, top, HIGH), this.child(g, top, HIGH));
    return this.remember(f, g, XOR, this.node(top, low, high));
  }

  #ite(f: Bit, g: Bit, h: Bit): Bit {
    if (f === TRUE || g === h) return g;
    if (f === FALSE) return h;
    if (g === TRUE || g === f) return this.#or(f, h);
    if (g === FALSE || g === not(f)) return this.#and(not(f), h);
    if (h === FALSE || h === f) return this.#and(f, g);
    if (h === TRUE || h === not(f)) return this.#or(not(f), g);
    if (f & 1) return this.#ite(not(f), h, g);
    if (g & 1) return not(this.#ite(f, not(g), not(h)));
    const known = this.recall(f, g, h);
    if (known >= 0) return known;
    const top = Math.min(this.top(f), this.top(g), this.top(h));
    const low = this.#ite(this.child(f, top, LOW), this.child(g, top, LOW), this.child(h, top, LOW));
    const high = this.#ite(this.child(f, top, HIGH), this.child(g, top, HIGH), this.child(h, top, HIGH));
    return this.remember(f, g, h, this.node(top, low, high));
  }

  #intersects(a: Bit, b: Bit): boolean {
    const f = a < b ? a : b;
    const g = a < b ? b : a;
    if (f === FALSE || f === not(g)) return false;
    if (f === TRUE || f === g) return true;
    const known = this.recall(f, g, INTERSECTS);
    if (known >= 0) return known === TRUE;
    const top = Math.min(this.top(f), this.top(g));
    const found =
      this.#intersects(this.child(f, top, LOW), this.child(g, top, LOW)) ||
      this.#intersects(this.child(f, top, HIGH), this.child(g, top, HIGH));
    this.remember(f, g, INTERSECTS, found ? TRUE : FALSE);
    return found;
  }

  #restrict(f: Bit, care: Bit): Bit {
    if (f <= TRUE || care <= TRUE || this.top(f) >= FIRST_LEAF) return f;
    if (f & 1) return not(this.#restrict(not(f), care));
    if (f >> 1 === care >> 1) return f === care ? TRUE : FALSE;
    const known = this.recall(f, care, RESTRICT);
    if (known >= 0) return known;
    const top = Math.min(this.top(f), this.top(care));
    const careLow = this.child(care, top, LOW);
    const careHigh = this.child(care, top, HIGH);
    const low = this.child(f, top, LOW);
    const high = this.child(f, top, HIGH);
    let result: Bit;
    if (low === high) result = this.#restrict(f, this.#or(careLow, careHigh));
    else if (careLow === FALSE) result = this.#restrict(high, careHigh);
    else if (careHigh === FALSE) result = this.#restrict(low, careLow);
    else result = this.node(top, this.#restrict(low, careLow), this.#restrict(high, careHigh));
    return this.remember(f, care, RESTRICT, result);
  }

  #shift(f: Bit, by: number): Bit {
    if (f <= TRUE || by === 0) return f;
    const known = this.recall(f, by, SHIFT);
    if (known >= 0) return known;
    const top = this.top(f);
    const low = this.#shift(this.child(f, top, LOW), by);
    const high = this.#shift(this.child(f, top, HIGH), by);
    const stays = top + by >= 0 && top + by < this.variables;
    return this.remember(f, by, SHIFT, stays ? this.node(top + by, low, high) : this.#or(low, high));
  }

  private top(f: Bit): number {
    return this.nodes[(f >> 1) << 2];
  }

  /** `f` with `variable` set. No variable of `f` comes before it. */
  private child(f: Bit, variable: number, edge: number): Bit {
    const at = (f >> 1) << 2;
    return this.nodes[at] === variable ? this.nodes[at + edge] ^ (f & 1) : f;
  }

  private node(variable: number, low: Bit, high: Bit): Bit {
    if (low === high) return low;
    if (low & 1) return not(this.node(variable, not(low), not(high)));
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

  /** The result of an earlier operation, or -1, which counts as a step. */
  private recall(a: number, b: number, c: number): Bit {
    const { cache } = this;
    const at = (hash(a, b, c) << 2) & (cache.length - 1);
    if (cache[at] === a && cache[at + 1] === b && cache[at + 2] === c) return cache[at + 3];
    if (++this.steps > this.nextCheck) this.checkSteps();
    return -1;
  }

  private remember(a: number, b: number, c: number, result: Bit): Bit {
    const { cache } = this;
    const at = (hash(a, b, c) << 2) & (cache.length - 1);
    cache[at] = a;
    cache[at + 1] = b;
    cache[at + 2] = c;
    cache[at + 3] = result;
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
