import { Meter } from "../../../cost-model/meter.js";
import type { Ways } from "../../../verifiers/prover/ways.js";
import { leftOf, stepAbi, WINDOW_BYTES } from "../../../verifiers/strings/abi.js";
import type { Reading } from "../../../verifiers/strings/spec-reader.js";
import { asm } from "../../../wasm/assembler.js";
import { GuardedProgram } from "../../../wasm/guarded-program.js";
import type { Program } from "../../../wasm/program.js";
import type { PathUse } from "../task-verifier.js";

type Use = Pick<PathUse, "steps" | "bytes" | "cost">;

/** What a step that is right on the workload spends there, on each of its ways. The costs add up to the meter's. */
export function useOfWays(program: Program, ways: Ways, workload: Reading, onlyClass?: number): Use[] {
  const abi = stepAbi(program.rules);
  const { start: window } = abi.memory.input;
  const watched = watchingWays(program, ways);
  const uses = ways.all.map(() => ({ steps: 0, bytes: 0, cost: 0 }));
  // The other classes run too, since they leave branches flipped, but are counted in a row that nobody reads.
  const meter = new Meter(program, uses.length + 1, abi.memory.input);
  const metered = new GuardedProgram(program, abi, { probe: meter.attach });

  for (const { start, end, group } of workload.spans) {
    for (let at = start; at < end; ) {
      const bytes = workload.text.subarray(at, at + WINDOW_BYTES);
      const left = leftOf(end - at);
      const { way, consumed } = watched(bytes, left);
      const counts = onlyClass === undefined || group === onlyClass;
      metered.input.set(bytes);
      metered.call(window, counts ? way : uses.length, left);
      if (counts) {
        uses[way].steps++;
        uses[way].bytes += Math.min(consumed, end - at);
        uses[way].cost += program.rules.cost.step;
      }
      at += consumed;
    }
  }
  for (const { price, counts } of meter.read(metered.memory)) {
    for (const [way, use] of uses.entries()) use.cost += price * counts[way];
  }
  return uses;
}

/** Runs the step on one window, with a probe that notes the last branch and its operand. */
function watchingWays(
  program: Program,
  ways: Ways,
): (bytes: Uint8Array, left: number) => { way: number; consumed: number } {
  const abi = stepAbi(program.rules);
  const branches = new Map(ways.all.map(({ at }) => [ways.body[at], at]));
  let noteAt = 0;
  const guarded = new GuardedProgram(program, abi, {
    probe(builder) {
      noteAt = builder.reserve(8);
      return {
        beforeCall: () => [],
        before(instruction, scope) {
          const at = branches.get(instruction);
          if (at === undefined) return [];
          const operand = scope.temporary("operand", "i32");
          return asm`${operand.set} i32.const 0 i32.const ${at} i32.store ${noteAt}
            i32.const 0 ${operand.get} i32.store ${noteAt + 4} ${operand.get}`;
        },
      };
    },
  });
  const note = new Uint32Array(guarded.memory, noteAt, 2);
  return (bytes, left) => {
    guarded.input.set(bytes);
    const outcome = guarded.call(abi.memory.input.start, 0, left);
    if ("fault" in outcome) throw new Error("A step that passed the screen failed on the workload.");
    return { way: ways.wayAfter(note[0], note[1]), consumed: outcome.result & 0xff };
  };
}
