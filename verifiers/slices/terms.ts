import { type Bit, FALSE, not, TRUE } from "../prover/symbolic/diagrams.js";
import type { Logic } from "../prover/symbolic/logic.js";
import { type Dependence, Dependences, NO_INPUTS } from "./dependences.js";

/** A bit stays exact while its operands together depend on at most this many inputs. */
const EXACT_INPUTS = 8;

// A node is a kind, three operands, its dependence, and the next node of its bucket.
const KIND = 0;
const FIRST = 1;
const HIGH = 2;
const LOW = 3;
const DEPENDS = 4;
const NEXT = 5;
const FIELDS = 6;
/** A node of a binary decision diagram, whose first operand is an input bit. */
const EXACT = 0;
/** HIGH where the bit FIRST holds, and LOW elsewhere. */
const CHOICE = 1;
/** HIGH xor LOW. */
const PARITY = 2;
/** Some function of its dependence. No two are taken to be equal. */
const OPAQUE = 3;

const BELOW_ALL = 2 ** 20;
const BUCKETS = 2 ** 20;
const CACHE_ENTRIES = 2 ** 18;
const XOR = -1;

/** The analysis gave up. The message says why, in whole sentences. */
export class TooHard extends Error {}

export interface TermBudget {
  steps: number;
  nodes: number;
}

const hash = (a: number, b: number, c: number): number => {
  const mixed = Math.imul(a, 0x9e3779b1) + Math.imul(b, 0x85ebca6b) + Math.imul(c, 0xc2b2ae35);
  return mixed ^ (mixed >>> 15);
};

/**
 * Boolean functions of the input, each with a set of input bits. A Bit is twice a node's number, plus 1 for its
 * complement. Invariant: each operation gives a term for exactly the function asked for, and no term depends on
 * an input outside its set. Equal Bits are equal functions; the converse holds only among exact ones.
 */
export class Terms implements Logic {
  readonly sets = new Dependences((size) => this.charge(16 + 2 * size, 2 + (size >> 3)));
  readonly #nodes: Int32Array;
  readonly #buckets = new Int32Array(BUCKETS);
  readonly #cache = new Int32Array(4 * CACHE_ENTRIES);
  #count = 1;
  #stepsLeft: number;
  #nodesLeft: number;

  constructor(budget: TermBudget) {
    this.#nodes = new Int32Array(FIELDS * (budget.nodes + 1));
    this.#nodes[FIRST] = BELOW_ALL;
    this.#stepsLeft = budget.steps;
    this.#nodesLeft = budget.nodes;
  }

  charge(steps: number, nodes = 0): void {
    this.#stepsLeft -= steps;
    this.#nodesLeft -= nodes;
    if (this.#stepsLeft >= 0 && this.#nodesLeft >= 0) return;
    throw new TooHard(
      "Following the dependences outgrew its budget here. Let fewer input bits decide an address, a branch or the turns of a loop.",
    );
  }

  input(index: number): Bit {
    return this.#node(EXACT, index, TRUE, FALSE);
  }

  opaque(dependence: Dependence): Bit {
    return this.#add(OPAQUE, 0, 0, 0, dependence, 0);
  }

  dependenceOf(bits: readonly Bit[]): Dependence {
    let union = NO_INPUTS;
    for (const bit of bits) union = this.sets.union(union, this.#field(bit, DEPENDS));
    return union;
  }

  /** For a term that is not complemented: `high` where `condition` holds, and `low` elsewhere. Null if opaque. */
  asChoice(f: Bit): [condition: Bit, high: Bit, low: Bit] | null {
    const [kind, first, high, low] = [KIND, FIRST, HIGH, LOW].map((field) => this.#field(f, field));
    if (kind === OPAQUE) return null;
    return kind === PARITY ? [high, not(low), low] : [kind === EXACT ? this.input(first) : first, high, low];
  }

  isExact(f: Bit): boolean {
    return this.#field(f, KIND) === EXACT;
  }

  and(f: Bit, g: Bit): Bit {
    return f < g ? this.ite(f, g, FALSE) : this.ite(g, f, FALSE);
  }

  or(f: Bit, g: Bit): Bit {
    return not(this.and(not(f), not(g)));
  }

  /** False only if no input is in both. */
  intersects(f: Bit, g: Bit): boolean {
    return this.and(f, g) !== FALSE;
  }

  ite(f: Bit, g: Bit, h: Bit): Bit {
    if (f === TRUE || g === h) return g;
    if (f === FALSE) return h;
    if (f & 1) return this.ite(not(f), h, g);
    const high = this.#given(g, f, HIGH);
    const low = this.#given(h, f, LOW);
    if (high === low) return high;
    if (high === not(low)) return this.xor(f, low);
    if (low & 1) return not(this.ite(f, not(high), not(low)));
    const known = this.#recall(f, high, low);
    if (known >= 0) return known;
    const result = this.#staysExact(f, high, low)
      ? this.#exactIte(f, high, low)
      : this.#node(CHOICE, f, high, low);
    return this.#remember(f, high, low, result);
  }

  xor(f: Bit, g: Bit): Bit {
    if (f <= TRUE || g <= TRUE) return f ^ g;
    if ((f | g) & 1) return this.xor(f & ~1, g & ~1) ^ ((f ^ g) & 1);
    if (f === g) return FALSE;
    if (f > g) return this.xor(g, f);
    const known = this.#recall(f, g, XOR);
    if (known >= 0) return known;
    return this.#remember(
      f,
      g,
      XOR,
      this.#staysExact(f, g, g) ? this.#exactIte(f, not(g), g) : this.#inexactXor(f, g),
    );
  }

  /** Lets a shared operand cancel, also from under choices by one condition, as two swizzles by one index make. */
  #inexactXor(f: Bit, g: Bit): Bit {
    for (const [shared, rest] of this.#asSums(f)) {
      const match = this.#asSums(g).find(([summand]) => summand === shared);
      if (match) return this.xor(rest, match[1]);
    }
    const condition = this.#field(f, FIRST);
    const areAlike = [f, g].every(
      (bit) => this.#field(bit, KIND) === CHOICE && this.#field(bit, FIRST) === condition,
    );
    if (!areAlike || this.#field(condition, KIND) !== EXACT) return this.#node(PARITY, 0, f, g);
    const [high, low] = [HIGH, LOW].map((edge) => this.xor(this.#field(f, edge), this.#field(g, edge)));
    return this.ite(condition, high, low);
  }

  /** Pairs whose xor is `f`. */
  #asSums(f: Bit): [Bit, Bit][] {
    if (this.#field(f, KIND) !== PARITY) return [[f, FALSE]];
    const [high, low] = [this.#field(f, HIGH), this.#field(f, LOW)];
    return [
      [f, FALSE],
      [high, low],
      [low, high],
    ];
  }

  /** `f` on the side `edge` of a condition that is not complemented, where that is plain to see. */
  #given(f: Bit, condition: Bit, edge: number): Bit {
    if ((f & ~1) === condition) return (edge === HIGH ? TRUE : FALSE) ^ (f & 1);
    const isChoice = this.#field(f, KIND) === CHOICE && this.#field(f, FIRST) === condition;
    return isChoice ? this.#field(f, edge) ^ (f & 1) : f;
  }

  #staysExact(f: Bit, g: Bit, h: Bit): boolean {
    if ((this.#field(f, KIND) | this.#field(g, KIND) | this.#field(h, KIND)) !== EXACT) return false;
    return this.sets.size(this.#jointly(this.#field(f, DEPENDS), g, h)) <= EXACT_INPUTS;
  }

  #jointly(set: Dependence, g: Bit, h: Bit): Dependence {
    return this.sets.union(set, this.sets.union(this.#field(g, DEPENDS), this.#field(h, DEPENDS)));
  }

  #exactIte(f: Bit, g: Bit, h: Bit): Bit {
    if (f === TRUE || g === h) return g;
    if (f === FALSE) return h;
    if (g <= TRUE && h <= TRUE) return f ^ h;
    const known = this.#recall(f, g, h);
    if (known >= 0) return known;
    const top = Math.min(this.#field(f, FIRST), this.#field(g, FIRST), this.#field(h, FIRST));
    const high = this.#exactIte(
      this.#child(f, top, HIGH),
      this.#child(g, top, HIGH),
      this.#child(h, top, HIGH),
    );
    const low = this.#exactIte(this.#child(f, top, LOW), this.#child(g, top, LOW), this.#child(h, top, LOW));
    // A low edge is never complemented, which makes the form canonical.
    const flip = low & 1;
    return this.#remember(
      f,
      g,
      h,
      high === low ? low : this.#node(EXACT, top, high ^ flip, low ^ flip) ^ flip,
    );
  }

  #child(f: Bit, input: number, edge: number): Bit {
    return this.#field(f, FIRST) === input ? this.#field(f, edge) ^ (f & 1) : f;
  }

  #field(f: Bit, field: number): number {
    return this.#nodes[FIELDS * (f >> 1) + field];
  }

  #node(kind: number, first: number, high: Bit, low: Bit): Bit {
    const bucket = (hash(first, high, low) + kind) & (BUCKETS - 1);
    for (let f = this.#buckets[bucket]; f !== FALSE; f = this.#field(f, NEXT)) {
      const hasEdges = this.#field(f, HIGH) === high && this.#field(f, LOW) === low;
      if (hasEdges && this.#field(f, FIRST) === first && this.#field(f, KIND) === kind) return f;
    }
    const ofFirst = kind === EXACT ? this.sets.of(first) : this.#field(first, DEPENDS);
    this.#buckets[bucket] = this.#add(
      kind,
      first,
      high,
      low,
      this.#jointly(ofFirst, high, low),
      this.#buckets[bucket],
    );
    return this.#buckets[bucket];
  }

  #add(kind: number, first: number, high: Bit, low: Bit, dependence: Dependence, next: Bit): Bit {
    this.charge(1, 1);
    const nodes = this.#nodes;
    const at = FIELDS * this.#count;
    nodes[at + KIND] = kind;
    nodes[at + FIRST] = first;
    nodes[at + HIGH] = high;
    nodes[at + LOW] = low;
    nodes[at + DEPENDS] = dependence;
    nodes[at + NEXT] = next;
    return 2 * this.#count++;
  }

  /** An earlier result, or -1. */
  #recall(a: number, b: number, c: number): Bit {
    const cache = this.#cache;
    const at = 4 * (hash(a, b, c) & (CACHE_ENTRIES - 1));
    if (cache[at] === a && cache[at + 1] === b && cache[at + 2] === c) return cache[at + 3];
    this.charge(1);
    return -1;
  }

  #remember(a: number, b: number, c: number, result: Bit): Bit {
    const cache = this.#cache;
    const at = 4 * (hash(a, b, c) & (CACHE_ENTRIES - 1));
    cache[at] = a;
    cache[at + 1] = b;
    cache[at + 2] = c;
    cache[at + 3] = result;
    return result;
  }
}
