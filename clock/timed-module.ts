import { asm } from "../wasm/assembler.js";
import { Scope } from "../wasm/module-builder.js";
import { type Program, reachableFunctions } from "../wasm/program.js";
import { type Accesses, REGIONS } from "./accesses.js";
import { withAddress } from "./copy-program.js";
import type { Subject } from "./engine.js";
import { addSliceLoop, loopBuilder, zeroCode } from "./slice-loop.js";
import { inputBytesOf, type Workload } from "./workload.js";

const FILLER_STORES = 11;

/**
 * The program in a loop over a slice, with as little else as keeps it right on that workload. Loads of the input are
 * pointed at the slice, because a copy would stall them, and only what the program reads as zero is cleared.
 * Each `placement` has another length of unused code before the program's.
 */
function timedModule(
  program: Program,
  { regions, readAsZero }: Accesses,
  workload: Workload,
  placement: number,
): Uint8Array {
  const builder = loopBuilder(program, workload);
  const filler = zeroCode({ start: 0, end: 16 * FILLER_STORES * placement });
  builder.addFunction(new Scope({ params: [], results: [] }), filler, "filler");
  const { start } = workload.abi.memory.input;
  const inputBytes = inputBytesOf(workload.abi);

  addSliceLoop(builder, program, workload, (at, loopScope) => {
    const shift = loopScope.local("i32");
    const sharedShift = reachableFunctions(program).length > 1 && inputBytes > 0 && builder.addGlobal("i32");
    return {
      canonicalNans: false,
      beforeCall: asm`${readAsZero.map(zeroCode)} ${at.get} i32.const ${start} i32.sub ${shift.set}
        ${sharedShift ? [shift.get, sharedShift.set] : []}`,
      rewrite(instruction, scope) {
        const seen = regions[instruction.position];
        if (!(seen & REGIONS.INPUT) || inputBytes === 0) return undefined;
        const by = scope === loopScope || !sharedShift ? shift.get : sharedShift.get;
        return withAddress(instruction, scope, ({ get }) =>
          seen === REGIONS.INPUT
            ? asm`${get} ${by} i32.add`
            : asm`${get} ${by} i32.const 0
              ${get} i32.const ${instruction.offset - start} i32.add i32.const ${inputBytes} i32.lt_u select i32.add`,
        );
      },
    };
  });
  return builder.build();
}

export function timedModules(
  { program, accesses }: Subject,
  workload: Workload,
  placements: number,
): Uint8Array[] {
  return Array.from({ length: placements }, (_, placement) =>
    timedModule(program, accesses, workload, placement),
  );
}
