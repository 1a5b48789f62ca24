import { readFileSync } from "node:fs";
import { packageFile } from "../../../base/package.js";
import { floatOfBits } from "../../../verifiers/numbers/float-bits.js";

export interface HardCase {
  x: number;
  /** As MPFR rounds it. */
  result: number;
}

/** The inputs whose results lie within about 2^-48 of a rounding boundary, from the outside check. */
export function readHardCases(task: string): HardCase[] {
  const text = readFileSync(packageFile("tasks", task, "hard-cases.txt"), "utf8");
  return text
    .trim()
    .split("\n")
    .map((line) => {
      const [x, result] = line.split(" ").map(Number).map(floatOfBits);
      return { x, result };
    });
}
