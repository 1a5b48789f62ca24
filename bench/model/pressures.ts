// Two terms that are tried against the clock. Both are worked out from the code, and weighted by how often it ran.

import { traceStack } from "../../wasm/operands.js";
import type { Instruction, Program } from "../../wasm/program.js";
import { segmentsOf } from "../../wasm/segments.js";

type Runs = ReadonlyMap<Instruction, number>;

/** Rough cycles until a result is ready, by the first pattern that fits. */
const LATENCIES: [RegExp, number][] = [
  [/^local|const$|wrap|extend_i32_u|store|^(block|loop|end|drop)$/, 0],
  [/load/, 5],
  [/div|rem|sqrt/, 12],
  [/^f|x\d+\.(ext)?mul|q15|dot/, 4],
  [/mul|lane|splat|bitmask|_true|popcnt|c[lt]z/, 3],
  [/./, 1],
];

/** The longest chain of dependent instructions in each stretch between jumps, in cycles. */
export function chainsOf(program: Program, runs: Runs): number {
  let total = 0;
  for (const fn of program.functions) {
    const { operands } = traceStack(program, fn);
    for (const segment of segmentsOf(fn)) {
      const ready = new Map<Instruction | number | null, number>();
      for (const instruction of segment) {
        const { op, index } = instruction;
        const inputs =
          op.name === "local.get"
            ? [index]
            : (operands.get(instruction) ?? []).map(({ producer }) => producer);
        const latency = LATENCIES.find(([pattern]) => pattern.test(op.name))?.[1] ?? 0;
        const at = latency + Math.max(0, ...inputs.map((input) => ready.get(input) ?? 0));
        ready.set(instruction, at);
        if (op.name === "local.set" || op.name === "local.tee") ready.set(index, at);
      }
      total += (runs.get(segment[0]) ?? 0) * Math.max(...ready.values());
    }
  }
  return total;
}

/** What x86-64 leaves to a function. */
const REGISTERS = { integer: 11, vector: 15 };

/** Reads of locals, each by the share of the live locals of its kind that has no register. Jumps are ignored. */
export function crowdedReadsOf({ functions }: Program, runs: Runs): number {
  let total = 0;
  for (const { body, locals } of functions) {
    const live = { integer: new Set<number>(), vector: new Set<number>() };
    for (const instruction of body.toReversed()) {
      const { op, index } = instruction;
      if (!op.name.startsWith("local.")) continue;
      const kind = locals[index].startsWith("i") ? "integer" : "vector";
      if (op.name !== "local.get") live[kind].delete(index);
      else
        total += (runs.get(instruction) ?? 0) * Math.max(0, 1 - REGISTERS[kind] / live[kind].add(index).size);
    }
  }
  return total;
}
