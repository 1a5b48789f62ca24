// Where things go in a chart, so that they do not hide each other.

import { amountAt, type Scale, shareOf } from "./axis.js";

/** How the amounts and scores of a chart become pixels. */
export interface Frame {
  scale: Scale;
  width: number;
  low: number;
  high: number;
  pixelsPerScore: number;
}

interface Place {
  x: number;
  score: number;
}

const DOT_ROOM = 10;
const LABEL_ROOM = { across: 22, down: 11 };
const NUDGES = 100;

export function inFrame({ low, high }: Frame, score: number): number {
  return Math.min(high, Math.max(low, score));
}

/** The amount that lies some pixels to the right of another, within the frame or not. */
export function shifted({ scale: { log, min, max }, width }: Frame, x: number, pixels: number): number {
  return log ? x * (max / min) ** (pixels / width) : x + (max * pixels) / width;
}

/** Moves each dot right, up to its `furthest`, to the first place that is clear of the others, or else the clearest. */
export function spreadDots<Dot extends Place & { furthest?: number }>(
  dots: readonly Dot[],
  { scale, width, pixelsPerScore }: Frame,
): Dot[] {
  const taken: { x: number; y: number }[] = [];
  return dots.map((dot) => {
    const [first, last] = [dot.x, dot.furthest ?? dot.x].map((amount) => shareOf(scale, amount) * width);
    const y = dot.score * pixelsPerScore;
    const near = last > first ? taken.filter((other) => Math.abs(other.y - y) < DOT_ROOM) : [];
    const roomAt = (x: number) =>
      near.reduce((room, other) => Math.min(room, Math.hypot(other.x - x, other.y - y)), DOT_ROOM);
    let best = { x: first, room: roomAt(first) };
    for (let x = first + 2; x <= last && best.room < DOT_ROOM; x += 2) {
      const room = roomAt(x);
      if (room > best.room) best = { x, room };
    }
    taken.push({ x: best.x, y });
    return { ...dot, x: amountAt(scale, best.x / width) };
  });
}

/** Gives each place the height of its label. Labels that touch push each other apart, and keep their order. */
export function spreadLabels<Label extends Place>(
  places: readonly Label[],
  frame: Frame,
): (Label & { y: number })[] {
  const gap = LABEL_ROOM.down / frame.pixelsPerScore;
  const labels = places.map((place) => ({ ...place, y: place.score })).sort((a, b) => b.y - a.y);
  const across = ({ x }: Place) => shareOf(frame.scale, x) * frame.width;
  const neighbours = labels.flatMap((above, index) =>
    labels
      .slice(index + 1)
      .filter((below) => Math.abs(across(above) - across(below)) < LABEL_ROOM.across)
      .map((below) => [above, below]),
  );
  for (let nudge = 0; nudge < NUDGES; nudge++) {
    for (const [above, below] of neighbours) {
      const push = Math.max(0, gap - (above.y - below.y)) / 2;
      above.y = inFrame(frame, above.y + push);
      below.y = inFrame(frame, below.y - push);
    }
  }
  return labels;
}

/** Evenly spaced round scores that enclose a range, with about `gaps` gaps at most. */
export function roundScores(low: number, high: number, gaps: number): number[] {
  const least = (high - low) / gaps;
  const unit = 10 ** Math.floor(Math.log10(least));
  const step = unit * ([1, 2, 5].find((digit) => digit * unit >= least) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, i) => (first + i) * step);
}
