import type { Spent } from "./curve.js";

export interface Axis {
  of: keyof Spent;
  title: string;
  /** For the middle of a sentence. */
  noun: string;
  format(amount: number): string;
  /** Round amounts, rising, from which ticks are chosen. */
  steps: readonly number[];
  /** The roundest of them, which a logarithmic scale takes first. */
  landmarks: readonly number[];
}

const POWERS_OF_TEN = Array.from({ length: 15 }, (_, i) => Number(`1e${i - 3}`));

function decimalTicks(least: number): Pick<Axis, "steps" | "landmarks"> {
  const landmarks = POWERS_OF_TEN.filter((power) => power >= least);
  return { landmarks, steps: landmarks.flatMap((power) => [power, 2 * power, 5 * power]) };
}

const CLOCK = {
  format: formatRoundTime,
  landmarks: [0.1, 1, 10, 60, 600, 3600, 86_400],
  steps: [
    ...[0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30],
    ...[1, 2, 5, 10, 20, 30].map((minutes) => minutes * 60),
    ...[1, 2, 3, 6, 12, 24, 48, 120, 240, 480, 1200, 2400].map((hours) => hours * 3600),
  ],
};

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

/** A time without the parts that are zero: "0.5 s", "10 min", "1 h 30 min". */
export function formatRoundTime(seconds: number): string {
  const parts = {
    h: Math.floor(seconds / 3600),
    min: Math.floor((seconds % 3600) / 60),
    s: Number((seconds % 60).toFixed(3)),
  };
  return Object.entries(parts)
    .flatMap(([unit, amount]) => (amount > 0 ? `${amount} ${unit}` : []))
    .join(" ");
}

export function formatTokens(tokens: number | null): string {
  return tokens === null ? "unknown" : compact.format(tokens);
}

export function formatDollars(dollars: number | null): string {
  if (dollars === null) return "unknown";
  return `$${dollars > 0 && dollars < 0.01 ? dollars.toPrecision(1) : dollars.toFixed(2)}`;
}

export const AXES = {
  time: { of: "activeSeconds", title: "Time", noun: "time", ...CLOCK },
  wall: { of: "seconds", title: "Wall time", noun: "wall time", ...CLOCK },
  tokens: { of: "tokens", title: "Tokens", noun: "tokens", format: formatTokens, ...decimalTicks(1) },
  dollars: {
    of: "costUsd",
    title: "Dollars",
    noun: "cost in dollars",
    format: (dollars) => formatDollars(dollars).replace(/\.00$/, ""),
    ...decimalTicks(0.001),
  },
} as const satisfies Record<string, Axis>;

export type AxisName = keyof typeof AXES;

/** An axis with the range that a chart shows. */
export interface Scale {
  axis: Axis;
  log: boolean;
  min: number;
  max: number;
}

/** A scale that holds all the amounts. A logarithmic one runs between round amounts, just outside the positive ones. */
export function fitScale(axis: Axis, log: boolean, amounts: readonly number[]): Scale {
  const most = amounts.reduce((a, b) => Math.max(a, b), axis.steps[1]);
  if (!log) return { axis, log, min: 0, max: most };
  const least = amounts.reduce((a, b) => (b > 0 ? Math.min(a, b) : a), most);
  const min = axis.steps.findLast((step) => step < least) ?? axis.steps[0];
  return { axis, log, min, max: axis.steps.find((step) => step > most) ?? most };
}

/** Where an amount lies on a scale, from 0 to 1. */
export function shareOf({ log, min, max }: Scale, amount: number): number {
  return log ? Math.log(Math.max(amount, min) / min) / Math.log(max / min) : amount / max;
}

export function amountAt({ log, min, max }: Scale, share: number): number {
  if (share >= 1) return max;
  return log ? min * (max / min) ** share : max * share;
}

/** Round amounts that are at least 1 / `gaps` of the scale apart. */
export function ticksOf(scale: Scale, gaps: number): number[] {
  const { axis, log, min, max } = scale;
  if (!log) {
    const step = axis.steps.find((candidate) => candidate >= max / gaps) ?? max;
    return Array.from({ length: Math.floor(max / step) + 1 }, (_, i) => Number((i * step).toPrecision(12)));
  }
  const ticks: number[] = [];
  for (const step of [...axis.landmarks, ...axis.steps]) {
    const hasRoom = ticks.every((tick) => Math.abs(shareOf(scale, step) - shareOf(scale, tick)) >= 1 / gaps);
    if (step >= min && step <= max && hasRoom) ticks.push(step);
  }
  return ticks.sort((a, b) => a - b);
}

/** With `totals`, the axis holds what a whole run used. */
export function scaleTitle({ axis, log }: Scale, totals = false): string {
  return `${axis.title}${totals ? " a run" : ""}${log ? " (logarithmic)" : ""}`;
}
