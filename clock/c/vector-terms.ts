import { asm, type Code, encode } from "../../wasm/assembler.js";
import type { Scope } from "../../wasm/module-builder.js";
import { type Opcode, opcodeNamed } from "../../wasm/opcodes.js";

const LEAST_I16S = 0x8000_8000_8000_8000_8000_8000_8000_8000n;

/** The same result by other instructions, for those that SIMDe 0.7.4 gets wrong on some operands or processors. */
export function inSafeTerms(op: Opcode, scope: Scope): Code | undefined {
  const [shape, name] = op.name.split(".");
  const own = (operation: string) => encode(opcodeNamed(`${shape}.${operation}`));
  const temporary = (role: string) => scope.temporary(role, "v128");

  if (/^i\d+x/.test(shape) && /^sh[lr]/.test(name))
    return asm`i32.const ${Number.parseInt(shape.slice(1), 10) - 1} i32.and ${encode(op)}`;
  if (/^f\d+x\d\.(min|max)$/.test(op.name)) {
    // The two orders differ only for zeros and NaNs, where their union is -0 or a NaN, as a minimum needs.
    const [a, b, flip] = [temporary("a"), temporary("b"), name === "max" ? own("neg") : []];
    return asm`${flip} ${b.set} ${flip} ${a.tee} ${b.get} ${own("pmin")} ${b.get} ${a.get} ${own("pmin")} v128.or ${flip}`;
  }
  switch (op.name) {
    case "f64x2.ceil":
      return asm`f64x2.neg f64x2.floor f64x2.neg`;
    case "i64x2.all_true":
      return asm`v128.const 0 i64x2.eq v128.any_true i32.eqz`;
    // No product rounds to -32768. SIMDe gives that in place of 32767.
    case "i16x8.q15mulr_sat_s": {
      const product = temporary("a");
      return asm`${encode(op)} ${product.tee} ${product.get} v128.const ${LEAST_I16S} i16x8.eq v128.xor`;
    }
    default:
      return undefined;
  }
}
