import { indented, rowsOf } from "../machinery/families/emit.js";
import type { Regions } from "../machinery/generated.js";
import { THREE_REGIONS, TWO_REGIONS } from "./shapes.js";

function initialiser(entries: string[], columns: number): string {
  return `{\n${indented(rowsOf(entries, columns).map((row) => `${row.join(", ")},`)).join("\n")}\n};`;
}

/** The family emits only AssemblyScript, so the plain start in C is written by hand around these. */
export function generate(): Regions {
  const shapes = [...TWO_REGIONS, ...THREE_REGIONS];
  const regions = shapes.map((shape) => `"${shape.regions.join("")}"`);
  const anchors = shapes.map((shape) => `{${shape.anchors.join(", ")}}`);
  return {
    "v1/plain.c": [
      `static const char SHAPES[128][17] = ${initialiser(regions, 4)}`,
      `static const uint8_t ANCHORS[128][2] = ${initialiser(anchors, 8)}`,
    ].join("\n"),
  };
}
