import type { Code } from "../../machinery/families/emit.js";
import { hex } from "../format.js";

/** Expressions on lanes of one width. It collects their constants, so that a function loads each only once. */
export class Lanes {
  readonly shape: string;
  readonly bits: number;
  readonly #constants = new Map<string, string>();

  constructor(readonly bytes: 2 | 4) {
    this.bits = 8 * bytes;
    this.shape = bytes === 2 ? "i16x8" : "i32x4";
  }

  /** A vector with this value in every lane, named after it. */
  all(value: number): string {
    const name = `x${value.toString(16).padStart(2 * this.bytes, "0")}`;
    this.#constants.set(name, `v128.load${this.bits}_splat(memory.data<u${this.bits}>([${hex(value)}]))`);
    return name;
  }

  everyByte(value: number): string {
    return this.all(value * (this.bytes === 2 ? 0x0101 : 0x01010101));
  }

  named(name: string, bytes: readonly number[]): string {
    const padded = [...bytes, ...Array(16 - bytes.length).fill(0)];
    this.#constants.set(name, `v128.load(memory.data<u8>([${padded.join(", ")}]))`);
    return name;
  }

  op(name: string, ...operands: (string | number)[]): string {
    return `${this.shape}.${name}(${operands.join(", ")})`;
  }

  declarations(): Code {
    return [...this.#constants].map(([name, value]) => `const ${name} = ${value};`);
  }
}

export function either(vectors: readonly string[]): string {
  return vectors.reduce((a, b) => `v128.or(${a}, ${b})`);
}
