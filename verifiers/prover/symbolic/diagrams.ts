import { type Bit, FALSE, HIGH, LOW, Nodes, not, OverBudget, PAST_NODES, TRUE } from "./nodes.js";

export { type Bit, FALSE, not, OverBudget, TRUE };

/**
 * An integer as a function of the input's bits: a diagram whose paths end in leaves, where a Bit's end in TRUE
 * and FALSE. `ite` chooses between two of them, and `restrict` simplifies one.
 */
export type Numeric = number;

/** A value, 0 or 1, for each variable. */
export type Assignment = Uint8Array;

// A leaf is a variable of its own, below all of the input's.
const LEAF_ZERO = 2 ** 28;
const FIRST_LEAF = 2 ** 27;
// In the cache, these stand in place of a third operand.
const AND = -1;
const XOR = -2;
const INTERSECTS = -3;
const RESTRICT = -4;
const SHIFT = -5;
const FORGET = -6;
const FORGET_FROM = -7;
const SUM = -8;
const LAST = -9;
const LEAST = -10;
const MOST = -11;
const BELOW = -12;
const DIFFERENCE = -13;

/**
 * Reduced ordered binary decision diagrams (Bryant) with complement edges (Brace, Rudell and Bryant).
 * Variable 0 is tested first. Nothing is ever freed, and all that happens depends on the calls alone.
 */
export class Diagrams extends Nodes {
  private freeVariables = 0;
  /** Each call that is given a function caches under a code of its own. */
  private lastCode = DIFFERENCE;
  private readonly values = new Map<Numeric, number[]>();

  variable(index: number): Bit {
    return this.node(index, FALSE, TRUE);
  }

  /** A new variable, which is no part of the input and comes after all that are. `shift` must never meet one. */
  freeVariable(): Bit {
    return this.variable(this.variables + this.freeVariables++);
  }

  /** The size of a diagram, and the variables that it tests, ascending. */
  extentOf(f: Bit): { nodes: number; variables: number[] } {
    const seen = new Set([FALSE, this.plain(f) & ~1]);
    const variables = new Set<number>();
    for (const node of seen) {
      if (node === FALSE) continue;
      this.charge(1);
      const top = this.top(node);
      variables.add(top);
      seen.add(this.child(node, top, LOW)).add(this.child(node, top, HIGH) & ~1);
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

  /**
   * The shift back that brings the first variable of these Bits to unit 1. Null if nothing slides, or if they could not
   * be shifted there and back.
   */
  leadOf(bits: readonly Bit[]): number | null {
    const unknown = bits.filter((bit) => bit > TRUE);
    if (!this.stride || unknown.some((bit) => bit >= PAST_NODES)) return null;
    if (unknown.length === 0) return 0;
    const first = Math.min(...unknown.map((bit) => this.top(bit)));
    const last = Math.max(...unknown.map((bit) => this.lastOf(bit)));
    const lead = first - (first % this.stride) - this.stride;
    return Math.max(last, last - lead) < this.variables ? lead : null;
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

  testsBefore(f: Bit | Numeric, first: number): boolean {
    return this.top(this.plain(f)) < first;
  }

  /** Where the variables before `first` can be chosen so that `f` holds. */
  onlyFrom(f: Bit, first: number): Bit {
    return this.forgetBefore(this.plain(f), first);
  }

  /**
   * What some diagrams can become together, once the variables before `first` are set. The settings that make the first
   * of them FALSE are left out.
   */
  cofactorsAt(first: number, diagrams: readonly (Bit | Numeric)[]): (Bit | Numeric)[][] {
    const open = [...diagrams.keys()].filter((i) => i === 0 || this.top(diagrams[i]) < first);
    const found: number[][] = [];
    const seen = new Set<string>();
    const visit = (now: number[]) => {
      const key = now.join();
      this.charge(1 + (now.length >> 1));
      if (now[0] === FALSE || seen.has(key)) return;
      seen.add(key);
      const top = Math.min(...now.map((f) => this.top(f)));
      if (top < first) {
        for (const edge of [LOW, HIGH]) visit(now.map((f) => this.child(f, top, edge)));
        return;
      }
      const whole = [...diagrams];
      for (const [n, i] of open.entries()) whole[i] = now[n];
      found.push(whole);
    };
    visit(open.map((i) => diagrams[i]));
    return found;
  }

  private forgetFrom(f: Bit, end: number): Bit {
    const top = this.top(f);
    if (top >= end) return Math.min(f, TRUE);
    const known = this.recall(0, f, end, FORGET_FROM);
    if (known >= 0) return known;
    const low = this.forgetFrom(this.child(f, top, LOW), end);
    const high = this.forgetFrom(this.child(f, top, HIGH), end);
    return this.remember(0, f, end, FORGET_FROM, this.node(top, low, high));
  }

  private forgetBefore(f: Bit, first: number): Bit {
    const top = this.top(f);
    if (top >= first) return f;
    const known = this.recall(0, f, first, FORGET);
    if (known >= 0) return known;
    const low = this.forgetBefore(this.child(f, top, LOW), first);
    const result = low === TRUE ? TRUE : this.#or(low, this.forgetBefore(this.child(f, top, HIGH), first));
    return this.remember(0, f, first, FORGET, result);
  }

  leaf(value: number): Numeric {
    if (Math.abs(value) >= FIRST_LEAF) throw new RangeError(`No leaf can hold ${value}.`);
    return this.node(LEAF_ZERO + value, FALSE, TRUE);
  }

  /** Every value that `f` takes, ascending. */
  valuesOf(f: Numeric): readonly number[] {
    if (!this.values.has(f)) this.mapLeaves(f, () => FALSE);
    return this.values.get(f) as number[];
  }

  private noteValues(f: Numeric, values: ReadonlySet<number>): void {
    if (this.values.has(f)) return;
    this.charge(values.size >> 2, 4 + (values.size >> 1));
    this.values.set(
      f,
      [...values].sort((a, b) => a - b),
    );
  }

  /** Replaces each leaf by what `replacement` gives, which must be all leaves, or all TRUE and FALSE. */
  mapLeaves(f: Numeric, replacement: (value: number) => Numeric | Bit): Numeric | Bit {
    const values = this.values.get(f);
    if (values) {
      this.charge(values.length >> 2);
      const first = replacement(values[0]);
      if (values.every((value) => replacement(value) === first)) return first;
      if (first > TRUE && values.every((value) => replacement(value) === this.leaf(value))) return f;
    }
    const seen = new Set<number>();
    const result = this.combineLeaves(f, this.leaf(0), (value) => {
      seen.add(value);
      return replacement(value);
    });
    this.noteValues(f, seen);
    return result;
  }

  /** The Bit or Numeric that equals `replacement(v)` wherever `f` is v. */
  substituted(f: Numeric, replacement: (value: number) => Numeric | Bit): Numeric | Bit {
    const replacements = new Map(this.valuesOf(f).map((value) => [value, this.plain(replacement(value))]));
    const replacing = (value: number) => replacements.get(value) as Bit;
    if ([...replacements.values()].every((g) => this.top(g) >= FIRST_LEAF))
      return this.mapLeaves(f, replacing);
    const code = this.newCode();
    const below = (g: Numeric): Bit => {
      const top = this.top(g);
      if (top >= FIRST_LEAF) return replacing(top - LEAF_ZERO);
      const known = this.recall(0, g, 0, code);
      if (known >= 0) return known;
      const low = below(this.child(g, top, LOW));
      const high = below(this.child(g, top, HIGH));
      const isAbove = top < this.top(low) && top < this.top(high);
      const result = isAbove ? this.node(top, low, high) : this.#ite(this.variable(top), high, low);
      return this.remember(0, g, 0, code, result);
    };
    return below(f);
  }

  /** The same for each pair of leaves that some input reaches. `replacement` may see a pair more than once. */
  combineLeaves(f: Numeric, g: Numeric, replacement: (a: number, b: number) => Numeric | Bit): Numeric | Bit {
    const results = new Set<Numeric | Bit>();
    const result = this.combine(f, g, this.newCode(), (a, b) => {
      const each = replacement(a, b);
      results.add(each);
      return each;
    });
    if (!results.has(TRUE) && !results.has(FALSE))
      this.noteValues(result, new Set([...results].map((leaf) => this.top(leaf) - LEAF_ZERO)));
    return result;
  }

  private newCode(): number {
    if (this.lastCode === -(2 ** 31)) throw new OverBudget("steps");
    return --this.lastCode;
  }

  /** The inputs on which `f` is less than a bound. It looks only where `f` can be on either side. */
  below(f: Numeric, bound: number): Bit {
    if (this.leastOf(f) >= bound) return FALSE;
    if (this.mostOf(f) < bound) return TRUE;
    const top = this.top(f);
    const known = this.recall(0, f, bound, BELOW);
    if (known >= 0) return known;
    const low = this.below(this.child(f, top, LOW), bound);
    return this.remember(
      0,
      f,
      bound,
      BELOW,
      this.node(top, low, this.below(this.child(f, top, HIGH), bound)),
    );
  }

  leastOf(f: Numeric): number {
    return this.top(this.outermost(f, LEAST)) - LEAF_ZERO;
  }

  mostOf(f: Numeric): number {
    return this.top(this.outermost(f, MOST)) - LEAF_ZERO;
  }

  private outermost(f: Numeric, code: typeof LEAST | typeof MOST): Numeric {
    const top = this.top(f);
    if (top >= FIRST_LEAF) return f;
    const known = this.recall(top, f, 0, code);
    if (known >= 0) return known;
    const low = this.outermost(this.child(f, top, LOW), code);
    const high = this.outermost(this.child(f, top, HIGH), code);
    return this.remember(top, f, 0, code, this.top(low) < this.top(high) === (code === LEAST) ? low : high);
  }

  sum(f: Numeric, g: Numeric): Numeric {
    return g === this.leaf(0) ? f : this.combine(f, g, SUM, (a, b) => this.leaf(a + b));
  }

  difference(f: Numeric, g: Numeric): Numeric {
    return g === this.leaf(0) ? f : this.combine(f, g, DIFFERENCE, (a, b) => this.leaf(a - b));
  }

  private combine(f: Numeric, g: Numeric, code: number, atLeaves: (a: number, b: number) => number): number {
    const top = Math.min(this.top(f), this.top(g));
    const known = this.recall(top, f, g, code);
    if (known >= 0) return known;
    if (top >= FIRST_LEAF)
      return this.remember(top, f, g, code, atLeaves(this.top(f) - LEAF_ZERO, this.top(g) - LEAF_ZERO));
    const low = this.combine(this.child(f, top, LOW), this.child(g, top, LOW), code, atLeaves);
    const high = this.combine(this.child(f, top, HIGH), this.child(g, top, HIGH), code, atLeaves);
    return this.remember(top, f, g, code, this.node(top, low, high));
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
    const top = Math.min(this.top(f), this.top(g));
    const known = this.recall(top, f, g, AND);
    if (known >= 0) return known;
    const low = this.#and(this.child(f, top, LOW), this.child(g, top, LOW));
    const high = this.#and(this.child(f, top, HIGH), this.child(g, top, HIGH));
    return this.remember(top, f, g, AND, this.node(top, low, high));
  }

  #or(f: Bit, g: Bit): Bit {
    return not(this.#and(not(f), not(g)));
  }

  #xor(f: Bit, g: Bit): Bit {
    if (f <= TRUE || g <= TRUE) return f ^ g;
    if ((f | g) & 1) return this.#xor(f & ~1, g & ~1) ^ ((f ^ g) & 1);
    if (f === g) return FALSE;
    if (f > g) return this.#xor(g, f);
    const top = Math.min(this.top(f), this.top(g));
    const known = this.recall(top, f, g, XOR);
    if (known >= 0) return known;
    const low = this.#xor(this.child(f, top, LOW), this.child(g, top, LOW));
    const high = this.#xor(this.child(f, top, HIGH), this.child(g, top, HIGH));
    return this.remember(top, f, g, XOR, this.node(top, low, high));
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
    const top = Math.min(this.top(f), this.top(g), this.top(h));
    const known = this.recall(top, f, g, h);
    if (known >= 0) return known;
    const low = this.#ite(this.child(f, top, LOW), this.child(g, top, LOW), this.child(h, top, LOW));
    const high = this.#ite(this.child(f, top, HIGH), this.child(g, top, HIGH), this.child(h, top, HIGH));
    return this.remember(top, f, g, h, this.node(top, low, high));
  }

  #intersects(a: Bit, b: Bit): boolean {
    const f = a < b ? a : b;
    const g = a < b ? b : a;
    if (f === FALSE || f === not(g)) return false;
    if (f === TRUE || f === g) return true;
    const top = Math.min(this.top(f), this.top(g));
    const known = this.recall(top, f, g, INTERSECTS);
    if (known >= 0) return known === TRUE;
    const found =
      this.#intersects(this.child(f, top, LOW), this.child(g, top, LOW)) ||
      this.#intersects(this.child(f, top, HIGH), this.child(g, top, HIGH));
    this.remember(top, f, g, INTERSECTS, found ? TRUE : FALSE);
    return found;
  }

  #restrict(f: Bit, care: Bit): Bit {
    if (f <= TRUE || care <= TRUE || this.top(f) >= FIRST_LEAF) return f;
    if (f & 1) return not(this.#restrict(not(f), care));
    if (f >> 1 === care >> 1) return f === care ? TRUE : FALSE;
    const top = Math.min(this.top(f), this.top(care));
    const known = this.recall(top, f, care, RESTRICT);
    if (known >= 0) return known;
    const careLow = this.child(care, top, LOW);
    const careHigh = this.child(care, top, HIGH);
    const low = this.child(f, top, LOW);
    const high = this.child(f, top, HIGH);
    let result: Bit;
    if (low === high) result = this.#restrict(f, this.#or(careLow, careHigh));
    else if (careLow === FALSE) result = this.#restrict(high, careHigh);
    else if (careHigh === FALSE) result = this.#restrict(low, careLow);
    else result = this.node(top, this.#restrict(low, careLow), this.#restrict(high, careHigh));
    return this.remember(top, f, care, RESTRICT, result);
  }

  #shift(f: Bit, by: number): Bit {
    if (f <= TRUE || by === 0) return f;
    const top = this.top(f);
    if (this.canSlide(f, by) && this.isInside(this.lastOf(f) + Math.max(by, 0))) return this.slidBy(f, by);
    const known = this.recall(0, f, by, SHIFT);
    if (known >= 0) return known;
    const low = this.#shift(this.child(f, top, LOW), by);
    const high = this.#shift(this.child(f, top, HIGH), by);
    const stays = top + by >= 0 && top + by < this.variables;
    return this.remember(0, f, by, SHIFT, stays ? this.node(top + by, low, high) : this.#or(low, high));
  }

  /** The last variable that `f` tests, or -1. All that are no part of the input count as the first of those. */
  private lastOf(f: Bit): number {
    if (f <= TRUE) return -1;
    const top = this.top(f);
    // It is cached as a distance from the top if it slides, and else as it is, with the lowest bit set.
    const known = this.recall(top, f & ~1, 0, LAST);
    if (known >= 0) return known & 1 ? known >> 1 : top + (known >> 1);
    const last = Math.max(top, this.lastOf(this.child(f, top, LOW)), this.lastOf(this.child(f, top, HIGH)));
    this.remember(
      top,
      f & ~1,
      0,
      LAST,
      this.isInside(last) ? 2 * (last - top) : 2 * Math.min(last, this.variables) + 1,
    );
    return Math.min(last, this.variables);
  }
}
