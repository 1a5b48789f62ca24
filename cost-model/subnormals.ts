import { asm, type Code, encode } from "../wasm/assembler.js";
import type { Scope } from "../wasm/module-builder.js";
import { opcodeNamed } from "../wasm/opcodes.js";
import type { Instruction } from "../wasm/program.js";

/** The least normal number, in each lane. */
const LEAST_NORMAL = {
  f32x4: 0x00800000_00800000_00800000_00800000n,
  f64x2: 0x0010000000000000_0010000000000000n,
};

/** Intel's processors leave these to microcode when they meet a subnormal number. */
export function slowsOnSubnormals({ op }: Instruction): boolean {
  return /^f\w+\.(mul|div|sqrt)$/.test(op.name);
}

/**
 * Goes before such an instruction, and leaves its operands as they were. `count` is given code that leaves 1 if
 * some lane of an operand or of the result is subnormal, or else 0.
 */
export function noteSubnormals({ op }: Instruction, scope: Scope, count: (isSlow: Code) => Code): Code {
  const [type] = op.results;
  const shape = op.name.startsWith("f32") ? "f32x4" : "f64x2";
  const onLanes = (verb: string) => encode(opcodeNamed(`${shape}.${verb}`));
  const operands = op.params.map((_, index) => scope.temporary(`float ${index}`, type));
  const all = operands.map(({ get }) => get);
  const size = scope.temporary("size", "v128");
  const subnormalLanes = (value: Code) => asm`
    ${value} ${type === "v128" ? [] : onLanes("splat")} ${onLanes("abs")} ${size.tee}
    v128.const ${LEAST_NORMAL[shape]} ${onLanes("lt")} ${size.get} v128.const 0 ${onLanes("ne")} v128.and`;
  const inOperands = all.map((operand) => asm`${subnormalLanes(operand)} v128.or`);
  return [
    operands.toReversed().map(({ set }) => set),
    count(asm`${subnormalLanes([all, encode(op)])} ${inOperands} v128.any_true`),
    all,
  ];
}
