/** The input bits of each colour. One bit of a counter drives each colour, so a round has 2^length calls. */
export type Round = number[][];

/**
 * Rounds such that, for each slice, one of them gives its bits all different colours. That round then tries
 * every value of the slice. There is at least one, so even a constant is checked.
 */
export function roundsFor(slices: readonly (readonly number[])[]): Round[] {
  const rounds: { colours: Round; colourOf: Map<number, number> }[] = [];
  for (const slice of slices.toSorted((a, b) => b.length - a.length)) {
    const coloursIn = (colourOf: Map<number, number>) => slice.flatMap((bit) => colourOf.get(bit) ?? []);
    // The widest come first, so any earlier round has colours enough.
    let round = rounds.find(
      ({ colourOf }) => new Set(coloursIn(colourOf)).size === coloursIn(colourOf).length,
    );
    if (!round) {
      round = { colours: slice.map(() => []), colourOf: new Map() };
      rounds.push(round);
    }
    const { colours, colourOf } = round;
    const taken = new Set(coloursIn(colourOf));
    const free = [...colours.keys()].filter((colour) => !taken.has(colour));
    for (const [n, bit] of slice.filter((bit) => !colourOf.has(bit)).entries()) {
      colourOf.set(bit, free[n]);
      colours[free[n]].push(bit);
    }
  }
  return rounds.length > 0 ? rounds.map(({ colours }) => colours) : [[]];
}

export function callsOf(rounds: readonly Round[]): number {
  return rounds.reduce((sum, { length }) => sum + 2 ** length, 0);
}
