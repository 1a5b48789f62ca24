import { Drawing } from "../machinery/families/drawing.js";
import type { Family } from "../machinery/families/family.js";
import { drawIsa } from "./draw-isa.js";
import { taskOf } from "./task-of.js";

const GOAL = "Disassemble one instruction word into its text.";

export const family: Family = {
  version: 1,
  kind: "number",
  goal: GOAL,
  members: ["rvc-disassemble"],
  draw: (size, random) => taskOf(drawIsa(new Drawing(random), size), GOAL),
};
