import { times } from "../../machinery/families/drawing.js";
import { COLOURS, eachColour, type Mechanism, opaque, sample } from "./common.js";

export const palette: Mechanism = (drawing) => {
  const index = sample("index", drawing.between(5, 6));
  const step = drawing.oneOf([17, 51]);
  const tables = COLOURS.map((colour) => ({
    name: `${colour.toUpperCase()}S`,
    values: times(16, () => step * drawing.between(0, 255 / step)),
  }));
  const clear = drawing.between(0, 15);
  const shaded = (entry: string) =>
    index.width === 5 ? `${entry} >> (index >> 4)` : `(${entry} * (4 - (index >> 4))) >> 2`;
  return {
    title: "Shaded palette",
    about:
      "Old display chips had few colour registers, and made more colours by dimming them. One register is transparent.",
    samples: [index],
    tables,
    formulas: [
      ...eachColour(tables, ({ name }) => shaded(`${name}[index & 15]`)),
      `alpha = 255 - 255 * same(index & 15, ${clear})`,
    ],
    given: { pixelsBy: index },
    slice: index.width,
  };
};

export const falseColour: Mechanism = (drawing) => {
  const heat = sample("heat", drawing.between(8, 10));
  const parts = drawing.between(2, 3);
  const fraction = heat.width - parts;
  const tables = COLOURS.map((colour) => ({
    name: `${colour.toUpperCase()}_STOPS`,
    values: times((1 << parts) + 1, () => drawing.between(0, 255)),
  }));
  return {
    title: "False colour",
    about:
      "Thermal and depth cameras give one number for each pixel, which a gradient through several stops makes visible.",
    samples: [heat],
    tables,
    formulas: [
      `stop = heat >> ${fraction}`,
      `past = heat & ${(1 << fraction) - 1}`,
      ...eachColour(
        tables,
        ({ name }) =>
          `(${name}[stop] * (${1 << fraction} - past) + ${name}[stop + 1] * past + ${1 << (fraction - 1)}) >> ${fraction}`,
      ),
      opaque.formula,
    ],
    given: { pixelsBy: heat },
    slice: heat.width,
  };
};
