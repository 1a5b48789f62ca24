import { loop } from "../../machinery/families/emit.js";
import type { Mechanism } from "../format.js";
import { colourFields, declared, packed, RGB, widened } from "./common.js";
import { drawIndices } from "./pixels.js";

/** BC1. There the whole colours are compared, which would make one slice of 34 bits. */
export const thirds: Mechanism = (drawing, tag) => {
  const indices = drawIndices(drawing, tag, "I", 2);
  const widths = drawing.shuffled([5, 6, drawing.between(4, 6)]);
  const colours = colourFields(RGB, 2, ({ lane }) => widths[lane], drawing.coin());
  const [rounding, spare] = [drawing.oneOf(["", " + 1"]), drawing.oneOf([0, 255])];
  const order = drawing.shuffled([0, 1, 2, 3]);
  const perBlock = [
    ...widened(colours),
    ...RGB.flatMap(({ field: F, value: v }) => [
      `${v}2 = pick(one(${F}0 > ${F}1), (${v}0 + ${v}1${rounding}) >> 1, div(2 * ${v}0 + ${v}1${rounding}, 3))`,
      `${v}3 = pick(one(${F}0 > ${F}1), ${spare}, div(${v}0 + 2 * ${v}1${rounding}, 3))`,
    ]),
  ];
  return {
    title: "thirds or halves",
    about:
      "Each channel has two endpoints, and their order carries one more bit. If the first is greater, two values lie at the thirds " +
      `between them. If not, one lies halfway, and the other is ${spare}.`,
    fields: [colours, indices.fields],
    slice: 14,
    tables: indices.tables,
    perBlock,
    perPixel: [
      ...indices.formulas,
      ...RGB.map(({ name, value }) => `${name} = pick(index, ${order.map((n) => value + n).join(", ")})`),
    ],
    given: [
      declared(perBlock),
      order.map((n, entry) => `store<i32>(SCRATCH + ${4 * entry}, ${packed(RGB, n)});`),
      loop("i", 16, declared(indices.formulas), "copyColour(out, i, index);"),
    ],
  };
};
