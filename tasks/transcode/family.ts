import { Drawing } from "../machinery/families/drawing.js";
import type { Family } from "../machinery/families/family.js";
import { drawFormat, PLANS, REACH } from "./draw-format.js";
import { taskOf } from "./task-of.js";

const GOAL = "Convert a string from one variable-length code to another, and refuse it if it is malformed.";

export const family: Family = {
  version: 1,
  kind: "string",
  goal: GOAL,
  members: ["utf8-to-utf16", "varint-decode"],
  draw: (size, random) => taskOf(drawFormat(new Drawing(random), PLANS[size]), GOAL, REACH),
};
