import type { ByteRange } from "../wasm/abi.js";
import { asm } from "../wasm/assembler.js";
import { Scope } from "../wasm/module-builder.js";
import { copyCode } from "../wasm/page.js";
import type { Program } from "../wasm/program.js";
import { VECTOR_BYTES } from "../wasm/written-granules.js";
import { withAddress } from "./copy-program.js";
import { addSliceLoop, loopBuilder, runSlices, zeroCode } from "./slice-loop.js";
import { inputBytesOf, type Workload } from "./workload.js";

/** In the order of their addresses. */
export const REGIONS = { SCRATCH: 1, INPUT: 2, OUTPUT: 4, DATA: 8 } as const;

/** Where a program loads and stores on a workload. It says nothing about other inputs. Ranges are whole vectors. */
export interface Accesses {
  /** By an instruction's position, the sum of the regions in which its accesses began. 0 if it never ran. */
  regions: Record<number, number>;
  scratch: ByteRange;
  output: ByteRange;
  /** Covers what a call loads from scratch or output before it has stored there. */
  readAsZero: ByteRange[];
}

/** The program must have passed a screen on this workload, since nothing here would stop it. */
export function observeAccesses(program: Program, workload: Workload): Accesses {
  const { abi } = workload;
  const { scratch, input, output } = abi.memory;
  const { dataStart } = abi.rules.layout;
  const sites = program.functions.flatMap(({ body }) => body).filter(({ op }) => op.access);
  const builder = loopBuilder(program, workload);
  const regionsAt = builder.reserve(program.bytes.length);
  // Each has a byte for every byte under the data. Only the first is cleared between calls.
  const [storedAt, touchedAt, unstoredAt] = [0, 1, 2].map(() => builder.reserve(dataStart + VECTOR_BYTES));

  const noting = new Scope({ params: ["i32", "i32", "v128", "v128"], results: [] });
  const [address, position, touched, stored] = noting.params;
  const reaches = (start: number) => asm`${address.get} i32.const ${start} i32.ge_u`;
  const mark = (mapAt: number, bytes: ReturnType<typeof asm>) =>
    asm`${address.get} ${address.get} v128.load ${mapAt} ${bytes} v128.or v128.store ${mapAt}`;
  const note = builder.addFunction(
    noting,
    asm`
      ${position.get} ${position.get} i32.load8_u ${regionsAt}
      i32.const 1 ${reaches(input.start)} ${reaches(output.start)} ${reaches(dataStart)} i32.add i32.add i32.shl
      i32.or i32.store8 ${regionsAt}
      ${reaches(dataStart)} ${address.get} i32.const ${input.start} i32.sub i32.const ${inputBytesOf(abi)} i32.lt_u
      i32.or br_if 0
      ${mark(storedAt, stored.get)} ${mark(touchedAt, touched.get)}
      ${mark(unstoredAt, asm`${touched.get} ${address.get} v128.load ${storedAt} v128.andnot`)}`,
  );

  addSliceLoop(builder, program, workload, (at) => ({
    canonicalNans: true,
    beforeCall: [
      [scratch, output].map(({ start, end }) => [
        zeroCode({ start, end }),
        zeroCode({ start: storedAt + start, end: storedAt + end }),
      ]),
      copyCode(inputBytesOf(abi), [at.get, 0], [asm`i32.const 0`, input.start]),
    ],
    rewrite(instruction, scope) {
      const { op, offset } = instruction;
      if (!op.access) return undefined;
      const bytes = 2n ** BigInt(8 * op.width) - 1n;
      return withAddress(
        instruction,
        scope,
        ({ get }) => asm`${get} i32.const ${offset} i32.add i32.const ${instruction.position}
          v128.const ${bytes} v128.const ${op.access === "store" ? bytes : 0} call ${note} ${get}`,
      );
    },
  }));

  const { memory } = runSlices(builder.build(), workload);
  const hull = (mapAt: number, { start, end }: ByteRange): ByteRange => {
    const map = memory.subarray(mapAt + start, mapAt + end);
    const [first, last] = [map.findIndex(Boolean), map.findLastIndex(Boolean)];
    if (first < 0) return { start, end: start };
    return { start: start + (first & -VECTOR_BYTES), end: start + (last & -VECTOR_BYTES) + VECTOR_BYTES };
  };
  return {
    regions: Object.fromEntries(sites.map(({ position }) => [position, memory[regionsAt + position]])),
    scratch: hull(touchedAt, scratch),
    output: hull(touchedAt, output),
    readAsZero: [scratch, output].map((range) => hull(unstoredAt, range)),
  };
}
