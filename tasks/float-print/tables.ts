import type { Regions } from "../machinery/generated.js";
import { packText, tablesCode, tabulate } from "../machinery/tables/text-table.js";

const LEAST_EXPONENT = -45;
const GREATEST_EXPONENT = 38;
/** 2^24 × 10 / 10^6 is just over this. */
const GREATEST_HEAD = 167;

/** floor(2^twos × 10^tens), exactly. */
function power(twos: number, tens: number): bigint {
  const part = (sign: number): bigint =>
    2n ** BigInt(Math.max(0, sign * twos)) * 10n ** BigInt(Math.max(0, sign * tens));
  return part(1) / part(-1);
}

/** An entry for each exponent field: neighbouring floats are 2^q apart, and 10^k <= 2^q < 10^(k + 1). */
function byExponentField(entry: (q: number, k: number) => bigint): bigint[] {
  return tabulate(256, (field) => {
    if (field === 0 || field === 255) return 0n;
    const q = field - 150;
    let k = LEAST_EXPONENT;
    while (power(q, -(k + 1)) > 0n) k++;
    return entry(q, k);
  });
}

/** The excess, 768 to 1280 a step of the significand, is 0.08 to 0.3 of the last digit of a normal float. */
function scale(q: number, k: number): bigint {
  const roundedUp = (power(q + 56, -(k + 6)) / 256n + 4n) * 256n;
  // A head of one digit is two bytes long, and makes the exponent k + 6.
  return roundedUp + BigInt(k + 6 - 2 - LEAST_EXPONENT);
}

function head(value: number): bigint {
  const digits = String(value);
  const text = `${digits[0]}.${digits.slice(1)}`;
  const trimmed = text.replace(/\.?0*$/, "");
  const change = BigInt.asUintN(8, BigInt(trimmed.length - text.length));
  return packText(text) | (BigInt(text.length) << 32n) | (change << 56n);
}

function triple(value: number): bigint {
  const text = String(value).padStart(3, "0");
  return packText(text) | (BigInt(text.replace(/0+$/, "").length) << 24n);
}

function exponent(index: number): bigint {
  const text = `e${LEAST_EXPONENT + index}`;
  return packText(text) | (BigInt(text.length) << 32n);
}

export function generate(): Regions {
  const code = tablesCode([
    {
      name: "SPACINGS",
      comment: "By exponent field: 2^q / 10^(k + 1) × 2^64, made odd; 0 for the fields 0 and 255.",
      type: "u64",
      values: byExponentField((q, k) => power(q + 64, -(k + 1)) | 1n),
    },
    {
      name: "SCALES",
      comment:
        "By exponent field: 2^q / 10^(k + 6) × 2^56, plus 768 to 1280. The low byte is the decade, k + 49.",
      type: "u64",
      values: byExponentField(scale),
    },
    {
      name: "HEADS",
      comment:
        'For 0 to 167, as in "8.", "1.2" and "1.67". Byte 4 is the length, and byte 7 is what it changes by\n' +
        "without trailing zeros and point.",
      type: "u64",
      values: tabulate(GREATEST_HEAD + 1, head),
    },
    {
      name: "TRIPLES",
      comment: 'The texts "000" to "999". Byte 3 is the length without trailing zeros.',
      type: "u32",
      values: tabulate(1000, triple),
    },
    {
      name: "EXPONENTS",
      comment: 'The texts "e-45" to "e38". Byte 4 is the length.',
      type: "u64",
      values: tabulate(GREATEST_EXPONENT - LEAST_EXPONENT + 1, exponent),
    },
  ]);
  return { "v1/given.ts": code };
}
