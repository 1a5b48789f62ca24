import { shuffle } from "../../base/random.js";
import type { CommonDefinition } from "./common-fields.js";

type Classes = Pick<CommonDefinition, "classes">;

/** How many inputs each class has. They add up exactly, since neighbours share the edge between them. */
export function classSizes({ classes }: Classes, inputs: number): number[] {
  const shareBefore = (end: number) => classes.slice(0, end).reduce((sum, { share }) => sum + share, 0);
  const edge = (index: number) => Math.floor((inputs * shareBefore(index)) / shareBefore(classes.length));
  return classes.map((_, index) => edge(index + 1) - edge(index));
}

/** Fills `groups` with each input's class, in a shuffled order. */
export function dealClasses(definition: Classes, groups: Uint8Array, random: () => number): void {
  let filled = 0;
  for (const [group, size] of classSizes(definition, groups.length).entries()) {
    groups.fill(group, filled, filled + size);
    filled += size;
  }
  shuffle(groups, random);
}

/** The classes of a measurement in which each input is one call. */
export function callsByClass(
  definition: Classes,
  inputs: number,
): { name: string; units: number; overhead: number }[] {
  return classSizes(definition, inputs).map((units, index) => ({
    name: definition.classes[index].name,
    units,
    overhead: 0,
  }));
}
