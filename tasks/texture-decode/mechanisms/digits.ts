import { times } from "../../machinery/families/drawing.js";
import { loop } from "../../machinery/families/emit.js";
import type { Mechanism } from "../format.js";
import {
  colourFields,
  declared,
  evenWeights,
  list,
  packed,
  RGBA,
  steering,
  storeMixes,
  table,
  widened,
} from "./common.js";
import { drawHalvings, drawOrder } from "./pixels.js";

const PACKINGS = [
  { base: 3, powers: [1, 3, 9, 27, 81], groupBits: 8, width: 26 },
  { base: 3, powers: [1, 3, 9], groupBits: 5, width: 27 },
  { base: 5, powers: [1, 5, 25], groupBits: 7, width: 38 },
];

/** ASTC's trits and quints. */
export const digits: Mechanism = (drawing, tag) => {
  const { base, powers, groupBits, width } = drawing.oneOf(PACKINGS);
  const perGroup = powers.length;
  const colourBits = groupBits === 5 ? drawing.between(4, 5) : 4;
  const colours = colourFields(RGBA, 4, ({ lane }) => (lane < 3 ? colourBits : 4), drawing.coin());
  const { place, tables } = drawOrder(drawing, tag);
  const halves = drawHalvings(drawing, tag);
  const even = evenWeights(2 * base);
  const mirrored = drawing.coin();
  const weights = even.map((w, n) => (mirrored ? (n & 1 ? 64 - even[n >> 1] : even[n >> 1]) : w));
  const [POWERS, DIGITS] = [`POWERS${tag}`, `DIGITS${tag}`];
  const half = `${halves.name}[16 * SPLIT + i]`;
  const groups = times(
    Math.ceil(16 / perGroup),
    (n) =>
      `digits |= u64(load<u32>(${DIGITS} + 4 * bits(D, ${groupBits * n}, ${groupBits}))) << ${4 * perGroup * n};`,
  );
  return {
    title: `indices in base ${base}`,
    about:
      `Each half of the block has two endpoints and ${2 * base} mixes of them. That is no power of two, so an index is a bit of L and a ` +
      `digit in base ${base}, and D packs ${perGroup} digits into each ${groupBits} bits. Its last group is cut short, since it holds one digit.`,
    fields: [[steering("SPLIT", 1)], colours, [list("D", width)], [list("L", 16)]],
    slice: 2 * colourBits + groupBits + 1,
    tables: [table(`WEIGHTS${tag}`, weights), table(POWERS, powers), halves, ...tables],
    perBlock: widened(colours),
    perPixel: [
      `half = ${half}`,
      `k = ${place}`,
      `group = bits(D, ${groupBits} * div(k, ${perGroup}), ${groupBits})`,
      `digit = mod(div(group, ${POWERS}[mod(k, ${perGroup})]), ${base})`,
      `w = WEIGHTS${tag}[2 * digit + bits(L, k, 1)]`,
      ...RGBA.map(
        ({ name, value: v }) => `${name} = mix(pick(half, ${v}0, ${v}2), pick(half, ${v}1, ${v}3), w)`,
      ),
    ],
    given: [
      declared(widened(colours)),
      times(4, (end) => `const end${end} = lanes(${packed(RGBA, end)});`),
      times(2, (n) => storeMixes(64 * n, `end${2 * n}`, `end${2 * n + 1}`, weights)),
      "let digits: u64 = 0;",
      groups,
      loop(
        "i",
        16,
        `const k = ${place};`,
        `copyColour(out, i, 16 * ${half} + 2 * bits(digits, 4 * k, 3) + bits(L, k, 1));`,
      ),
    ],
    builtTables: [
      {
        name: DIGITS,
        about: "The digits of each group, four bits apart.",
        bytes: 4 << groupBits,
        fill: loop(
          "group",
          1 << groupBits,
          "let digits = 0;",
          loop("n", perGroup, `digits |= mod(div(group, ${POWERS}[n]), ${base}) << (4 * n);`),
          `store<u32>(${DIGITS} + 4 * group, digits);`,
        ),
      },
    ],
  };
};
