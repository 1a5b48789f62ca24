import { braced, constantArray, loop, paragraphs } from "../../machinery/families/emit.js";
import { type Format, valueOfPrefix } from "../format.js";

export function workloadSource({ modes }: Format): string {
  const ofPrefixes = (name: string, value: (prefix: string) => number) =>
    constantArray(
      name,
      modes.map(({ prefix }) => value(prefix)),
      16,
    );
  return paragraphs(
    "declare function random(): u32;",
    [ofPrefixes("PREFIXES", valueOfPrefix), ofPrefixes("PREFIX_BITS", ({ length }) => length)],
    [
      "// A class is a mode. All bits after its prefix are random.",
      braced(
        "export function draw(classIndex: i32, at: usize): void",
        loop("word", 4, "store<u32>(at + 4 * word, random());"),
        "store<i32>(at, (load<i32>(at) << PREFIX_BITS[classIndex]) | PREFIXES[classIndex]);",
      ),
    ],
  );
}
