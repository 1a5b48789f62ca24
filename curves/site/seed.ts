import { UsageError } from "../../base/errors.js";
import type { NamedRun } from "../curve-of-run.js";
import { compareText } from "../group.js";
import { drawOfRun } from "../headline.js";
import { oneLine } from "../labels.js";

function seedsOf(runs: readonly NamedRun[]): string[] {
  return [...new Set(runs.flatMap((run) => drawOfRun(run.config)?.seed ?? []))].sort(compareText);
}

/** Anyone can try seeds until one suits, so a site ranks one, and no submitter chooses it. */
export function rankedSeed(runs: readonly NamedRun[], asked?: string, kept?: string): string | undefined {
  const seeds = seedsOf(runs);
  const present = seeds.length > 0 ? `The runs have: ${seeds.join(", ")}.` : "None of the runs has a seed.";
  if (asked !== undefined && !seeds.includes(asked))
    throw new UsageError(
      oneLine(`No site was written: no run of a protocol has the seed ${asked}. ${present}`),
    );
  if (seeds.length === 0) return undefined;
  const own = seedsOf(runs.filter(({ submitter }) => submitter === null));
  const seed = asked ?? seeds.find((one) => one === kept) ?? (own.length === 1 ? own[0] : undefined);
  if (seed !== undefined) return seed;
  throw new UsageError(
    `No site was written: a site ranks the draws of one seed. Name it with --seed. ${present}`,
  );
}
