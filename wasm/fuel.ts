import { asm, type Code } from "./assembler.js";
import type { RaiseFault } from "./fault.js";
import type { Variable } from "./module-builder.js";
import { type Instruction, type Program, type ProgramFunction, reachableFunctions } from "./program.js";
import { fuelOf, segmentsOf } from "./segments.js";

/** No call executes more instructions than this. Infinite where there is a loop. */
export function fuelBound(program: Program): number {
  const bounds = new Map<number, number>();
  for (const index of reachableFunctions(program)) {
    const { body } = program.functions[index];
    let bound = fuelOf(body);
    for (const instruction of body) {
      if (instruction.op.name === "loop") return Infinity;
      if (instruction.op.name === "call") bound += bounds.get(instruction.index) as number;
    }
    bounds.set(index, bound);
  }
  return bounds.get(program.entry) as number;
}

/** Counts executed instructions down from the limit, a segment at a time. */
export class FuelGuard {
  constructor(
    readonly left: Variable,
    readonly limit: number,
    readonly raise: RaiseFault,
  ) {}

  fill(): Code {
    return asm`i32.const ${this.limit} ${this.left.set}`;
  }

  check(): Code {
    return asm`${this.left.get} i32.const 0 i32.lt_s if ${this.raise("fuel")} end`;
  }

  /**
   * The code that goes before the first instruction of each segment. Code repeats only through a loop's
   * head or a function's entry, so checking there and after the call is enough to give the same verdict.
   * A segment that uses no fuel holds no branch, so its check can wait for the next that does.
   */
  charges(fn: ProgramFunction, checkEverySegment: boolean): Map<Instruction, Code> {
    const charges = new Map<Instruction, Code>();
    let repeats = true;
    for (const segment of segmentsOf(fn)) {
      const fuel = fuelOf(segment);
      if (fuel > 0) {
        const charge = asm`${this.left.get} i32.const ${fuel} i32.sub ${this.left.set}`;
        charges.set(segment[0], repeats || checkEverySegment ? [charge, this.check()] : charge);
        repeats = false;
      }
      repeats ||= segment.at(-1)?.op.name === "loop";
    }
    return charges;
  }
}
