import type { Drawing } from "../machinery/families/drawing.js";
import type { Size } from "../machinery/families/family.js";
import { span, without } from "./bytes.js";
import { Draft, READINGS, SPELLINGS } from "./draw-mechanisms.js";
import { type Format, type Mechanism, reservedOf, spelledOf, stopsOf, type WorkloadClass } from "./format.js";
import { isFindable } from "./sources/byte-sets.js";

type Reading = keyof typeof READINGS;
type Writing = keyof typeof SPELLINGS;
type Picks<T> = [count: number, among: T[]][];

interface Plan {
  readings: Picks<Reading>;
  spellings: Picks<Writing>;
  /** Of the mechanisms' own classes. */
  shares: number[];
  /** The range of a dense class's longest gap. Small draws keep it short, to cost about as much as those with runs. */
  denseGap: [least: number, most: number];
}

// The mechanisms of a group reward like techniques, and those of different groups do not.
const PAIRS: Reading[] = ["letters", "doubling", "caret", "offset"];
const BYTES: Reading[] = ["hex", "octal", "decimal"];
const POINTS: Reading[] = ["codePoint", "reference"];
const LAYOUT: Reading[] = ["softBreak", "dropped", "swapped"];
const SHORT: Writing[] = ["letters", "doubling", "stuffing", "caret"];
const LONG: Writing[] = ["hex", "octal", "decimal", "names"];

const PLANS: Record<Size, Plan> = {
  small: {
    readings: [[1, [...PAIRS, ...BYTES, ...POINTS, "names"]]],
    spellings: [[1, [...SHORT, ...LONG]]],
    shares: [30, 20],
    denseGap: [8, 11],
  },
  medium: {
    readings: [
      [1, PAIRS],
      [1, ["names"]],
      [1, BYTES],
      [1, POINTS],
      [1, LAYOUT],
    ],
    spellings: [
      [1, SHORT],
      [1, LONG],
    ],
    shares: [13, 11, 10, 9, 8, 7, 6],
    denseGap: [10, 16],
  },
  large: {
    readings: [
      [3, PAIRS],
      [1, ["names"]],
      [2, BYTES],
      [2, POINTS],
      [2, LAYOUT],
    ],
    spellings: [
      [1, SHORT],
      [2, LONG],
    ],
    shares: [9, 8, 7, 6, 6, 5, 5, 4, 4, 3, 3, 2, 2],
    denseGap: [10, 16],
  },
};

const NEVER_IN_TEXT = span(0, 8) + span(0x0e, 0x1f) + span(0xf5, 0xff);

const INTRODUCTION =
  "Every format that carries text reserves some bytes, and spells them in a way of its own. A gateway, a log shipper or a " +
  "database's bulk loader must take text out of one such scheme and put it into another, and does so in one pass. This task is " +
  "such a conversion, between two schemes that were drawn from the parts of real ones.";

function pick<T extends string>(drawing: Drawing, picks: Picks<T>, order: object): T[] {
  const picked = picks.flatMap(([count, among]) => drawing.shuffled(among).slice(0, count));
  return (Object.keys(order) as T[]).filter((name) => picked.includes(name));
}

/** Each mechanism has a class in which it is dense, and in which another one interrupts it now and then. */
function drawClasses(
  drawing: Drawing,
  size: Size,
  mechanisms: Mechanism[],
  inRuns: Mechanism[],
): WorkloadClass[] {
  const shares = drawing.shuffled(PLANS[size].shares);
  const even = (some: Mechanism[]) => some.map((mechanism) => [mechanism, 1] as const);
  const own = mechanisms.map((mechanism, n): WorkloadClass => {
    const other = drawing.oneOf(mechanisms.filter((one) => one !== mechanism));
    const mix = [[mechanism, drawing.between(6, 20)] as const, [other, 1] as const];
    const share = shares[n];
    return inRuns.includes(mechanism)
      ? {
          name: `runs of ${mechanism.title}`,
          share,
          gap: [1, drawing.between(2, 6)],
          burst: [2, drawing.between(10, 16)],
          mix,
        }
      : {
          name: `dense ${mechanism.title}`,
          share,
          gap: [0, drawing.between(...PLANS[size].denseGap)],
          burst: [1, 1],
          mix,
        };
  });
  const scattered = drawing.shuffled(mechanisms.filter((mechanism) => !inRuns.includes(mechanism)));
  const pair = scattered.slice(0, 2);
  const paired: WorkloadClass[] =
    size === "small"
      ? []
      : [
          {
            name: pair.map(({ title }) => title).join(" with "),
            share: 8,
            gap: [0, 14],
            burst: [1, 1],
            mix: even(pair),
          },
        ];
  return [
    {
      name: "sparse",
      share: size === "small" ? 30 : 22,
      gap: [0, drawing.between(100, 200)],
      burst: [1, 1],
      mix: even(mechanisms),
    },
    ...own,
    ...paired,
    {
      name: "mixed",
      share: size === "small" ? 20 : 6,
      gap: [0, drawing.between(20, 30)],
      burst: [1, 2],
      mix: even(mechanisms),
    },
  ];
}

function drawOnce(drawing: Drawing, size: Size): Format {
  const draft = new Draft(drawing);
  const { escapes, replacements, spellings } = draft;
  const inRuns: Mechanism[] = [];
  for (const name of pick(drawing, PLANS[size].readings, READINGS)) {
    const reading = READINGS[name](draft);
    if ("by" in reading) replacements.push(reading);
    else escapes.push(reading);
    if (BYTES.includes(name) || POINTS.includes(name)) inRuns.push(reading);
  }
  for (const name of pick(drawing, PLANS[size].spellings, SPELLINGS)) {
    const spelling = SPELLINGS[name](draft);
    spellings.push(spelling);
    if (LONG.includes(name) && spelling.bytes.length > 16) inRuns.push(spelling);
  }
  const taken = reservedOf({ escapes, replacements, forbidden: "" }) + spelledOf(draft);
  // Most pairs of mechanisms have so few settings that seeds would repeat.
  const isPlain = size === "small" && !spellings.some(({ title }) => title === "named spellings");
  const forbidden = isPlain
    ? draft.some(without(NEVER_IN_TEXT, taken), 2)
    : drawing.oneOf(["", "\0", "\x7f", "\xfe\xff"]);
  return {
    introduction: INTRODUCTION,
    escapes,
    replacements,
    forbidden: without(forbidden, taken),
    spellings,
    classes: drawClasses(drawing, size, [...escapes, ...replacements, ...spellings], inRuns),
    vectors: 2,
  };
}

export function drawFormat(drawing: Drawing, size: Size): Format {
  return drawing.until(
    () => drawOnce(drawing, size),
    (format) => isFindable(stopsOf(format)),
  );
}
