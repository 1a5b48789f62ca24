import { Drawing } from "../machinery/families/drawing.js";
import type { Family } from "../machinery/families/family.js";
import { drawFormat } from "./draw-format.js";
import { taskOf } from "./task-of.js";

const GOAL = "Convert text from one scheme of escapes to another.";

export const family: Family = {
  version: 1,
  kind: "string",
  goal: GOAL,
  members: ["json-escape", "percent-decode"],
  draw: (size, random) => taskOf(drawFormat(new Drawing(random), size), GOAL),
};
