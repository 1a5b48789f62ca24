import { braced, loop, paragraphs } from "../../machinery/families/emit.js";
import type { Format } from "../format.js";

export function workloadSource({ inputBytes, modeBits }: Format): string {
  return paragraphs("declare function random(): u32;", [
    modeBits > 0 ? "// A class is a mode. All other bits are random." : "// All bits are random.",
    braced(
      "export function draw(classIndex: i32, at: usize): void",
      loop("word", inputBytes / 4, "store<u32>(at + 4 * word, random());"),
      modeBits > 0 && `store<u8>(at, (load<u8>(at) << ${modeBits}) | classIndex);`,
    ),
  ]);
}
