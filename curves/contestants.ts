import { UsageError } from "../base/errors.js";
import type { Curve } from "./curve.js";
import { curveOf, type NamedRun } from "./curve-of-run.js";
import { compareText, groupBy } from "./group.js";
import { oneLine } from "./labels.js";

/** Who shares a row, and what the row is called. */
export interface Naming {
  /** Display names. A key is an agent, a model or an effort, or several with commas between. */
  names?: Record<string, string>;
  /** Lets the runs of different submitters share a row. */
  pool?: boolean;
}

export const UNNAMED_SUBMITTER = "the publisher";

type Setup = Pick<Curve, "agent" | "model" | "effort">;

const setupKey = ({ agent, model, effort }: Setup): string => JSON.stringify([agent, model, effort]);

export function isNameOf(key: string, { agent, model, effort }: Setup): boolean {
  return key === model || key.split(",").every((word) => [agent, model, effort].includes(word));
}

export function curvesOf(runs: readonly NamedRun[], { names = {}, pool = false }: Naming = {}): Curve[] {
  const curves = runs.map(curveOf);
  const setups = groupBy(curves, setupKey);
  if (curves.some((curve) => curve.submitter !== null)) {
    for (const same of setups) {
      const submitterOf = (curve: Curve) => curve.submitter ?? UNNAMED_SUBMITTER;
      const all = [...new Set(same.map(submitterOf))].sort(compareText).join(" and ");
      for (const curve of same) curve.submitter = pool ? all : submitterOf(curve);
    }
  }
  const displayNames = displayNamesOf(
    setups.map(([first]) => first),
    names,
  );
  return curves.map((curve) => ({ ...curve, displayName: displayNames.get(setupKey(curve)) ?? null }));
}

/** The most specific key wins. Setups that would share a name also show what tells them apart. */
function displayNamesOf(setups: readonly Setup[], names: Record<string, string>): Map<string, string> {
  const keys = Object.keys(names).sort(
    (a, b) => b.split(",").length - a.split(",").length || compareText(a, b),
  );
  const unused = keys.find((key) => !setups.some((setup) => isNameOf(key, setup)));
  if (unused !== undefined) {
    const known = [...new Set(setups.map(({ agent, model }) => model ?? agent))].join(", ");
    throw new UsageError(oneLine(`--name ${unused} fits no run. Give one of: ${known}.`));
  }
  const named = setups.flatMap((setup) => {
    const key = keys.find((candidate) => isNameOf(candidate, setup));
    return key === undefined ? [] : [{ setup, name: names[key] }];
  });
  return new Map(
    groupBy(named, ({ name }) => name).flatMap((same) => {
      const differing = (["agent", "model", "effort"] as const).filter((part) =>
        same.some(({ setup }) => setup[part] !== same[0].setup[part]),
      );
      return same.map(({ setup, name }) => [
        setupKey(setup),
        [name, ...differing.map((part) => setup[part])].filter(Boolean).join(" · "),
      ]);
    }),
  );
}
