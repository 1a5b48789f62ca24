import { type Drawing, times } from "../machinery/families/drawing.js";
import { linesOf } from "../machinery/families/emit.js";
import type { Size } from "../machinery/families/family.js";
import { bytesOf, DIGITS, type Format, LETTERS, type Mechanism, PHRASE, type TextClass } from "./format.js";
import { columns, directives, emphasis, nesting, statements } from "./mechanisms/lines.js";
import { type Context, drawWord, Palette } from "./mechanisms/palette.js";
import { doubledQuotes, escapes, OTHER_REGIONS, quoted, regions } from "./mechanisms/regions.js";
import {
  codes,
  keywords,
  longRuns,
  numbers,
  pairs,
  references,
  separators,
  tokenStarts,
  utf8,
} from "./mechanisms/tokens.js";
import { operationsIn } from "./sources/given.js";

const INTRODUCTION = `Parsers, log shippers and highlighters spend most of their time finding out where things start and end. So fast ones
begin with a scanner that turns 64 bytes at a time into bit masks, and the rest visits only the set bits. A small state
carries over from one block to the next. This is that scanner for one syntax of templated, line-based text.`;

/** These take bytes from the palette. */
const DELIMITED = [numbers, references, codes, nesting, columns, directives, emphasis];
/** These share what is left, and so come after. */
const UNDELIMITED = [tokenStarts, pairs, keywords, statements, longRuns, utf8];

/** How many rules there are beside regions and their escapes, and the range of `operationsIn`. */
const PLANS: Record<Size, { rules: number; least: number; most: number }> = {
  small: { rules: 1, least: 150, most: 210 },
  medium: { rules: 5, least: 700, most: 860 },
  large: { rules: 8, least: 950, most: 1250 },
};

/** A word of a step takes up to about 1.35 instructions in the plain start, whose fuel is 312 for each byte. */
const MOST_WORDS = 228;
const wordsInSteps = (mechanisms: readonly Mechanism[]) =>
  linesOf(mechanisms.map(({ step }) => step))
    .join(" ")
    .split(/\W+/).length;

const FILLER = [`${LETTERS} `, `${LETTERS} `, `${PHRASE} `, `${DIGITS} `, `${LETTERS}\n`, `${LETTERS}\n  `];

function drawMechanisms(drawing: Drawing, size: Size): Mechanism[] {
  const palette = new Palette(drawing);
  const isSmall = size === "small";
  const quote = palette.take('"', '"', "'");
  const hasRegions = !isSmall || drawing.between(0, 2) === 0;
  const hasEscapes = !isSmall && drawing.between(0, 3) > 0;
  const escaper = palette.take("\\", "\\", "\\", "^", "`");
  const blanks = bytesOf(drawing.oneOf([" \t", " \t\r", " \t\r\f\v"]));
  const context: Context = {
    drawing,
    palette,
    hasEscapes,
    hasRegions,
    blanks,
    word: drawWord(drawing, palette),
  };

  const mechanisms: Mechanism[] = [];
  if (hasEscapes) {
    const letters = drawing.shuffled([..."0abefruvx"]).slice(0, drawing.between(2, 6));
    mechanisms.push(
      escapes(escaper, quote, drawing.coin() ? `${escaper}${quote}\nnt${letters.join("")}` : undefined),
    );
  }
  if (hasRegions) {
    const plain = () => quoted("QUOTE", quote, hasEscapes);
    const kinds = isSmall
      ? [drawing.oneOf([plain, ...OTHER_REGIONS])]
      : [plain, ...drawing.shuffled(OTHER_REGIONS).slice(0, 2)];
    mechanisms.push(regions(kinds.map((kind) => kind(context))));
    if (!isSmall && !hasEscapes) mechanisms.push(doubledQuotes(quote));
  }
  const all = [...DELIMITED, ...UNDELIMITED];
  const chosen = drawing.shuffled(all).slice(0, PLANS[size].rules + (hasRegions ? 0 : 1));
  return [...mechanisms, ...all.filter((rule) => chosen.includes(rule)).map((rule) => rule(context))];
}

/**
 * Each mechanism has a class of text that is rich in it. All text has the commonest strings and the tokens, and
 * nothing else, so whether a branch around a rule pays depends on its share.
 */
function classesOf(drawing: Drawing, mechanisms: readonly Mechanism[]): TextClass[] {
  const shares = drawing.shuffled(times(mechanisms.length, (rank) => [8, 1, 3, 5, 2, 13][rank % 6]));
  const common = mechanisms.flatMap(({ state, samples }) =>
    "region" in state || "inWord" in state ? samples.slice(0, 2) : [],
  );
  const base = [...FILLER, ...common];
  return mechanisms.map(({ title, samples, state }, index) => ({
    name: `rich in ${title.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase())}`,
    share: "region" in state ? drawing.between(5, 14) : shares[index],
    samples: [...base, ...times(Math.ceil(6 / samples.length), () => samples).flat()],
  }));
}

export function drawFormat(drawing: Drawing, size: Size): Format {
  const { least, most } = PLANS[size];
  const mechanisms = drawing.until(
    () => drawMechanisms(drawing, size),
    (drawn) => {
      if (wordsInSteps(drawn) > MOST_WORDS) return false;
      const operations = operationsIn(drawn);
      return operations >= least && operations <= most;
    },
  );
  if (size === "small") mechanisms.push(separators(drawing));
  const pieces = times(8, () => mechanisms.map(({ samples }) => drawing.oneOf(samples))).flat();
  const example = pieces.join("").replaceAll(LETTERS, "x").replaceAll(DIGITS, "42").replaceAll(PHRASE, "a b");
  return { introduction: INTRODUCTION, mechanisms, classes: classesOf(drawing, mechanisms), example };
}
