const MOST_ATTEMPTS = 10_000;

/** Seeded choices, in whole numbers only, so that every engine draws the same. */
export class Drawing {
  /** `random` gives unsigned 32-bit numbers. */
  constructor(private readonly random: () => number) {}

  /** Both ends included. */
  between(least: number, most: number): number {
    return least + (this.random() % (most - least + 1));
  }

  coin(): boolean {
    return this.between(0, 1) === 1;
  }

  oneOf<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)];
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.map(() => left.splice(this.between(0, left.length - 1), 1)[0]);
  }

  /** Draws again until the result suits. */
  until<T>(draw: () => T, suits: (drawn: T) => boolean): T {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const drawn = draw();
      if (suits(drawn)) return drawn;
    }
    throw new Error(`None of ${MOST_ATTEMPTS} draws suited. The family asks for more than it can draw.`);
  }
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
