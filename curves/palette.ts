import { type Curve, homeLane, isCounted } from "./curve.js";
import { compareText, groupBy } from "./group.js";
import { compareLanes } from "./headline.js";
import { type Contestant, contestantKey } from "./labels.js";
import { mean } from "./statistics.js";

/**
 * The first seven are after Okabe and Ito's palette for colour-blind readers, darkened or lightened to stand out
 * on each background. Every series also has a dash pattern of its own, so that a grey print loses nothing.
 */
export const SERIES_STYLES = [
  { light: "#0072b2", dark: "#56b4e9", dash: "" },
  { light: "#d55e00", dark: "#f5893a", dash: "7 3" },
  { light: "#008a65", dark: "#2fc79c", dash: "2 3" },
  { light: "#b85c95", dark: "#e69bc6", dash: "10 3 2 3" },
  { light: "#b07c00", dark: "#f0e442", dash: "4 4" },
  { light: "#4b3f9e", dark: "#a99cf5", dash: "14 4" },
  { light: "#3f4650", dark: "#d5dae1", dash: "6 3 2 3 2 3" },
  { light: "#b3202c", dark: "#ff7b82", dash: "3 1" },
  { light: "#0f93a8", dark: "#5fe3ea", dash: "9 2 4 2" },
  { light: "#5f7f14", dark: "#a9d154", dash: "2 2 2 6" },
  { light: "#7a4a26", dark: "#cfa47c", dash: "12 2 2 2 2 2" },
  { light: "#9333c9", dark: "#d67bff", dash: "5 2 5 6" },
] as const;

/** For the series beyond those, and for runs that count nowhere. */
export const OTHER_STYLE = { light: "#9aa1ab", dark: "#6b7480", dash: "" } as const;

export function seriesStyle(place: number): { light: string; dark: string; dash: string } {
  return SERIES_STYLES[place] ?? OTHER_STYLE;
}

/** A contestant's place in the palette. */
export type Places = (contestant: Contestant) => number;

/**
 * Places follow the standing in the first lane that a contestant counts in. They depend on the runs alone,
 * so that every chart of the same runs, on any axis, in any format, gives a contestant one colour.
 */
export function placesOf(curves: readonly Curve[]): Places {
  const standings = groupBy(curves.filter(isCounted), (curve) => contestantKey(curve) + homeLane(curve))
    .map((runs) => {
      const tasks = groupBy(runs, (curve) => curve.task);
      const score = mean(tasks.map((repeats) => mean(repeats.map((curve) => curve.best))));
      return { key: contestantKey(runs[0]), lane: homeLane(runs[0]), tasks: tasks.length, score };
    })
    .sort(
      (a, b) =>
        compareLanes(a.lane, b.lane) || b.tasks - a.tasks || b.score - a.score || compareText(a.key, b.key),
    );
  const keys = [...standings.map(({ key }) => key), ...curves.map(contestantKey).sort(compareText)];
  const places = new Map([...new Set(keys)].map((key, place) => [key, place]));
  return (contestant) => places.get(contestantKey(contestant)) as number;
}
