import { seededRandom } from "../../base/random.js";
import { bitsOfFloat } from "./float-bits.js";
import type { NumberSignature } from "./signature.js";

const SPREAD_INPUTS = 2 ** 19;
const GOLDEN_STEP = 0x9e3779b9;

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);
const withNeighbours = (values: number[]) => values.flatMap((value) => [value, value - 1, value + 1]);

function integerEdges(): number[] {
  const powersOfTwo = upTo(33).map((bits) => 2 ** bits);
  return withNeighbours([
    ...upTo(1024),
    ...upTo(10).flatMap((zeros) => upTo(100).map((lead) => lead * 10 ** zeros)),
    ...powersOfTwo.flatMap((high) => powersOfTwo.flatMap((low) => [high + low, high - low])),
  ]);
}

function floatEdges(): number[] {
  const positive = withNeighbours([
    ...upTo(256).flatMap((exponent) =>
      [0, ...upTo(23).map((bit) => 2 ** bit)].map((m) => exponent * 2 ** 23 + m),
    ),
    ...upTo(85).flatMap((power) => upTo(10).map((lead) => bitsOfFloat(Number(`${lead}e${power - 46}`)))),
    ...upTo(1024).map(bitsOfFloat),
  ]);
  return [...positive, ...positive.map((bits) => bits + 2 ** 31), 2 ** 32 - 1];
}

/** Where code tends to change its ways: small numbers, powers of two and ten, each float exponent, NaNs. */
export function edgeInputs({ input, domainBits }: NumberSignature): Uint32Array {
  const size = 2 ** domainBits;
  const edges = input === "f32" ? floatEdges() : integerEdges();
  return new Uint32Array(edges.filter((bits) => bits >= 0 && bits < size));
}

/** Inputs from all over the domain, whatever the workload favours. A small domain is taken whole. */
export function spreadInputs({ input, domainBits }: NumberSignature): Uint32Array {
  if (2 ** domainBits <= SPREAD_INPUTS) return Uint32Array.from(upTo(2 ** domainBits));
  const random = seededRandom(domainBits);
  const inputs = new Uint32Array(SPREAD_INPUTS);
  for (let index = 0; index < SPREAD_INPUTS; index++) {
    const even = Math.imul(index, GOLDEN_STEP) >>> (32 - domainBits);
    // Even steps almost never meet a small integer or a float with few bits set, so a quarter are made so.
    if (index % 4) inputs[index] = even;
    else inputs[index] = input === "f32" ? even & (-1 << (random() % 23)) : even >>> (random() % domainBits);
  }
  return inputs;
}
