/**
 * Unsigned 32-bit numbers from a seed, the same on every machine: Chris Doty-Humphrey's sfc32 generator.
 * Every task's workload is drawn from it, so its output can never change.
 */
export function seededRandom(seed: number): () => number {
  const state = Int32Array.of(0, seed, 0, 1);
  const next = (): number => {
    const result = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + result;
    return result >>> 0;
  };
  // The first outputs still show the seed.
  for (let round = 0; round < 16; round++) next();
  return next;
}

/** Shuffles in place (Fisher and Yates). */
export function shuffle<T>(items: { length: number; [index: number]: T }, random: () => number): void {
  for (let last = items.length - 1; last > 0; last--) {
    const other = Math.floor((random() / 2 ** 32) * (last + 1));
    const item = items[last];
    items[last] = items[other];
    items[other] = item;
  }
}
