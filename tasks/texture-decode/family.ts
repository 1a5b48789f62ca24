import { Drawing } from "../machinery/families/drawing.js";
import type { Family } from "../machinery/families/family.js";
import { drawFormat, PLANS } from "./draw-format.js";
import { taskOf } from "./task-of.js";

const GOAL = "Decode one 16-byte block of a compressed texture into 4 by 4 pixels.";

export const family: Family = {
  version: 1,
  kind: "block",
  goal: GOAL,
  members: ["bc7-decode"],
  draw: (size, random) => taskOf(drawFormat(new Drawing(random), PLANS[size]), GOAL),
};
