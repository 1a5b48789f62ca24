import { type Assignment, type Bit, type Diagrams, not, TRUE } from "./diagrams.js";
import { all, any } from "./words.js";

/** Whether any of some bits is set. With `within`, the answer may be wrong on all other inputs. */
export type AnyOf = (bits: readonly Bit[], within?: Bit) => Bit;

/** Variables with a longer gap than this between them, about four bytes' worth, are not neighbours. */
const GAP = 32;
const STEPS_A_NODE = 16;
const STEPS_FOR_REAL_INPUT = 2 ** 22;

/**
 * Stands in for `any` where its diagram would be too large. That happens when each bit relates distant bytes, as the
 * lanes of joined vectors do: the diagram must remember every lane at once, and their states multiply.
 *
 * Such a test becomes `surely or x`, with a new free variable x. `surely` implies the test, and asks only about
 * neighbouring bytes. With x set to the test's real value, the two are equal. So every real execution is among
 * the loosened ones, and what holds of them all is proven. A failure may be one that no real execution has.
 */
export class Loosening {
  private readonly loosened = new Map<string, { terms: Bit[]; loose: Bit }>();

  constructor(
    private readonly d: Diagrams,
    /** A test of at most this many nodes stays exact. */
    private readonly maxNodes: number,
  ) {}

  get isExact(): boolean {
    return this.loosened.size === 0;
  }

  readonly anyOf: AnyOf = (bits, within = TRUE) => {
    const { d, maxNodes, loosened } = this;
    const terms = bits.map((bit) => d.plain(bit));
    const known = this.isExact ? undefined : loosened.get(terms.join());
    if (known) return known.loose;

    const before = d.steps;
    const exact = d.inAtMost(STEPS_A_NODE * maxNodes, () => any(d, terms));
    if (exact !== null && (d.steps - before <= maxNodes || d.extentOf(exact).nodes <= maxNodes)) return exact;
    // What earlier branches have ruled out may be all that makes the lanes meet.
    const narrowed = within === TRUE ? terms : terms.map((term) => d.restrict(term, within));
    if (narrowed.some((term, i) => term !== terms[i])) return this.anyOf(narrowed);
    const local = terms.map((term) => not(this.byNeighbourhood(not(term))));
    if (local.every((term, i) => term === terms[i])) return exact ?? any(d, terms);
    const loose = d.or(any(d, local), d.freeVariable());
    loosened.set(terms.join(), { terms, loose });
    return loose;
  };

  /**
   * One of the inputs on which every loosened test has its real value, or null if a short search finds none.
   * It mends one term at a time by fixing its variables, so the terms never meet in a diagram.
   */
  realAmong(inputs: Bit): Assignment | null {
    const { d } = this;
    const tests = [...this.loosened.values()];
    return d.inAtMost(STEPS_FOR_REAL_INPUT, () => {
      for (let left = inputs; ; ) {
        const input = d.example(left);
        if (!input) return null;
        const holds = (f: Bit) => d.holds(f, input);
        const untrue = tests.find(({ terms, loose }) => terms.some(holds) !== holds(loose));
        if (!untrue) return input;
        const { terms, loose } = untrue;
        const culprit = terms.find(holds);
        const remedies = culprit === undefined ? [not(loose), ...terms] : [loose, not(culprit)];
        const remedy = remedies.find((f) => d.intersects(left, f));
        if (remedy === undefined) return null;
        if (remedy === loose || remedy === not(loose)) left = d.and(left, remedy);
        else left = d.and(left, d.alike(d.example(left, remedy) as Assignment, d.extentOf(remedy).variables));
      }
    });
  }

  /** What `f` says of each run of neighbouring variables by itself. It holds wherever `f` does. */
  private byNeighbourhood(f: Bit): Bit {
    const { d } = this;
    const { variables } = d.extentOf(f);
    const firsts = variables.filter((variable, i) => i === 0 || variable - variables[i - 1] > GAP);
    if (firsts.length < 2) return f;
    return all(
      d,
      firsts.map((first, i) => d.onlyBetween(f, first, firsts[i + 1] ?? variables[variables.length - 1] + 1)),
    );
  }
}
