import { capitalised, type Printer, type QuickCode } from "../isa.js";

type Digits = Omit<QuickCode, "call"> & { name: string };

const THREE_DIGITS: Digits = {
  name: "putThreeDigits",
  reach: 4,
  declarations: [
    `// The digits of each number below 1000, with their count in the top byte.
const SHORT_DECIMALS = memory.data(4000, 4);
@inline function putThreeDigits(at: usize, value: u32): usize {
  const entry = load<u32>(value << 2, SHORT_DECIMALS);
  store<u32>(at, entry);
  return at + (entry >> 24);
}`,
  ],
  tables: [
    `for (let n = 0; n < 1000; n++) {
  const count = 1 + i32(n > 9) + i32(n > 99);
  const padded = 0x303030 + n / 100 + (((n / 10) % 10) << 8) + ((n % 10) << 16);
  store<u32>(SHORT_DECIMALS + 4 * n, (padded >> (24 - 8 * count)) | (count << 24));
}`,
  ],
};

const SIX_DIGITS: Digits = {
  name: "putSixDigits",
  reach: 8,
  declarations: [
    `// Three digits at a time, as values. Counting zero bits then finds the leading zeros.
const TRIPLES = memory.data(4000, 4);
@inline function putSixDigits(at: usize, value: u32): usize {
  const high = u32((u64(value) * 4294968) >> 32);
  const digits = u64(load<u32>(high << 2, TRIPLES)) | (u64(load<u32>((value - 1000 * high) << 2, TRIPLES)) << 24);
  const skipped = ctz<u64>(digits | 0x10000000000) & 56;
  store<u64>(at, (digits | 0x303030303030) >> skipped);
  return at + 6 - usize(skipped >> 3);
}`,
  ],
  tables: [
    "for (let n = 0; n < 1000; n++) store<u32>(TRIPLES + 4 * n, n / 100 + (((n / 10) % 10) << 8) + ((n % 10) << 16));",
  ],
};

export const FOUR_NIBBLES: Digits = {
  name: "putFourNibbles",
  reach: 4,
  declarations: [
    `const HEX_PAIRS = memory.data(512, 2);
@inline function putFourNibbles(at: usize, value: u32): usize {
  const digits = u32(load<u16>((value >> 8) << 1, HEX_PAIRS)) | (u32(load<u16>((value & 255) << 1, HEX_PAIRS)) << 16);
  const zeros = clz<u32>(value | 1) >> 2;
  store<u32>(at, digits >> (zeros << 3));
  return at + 8 - zeros;
}`,
  ],
  tables: [
    `for (let n = 0; n < 512; n++) {
  const nibble = n & 1 ? (n >> 1) & 15 : n >> 5;
  store<u8>(HEX_PAIRS + n, nibble + (nibble < 10 ? 48 : 87));
}`,
  ],
};

const EIGHT_NIBBLES: Digits = {
  name: "putEightNibbles",
  reach: 8,
  declarations: [
    `// Shifts the leading zeros out, gives each nibble a lane, and looks all eight up at once.
@inline function putEightNibbles(at: usize, value: u32): usize {
  const skipped = clz<u32>(value | 1) & 28;
  const low = i32x4.splat(value << skipped);
  const nibbles = i8x16.shuffle(i32x4.shr_u(low, 4), low, 3, 19, 2, 18, 1, 17, 0, 16, 0, 0, 0, 0, 0, 0, 0, 0);
  const alphabet = i8x16(48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 97, 98, 99, 100, 101, 102);
  v128.store64_lane(at, i8x16.swizzle(alphabet, v128.and(nibbles, i8x16.splat(15))), 0);
  return at + 8 - (skipped >> 2);
}`,
  ],
  tables: [],
};

const PUT_SIGN = {
  minus: `@inline function putMinus(at: usize, value: i32): usize {
  store<u8>(at, 45);
  return at + (value >>> 31);
}`,
  either: `@inline function putSign(at: usize, value: i32): usize {
  store<u8>(at, 43 + ((value >>> 31) << 1));
  return at + 1;
}`,
};

const PUT_PREFIX = {
  always: `@inline function putHexPrefix(at: usize): usize {
  store<u16>(at, 0x7830);
  return at + 2;
}`,
  aboveNine: `@inline function putPrefixAboveNine(at: usize, value: u32): usize {
  store<u16>(at, 0x7830);
  return select<usize>(at + 2, at, value > 9);
}`,
};

interface Style {
  name: string;
  spec: string;
  /** Without it, the digits are decimal. */
  prefix?: keyof typeof PUT_PREFIX;
  plus?: boolean;
}

function numberPrinter({ name, spec, prefix, plus }: Style): Printer {
  const leastPrefixed = prefix === "aboveNine" ? 10 : 0;
  return {
    name,
    spec: `${spec} It has no leading zeros.`,
    text(value) {
      const size = Math.abs(value);
      const sign = value < 0 ? "-" : plus ? "+" : "";
      return sign + (prefix && size >= leastPrefixed ? `0x${size.toString(16)}` : size);
    },
    literal: [
      `function put${capitalised(name)}(value: i64): void {`,
      '  if (value < 0) put("-");',
      !!plus && '  else put("+");',
      !!prefix && `  ${leastPrefixed ? "if (abs(value) > 9) " : ""}put("0x");`,
      `  putDigits(u32(abs(value)), ${prefix ? 16 : 10});`,
      "}",
    ],
    quick({ least, most }) {
      const largest = Math.max(-least, most);
      const [narrow, wide] = prefix ? [FOUR_NIBBLES, EIGHT_NIBBLES] : [THREE_DIGITS, SIX_DIGITS];
      const digits = largest < (prefix ? 0x10000 : 1000) ? narrow : wide;
      const sign = plus ? "either" : least < 0 ? "minus" : undefined;
      return {
        call(at, value) {
          const size = least < 0 ? `abs<i32>(${value})` : value;
          let start = sign ? `${plus ? "putSign" : "putMinus"}(${at}, ${value})` : at;
          if (prefix)
            start = leastPrefixed ? `putPrefixAboveNine(${start}, ${size})` : `putHexPrefix(${start})`;
          return `${digits.name}(${start}, ${size})`;
        },
        reach: (sign ? 1 : 0) + (prefix ? 2 : 0) + digits.reach,
        declarations: [
          ...digits.declarations,
          ...(sign ? [PUT_SIGN[sign]] : []),
          ...(prefix ? [PUT_PREFIX[prefix]] : []),
        ],
        tables: digits.tables,
      };
    },
  };
}

export const NUMBER_PRINTERS: Printer[] = [
  numberPrinter({ name: "dec", spec: "Decimal, after `-` if it is negative." }),
  numberPrinter({ name: "hex", spec: "`-` if it is negative, `0x`, and lower-case hex.", prefix: "always" }),
  numberPrinter({
    name: "num",
    spec: "`-` if it is negative. Then one digit for a size of up to 9, and else `0x` and lower-case hex.",
    prefix: "aboveNine",
  }),
  numberPrinter({
    name: "rel",
    spec: "`-` if it is negative and else `+`, then `0x` and lower-case hex.",
    prefix: "always",
    plus: true,
  }),
];
