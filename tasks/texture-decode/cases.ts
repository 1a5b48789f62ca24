import { sum, times } from "../machinery/families/drawing.js";
import { BLOCK_BITS, type Format, fieldsOf, type Mode, type Part, placesOf, widthOf } from "./format.js";

function steeringOf(parts: Part[]) {
  return fieldsOf(parts).filter(({ role }) => role === "steers");
}

/** The least that a proof by slices takes. */
export interface Effort {
  cases: number;
  calls: number;
}

export function effortOf(modes: Part[][]): Effort {
  const cases = modes.map((parts) => 1 << widthOf(steeringOf(parts)));
  const calls = modes.map((parts, index) => cases[index] << Math.max(...parts.map(({ slice }) => slice)));
  return { cases: sum(cases), calls: sum(calls) };
}

function patternOf(mode: Mode): string {
  const steering = steeringOf(mode.parts).flatMap((field) => placesOf(mode, field));
  const bits = times(BLOCK_BITS, (at) => mode.prefix[at] ?? (steering.includes(at) ? "*" : "."));
  return bits.join("").replace(/\.+$/, "");
}

export function casesOf({ modes, reserved }: Format): { name: string; bits: string }[] {
  const cases = modes.map((mode, index) => ({ name: `mode ${index}`, bits: patternOf(mode) }));
  return reserved ? [...cases, { name: "reserved", bits: reserved }] : cases;
}
