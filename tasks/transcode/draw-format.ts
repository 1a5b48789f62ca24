import { type Drawing, sum, times } from "../machinery/families/drawing.js";
import type { Size } from "../machinery/families/family.js";
import { effortOf } from "./effort.js";
import {
  DIRECT,
  type Format,
  overlap,
  type Range,
  type Section,
  sizeOf,
  type TextClass,
  valuesOf,
} from "./format.js";
import { MECHANISMS, type Mechanism, type Sketch } from "./sections.js";
import type { Reach } from "./sources/kernels.js";
import { SURROGATES, TARGETS } from "./targets.js";

/** How a section's tokens lie among direct bytes: their percentage, and that of tokens that repeat a form. */
const TEXTURES = {
  sparse: { percent: 4, stay: 0 },
  scattered: { percent: 20, stay: 0 },
  even: { percent: 50, stay: 0 },
  phrases: { percent: 60, stay: 92 },
  words: { percent: 84, stay: 0 },
  pure: { percent: 100, stay: 0 },
};

type Texture = keyof typeof TEXTURES;

interface Plan {
  /** So many mechanisms from each list. Those of a list cost about the same, which keeps draws alike. */
  picks: [count: number, from: Mechanism[]][];
  scale: number;
  /** Dealt out to the sections, each with its share of the workload. */
  textures: [Texture, share: number][];
  mostDirectShare: number;
  mixedShare: number;
  /** What `effortOf` is to give, within a sixth. */
  effort: number;
}

const SINGLE: Mechanism[] = ["shifted", "mapped"];
const DOUBLE: Mechanism[] = ["rows", "gapped", "counted"];
const VARIABLE: Mechanism[] = ["tagged", "continued"];
const LONG: Mechanism[] = ["quoted", "planes", "digits", "paired"];

// biome-ignore format: a table
export const PLANS: Record<Size, Plan> = {
  small: {
    picks: [[1, [...DOUBLE, ...VARIABLE, "quoted", "planes"]]],
    scale: 4,
    textures: [["sparse", 3], ["even", 3], ["words", 4]],
    mostDirectShare: 5,
    effort: 105,
    mixedShare: 0,
  },
  medium: {
    picks: [[1, SINGLE], [2, DOUBLE], [1, VARIABLE], [1, LONG]],
    scale: 2,
    textures: [["sparse", 5], ["scattered", 3], ["even", 3], ["phrases", 4], ["words", 5], ["pure", 4], ["pure", 3]],
    mostDirectShare: 8,
    effort: 115,
    mixedShare: 2,
  },
  large: {
    picks: [[2, SINGLE], [3, DOUBLE], [2, VARIABLE], [3, LONG]],
    scale: 1,
    textures: [
      ["sparse", 5], ["sparse", 3], ["scattered", 4], ["scattered", 2], ["even", 3], ["even", 2],
      ["phrases", 5], ["phrases", 3], ["words", 6], ["words", 3], ["pure", 5], ["pure", 4],
    ],
    mostDirectShare: 12,
    effort: 135,
    mixedShare: 3,
  },
};

/** Every draw is certified when it is made, so its given's proof must take seconds. */
export const REACH: Reach = { vectors: 2, mostRows: 64 };

const ABOUT = `Convert a string from one variable-length code to another, and refuse it if it is malformed. Such codes give short
tokens to common values, and grow by setting first bytes aside for new mechanisms. Browsers, databases and \`iconv\` convert
them whenever text comes in. These two are made up, from the mechanisms of real ones.`;

const MOST_VALUE = 0x10ffff;
const KEPT_FOR_PAIRS: Range = [SURROGATES[0] << 8, (SURROGATES[1] << 8) | 0xff];

const spanOf = ({ forms }: Sketch) =>
  Math.max(...forms.map((form) => valuesOf({ ...form, name: "" })[1])) + 1;

/** Gives each section first bytes of its own, with a few invalid ones between. They may overrun 0xff. */
function drawSketches(drawing: Drawing, { picks, scale }: Plan): Sketch[] {
  let next = 0x80;
  const leads = (count: number): Range => {
    const alignment = count % 16 === 0 ? 16 : 1;
    const start = Math.ceil((next + (alignment > 1 ? 0 : drawing.between(0, scale))) / alignment) * alignment;
    next = start + count;
    return [start, next - 1];
  };
  const mechanisms = drawing.shuffled(
    picks.flatMap(([count, from]) => drawing.shuffled(from).slice(0, count)),
  );
  return mechanisms.map((mechanism) => MECHANISMS[mechanism]({ drawing, leads, scale }));
}

/** Short tokens get the small values, as in real codes. A section may straddle two lengths of the target. */
function placeValues(drawing: Drawing, sketches: Sketch[]): Section[] {
  const rank = (sketch: Sketch) => (spanOf(sketch) > 0x8000 ? 2 : sketch.forms[0].bytes.length > 2 ? 1 : 0);
  const starts = new Map<Sketch, number>();
  let next = 0x80;
  for (const sketch of drawing.shuffled(sketches).sort((a, b) => rank(a) - rank(b))) {
    const alignment = drawing.oneOf([1, 16, 256]);
    next = Math.ceil((next + drawing.between(0, drawing.oneOf([0, 600, 5000]))) / alignment) * alignment;
    starts.set(sketch, next);
    next += spanOf(sketch);
  }
  let named = 0;
  return sketches.map((sketch) => {
    const start = starts.get(sketch) ?? 0;
    const forms = sketch.forms.map((form) => ({
      ...form,
      name: String.fromCharCode(0x41 + named++),
      base: start + form.base,
      ...(form.map && { map: form.map.map((value) => start + value) }),
    }));
    return { ...sketch, forms };
  });
}

/** Unassigned stretches within some forms, and the values of surrogates. */
function drawHoles(drawing: Drawing, sections: Section[]): Range[] {
  const forms = sections.flatMap((section) => section.forms).filter(({ bytes }) => bytes.length > 1);
  const count = drawing.between(Math.floor(forms.length / 4), Math.ceil(forms.length / 3));
  const holes = drawing
    .shuffled(forms)
    .slice(0, count)
    .map((form): Range => {
      const values = valuesOf(form);
      const size = drawing.between(2, Math.min(sizeOf(values) >> 3, 500));
      const least = drawing.between(values[0] + 1, values[1] - size);
      return [least, least + size - 1];
    });
  return [...holes.filter((hole) => !overlap(hole, KEPT_FOR_PAIRS)), KEPT_FOR_PAIRS].sort(
    (a, b) => a[0] - b[0],
  );
}

function drawClasses(drawing: Drawing, sections: Section[], plan: Plan): TextClass[] {
  const weighted = (chosen: Section[], percent: number) => {
    const weights = chosen.flatMap(({ forms }) => {
      const parts = forms.map(() => drawing.between(1, 3));
      return forms.map(
        ({ name }, n) => [name, Math.round((percent * parts[n]) / sum(parts) / chosen.length)] as const,
      );
    });
    return { [DIRECT.name]: 100 - sum(weights.map(([, weight]) => weight)), ...Object.fromEntries(weights) };
  };
  const hands = drawing.until(
    () =>
      drawing
        .shuffled(plan.textures)
        .map(([texture, share], n) => ({ texture, share, at: n % sections.length })),
    (dealt) => new Set(dealt.map(({ texture, at }) => `${texture} ${at}`)).size === dealt.length,
  );
  const classes = hands
    .sort((a, b) => a.at - b.at)
    .map(({ texture, share, at }) => {
      const { percent, stay } = TEXTURES[texture];
      const name = `${sections[at].forms.map((form) => form.name).join(" and ")}, ${texture}`;
      return { name, share, weights: weighted([sections[at]], percent), stay };
    });
  return [
    ...classes,
    { name: "mixed", share: plan.mixedShare, weights: weighted(sections, 70), stay: 85 },
  ].filter(({ share }) => share > 0);
}

function drawCodes(drawing: Drawing, plan: Plan, target: Format["target"]): Format {
  const sections = drawing.until(
    () => placeValues(drawing, drawSketches(drawing, plan)),
    (drawn) =>
      drawn
        .flatMap(({ forms }) => forms)
        .every(
          (form) =>
            form.bytes.every(([, most]) => most <= 0xff) &&
            valuesOf(form)[1] <= (form.bytes.length === 1 ? KEPT_FOR_PAIRS[0] - 1 : MOST_VALUE) &&
            // The workload needs valid tokens of every form.
            (!overlap(valuesOf(form), KEPT_FOR_PAIRS) || sizeOf(valuesOf(form)) > 2 * sizeOf(KEPT_FOR_PAIRS)),
        ),
  );
  const holes = drawHoles(drawing, sections);
  return { about: ABOUT, sections, holes, target, classes: drawClasses(drawing, sections, plan) };
}

/** Draws are made alike in cost by their share of direct text, which is the cheapest. One that no share suits is dropped. */
export function drawFormat(drawing: Drawing, plan: Plan): Format {
  const target = drawing.oneOf(TARGETS)(drawing);
  const miss = (format: Format) => Math.abs(effortOf(format, REACH) - plan.effort);
  const balanced = (format: Format) =>
    times(plan.mostDirectShare, (n) => ({
      ...format,
      classes: [
        { name: "direct", share: n + 1, weights: { [DIRECT.name]: 100 }, stay: 0 },
        ...format.classes,
      ],
    })).reduce((a, b) => (miss(b) < miss(a) ? b : a));
  return drawing.until(
    () => balanced(drawCodes(drawing, plan, target)),
    (format) => 6 * miss(format) <= plan.effort,
  );
}
