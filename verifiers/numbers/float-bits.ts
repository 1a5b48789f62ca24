const view = new DataView(new ArrayBuffer(4));
const SIGN = 0x80000000;
const INFINITY = 0x7f800000;

/** The bits of the f32 nearest to a number. */
export function bitsOfFloat(value: number): number {
  view.setFloat32(0, value);
  return view.getUint32(0);
}

export function floatOfBits(bits: number): number {
  view.setUint32(0, bits);
  return view.getFloat32(0);
}

export function isNanBits(bits: number): boolean {
  return (bits & ~SIGN) > INFINITY;
}

/** The bits of the f32 nearest to a decimal such as "-1.5e3", "inf" or "NaN"; undefined for other text. */
export function parseFloatBits(text: string): number | undefined {
  if (/^nan$/i.test(text)) return 0x7fc00000;
  const match = /^([+-]?)(?:(inf|infinity)|(?=\.?\d)(\d*)\.?(\d*)(?:e([+-]?\d+))?)$/i.exec(text);
  if (!match) return undefined;
  const [, sign, infinite, whole, fraction, exponent = "0"] = match;
  const magnitude = infinite ? INFINITY : nearestFloat(whole + fraction, Number(exponent) - fraction.length);
  return magnitude + (sign === "-" ? SIGN : 0);
}

/** Rounding to a double first goes wrong only where that lands midway between two floats, as 7.038531e-26 does. */
function nearestFloat(digits: string, exponent: number): number {
  const double = Number(`${digits}e${Math.max(-1e9, Math.min(exponent, 1e9))}`);
  if (double === Infinity) return INFINITY;
  const bits = bitsOfFloat(double);
  const below = floatOfBits(bits) > double ? bits - 1 : bits;
  const above = below + 1 === INFINITY ? 2 ** 128 : floatOfBits(below + 1);
  if (double !== (floatOfBits(below) + above) / 2) return bits;

  // Every midpoint is a whole multiple of 2^-150.
  const decimal = (BigInt(digits) * 10n ** BigInt(Math.max(exponent, 0))) << 150n;
  const midpoint = BigInt(double * 2 ** 150) * 10n ** BigInt(Math.max(-exponent, 0));
  if (decimal === midpoint) return bits;
  return decimal < midpoint ? below : below + 1;
}

/** A short decimal that reads back as these bits. */
export function floatText(bits: number): string {
  const value = floatOfBits(bits);
  if (bits === SIGN) return "-0";
  if (!Number.isFinite(value)) return String(value).replace("Infinity", "inf");
  let digits = 1;
  while (parseFloatBits(value.toPrecision(digits)) !== bits) digits++;
  return String(Number(value.toPrecision(digits)));
}
