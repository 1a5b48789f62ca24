import { Drawing } from "../machinery/families/drawing.js";
import type { Family } from "../machinery/families/family.js";
import { drawFormat } from "./draw-format.js";
import { taskOf } from "./task-of.js";

const GOAL = "Scan 64 bytes of text into bit masks, with a state that carries over.";

export const family: Family = {
  version: 1,
  kind: "block",
  goal: GOAL,
  members: ["json-index", "csv-index"],
  draw: (size, random) => taskOf(drawFormat(new Drawing(random), size), GOAL),
};
