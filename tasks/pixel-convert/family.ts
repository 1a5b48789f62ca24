import { Drawing } from "../machinery/families/drawing.js";
import type { Family } from "../machinery/families/family.js";
import { drawFormat, PLANS } from "./draw-format.js";
import { taskOf } from "./task-of.js";

const GOAL = "Convert one tile of 8 by 4 pixels, in any of several pixel formats, to four bytes a pixel.";

export const family: Family = {
  version: 1,
  kind: "block",
  goal: GOAL,
  members: ["ycbcr-to-rgba"],
  draw: (size, random) => taskOf(drawFormat(new Drawing(random), PLANS[size]), GOAL),
};
