export interface Numerals {
  radix: 8 | 10 | 16;
  /** Which letters are hex digits. A spelling has one case. */
  letters?: "upper" | "lower" | "either";
}

export const RADIX_NAMES = { 8: "octal", 10: "decimal", 16: "hex" };

/** Each is the digits in the order of their values. */
export function alphabetsOf({ radix, letters = "lower" }: Numerals): string[] {
  const lower = "0123456789abcdef".slice(0, radix);
  return { lower: [lower], upper: [lower.toUpperCase()], either: [lower.toUpperCase(), lower] }[letters];
}

export function digitsOf(numerals: Numerals, value: number, least: number): string {
  const [alphabet] = alphabetsOf(numerals);
  const digits = value.toString(numerals.radix).padStart(least, "0");
  return [...digits].map((digit) => alphabet[Number.parseInt(digit, 16)]).join("");
}

export function digitsInWords({ radix, letters = "lower" }: Numerals): string {
  return `${RADIX_NAMES[radix]} digits${radix === 16 ? ` in ${letters} case` : ""}`;
}

/** How many digits the largest byte has. */
export function byteDigits({ radix }: Numerals): number {
  return radix === 16 ? 2 : 3;
}
