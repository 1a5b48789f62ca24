import type { Regions } from "../machinery/generated.js";
import { lastStepOfCells, packText, tablesCode, tabulate } from "../machinery/tables/text-table.js";

function lengthStep(leadingZeros: number): bigint {
  const smallest = leadingZeros === 32 ? 0 : 2 ** (31 - leadingZeros);
  const length = BigInt(String(smallest).length);
  const nextPower = 10n ** length;
  return (length << 32n) + (nextPower < 2n ** 32n ? 2n ** 32n - nextPower : 0n);
}

export function generate(): Regions {
  const code = tablesCode([
    {
      name: "LENGTH_STEPS",
      comment: "By leading zeros: the least length × 2^32, plus 2^32 - 10^length if that is positive.",
      type: "u64",
      values: tabulate(33, lengthStep),
    },
    {
      name: "GATHER",
      comment: "Where the ten digits lie in the vector, then zeros to fill a load from any of them.",
      type: "u8",
      values: tabulate(25, (digit) => (digit < 10 ? BigInt(digit + Math.floor(digit / 3)) : 0n)),
    },
    {
      name: "TENTHS",
      comment: "By 32nds: the digit of the last tenth that starts before this 32nd ends.",
      type: "u8",
      values: lastStepOfCells(32, 10).map((digit) => packText(String(digit))),
    },
    {
      name: "TRIPLES",
      comment: 'The texts "000" to "999".',
      type: "u32",
      values: tabulate(1000, (n) => packText(String(n).padStart(3, "0"))),
    },
  ]);
  return { "v1/given.ts": code };
}
