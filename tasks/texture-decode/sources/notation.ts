interface Notion {
  /** How the spec calls it, and what it says of it. */
  call: string;
  meaning: string;
  /** In AssemblyScript, unless it is built in. */
  source?: string;
  value: (...values: never[]) => number;
}

function inline(head: string, body: string): string {
  return `@inline function ${head}: i32 {\n  ${body}\n}`;
}

/** The functions that formulas may call. */
export const NOTATION: Record<string, Notion> = {
  min: { call: "min(a, b)", meaning: "the smaller of a and b", value: Math.min },
  max: { call: "max(a, b)", meaning: "the greater of a and b", value: Math.max },
  bits: {
    call: "bits(F, at, n)",
    meaning: "the n bits of the field F from its bit `at` upward. Bits above the field are 0",
    source: inline("bits(list: u64, at: i32, n: i32)", "return i32(list >> u64(at)) & ((1 << n) - 1);"),
    value: (list: bigint, at: number, n: number) => Number(BigInt.asUintN(n, list >> BigInt(at))),
  },
  one: {
    call: "one(condition)",
    meaning: "1 if the condition holds, or else 0",
    source: inline("one(condition: bool)", "return i32(condition);"),
    value: Number,
  },
  pick: {
    call: "pick(k, v0, v1, …)",
    meaning: "v0 if k is 0, v1 if k is 1, and so on",
    source: inline(
      "pick(k: i32, v0: i32, v1: i32, v2: i32 = v0, v3: i32 = v1)",
      "return select<i32>(select<i32>(v3, v2, k & 1), select<i32>(v1, v0, k & 1), k & 2);",
    ),
    value: (k: number, ...values: number[]) => values[k],
  },
  div: {
    call: "div(a, b)",
    meaning: "a / b, rounded down",
    source: inline("div(a: i32, b: i32)", "return i32(u32(a) / u32(b));"),
    value: (a: number, b: number) => Math.floor(a / b),
  },
  mod: {
    call: "mod(a, b)",
    meaning: "the remainder of a / b",
    source: inline("mod(a: i32, b: i32)", "return i32(u32(a) % u32(b));"),
    value: (a: number, b: number) => a % b,
  },
  root: {
    call: "root(v)",
    meaning: "the square root of v, rounded down",
    source: inline("root(v: i32)", "return i32(sqrt<f32>(f32(v)));"),
    value: (v: number) => Math.floor(Math.sqrt(v)),
  },
  clamp: {
    call: "clamp(v)",
    meaning: "0 if v is below 0, 255 if it is above 255, or else v",
    source: inline("clamp(v: i32)", "return min(max(v, 0), 255);"),
    value: (v: number) => Math.min(Math.max(v, 0), 255),
  },
  signed: {
    call: "signed(v, n)",
    meaning: "the n bits of v, read in two's complement",
    source: inline("signed(v: i32, n: i32)", "return (v << (32 - n)) >> (32 - n);"),
    value: (v: number, n: number) => (v >> (n - 1) ? v - (1 << n) : v),
  },
  widen: {
    call: "widen(v, n)",
    meaning:
      "the n bits of v written again and again, and cut to the first 8: widen(0b10110, 5) is 0b10110101",
    source: inline(
      "widen(v: i32, n: i32)",
      "return n == 3 ? (v * 73) >> 1 : (v << (8 - n)) | (v >> (2 * n - 8));",
    ),
    value: (v: number, n: number) => Number.parseInt(v.toString(2).padStart(n, "0").repeat(3).slice(0, 8), 2),
  },
  stretch: {
    call: "stretch(v, n)",
    meaning: "0 if v is 0, 1023 if v is 2^n − 1, or else `(2 * v + 1) << (9 - n)`",
    source: inline(
      "stretch(v: i32, n: i32)",
      "return select<i32>(0, select<i32>(1023, (2 * v + 1) << (9 - n), v == (1 << n) - 1), v == 0);",
    ),
    value: (v: number, n: number) => (v === 0 ? 0 : v === (1 << n) - 1 ? 1023 : (2 * v + 1) << (9 - n)),
  },
  unfloat: {
    call: "unfloat(v, n)",
    meaning: "with e = `v >> n` and m = the low n bits of v: m if e is 0, or else (2^n + m) × 2^(e − 1)",
    source: inline(
      "unfloat(v: i32, n: i32)",
      "const shift = max((v >> n) - 1, 0);\n  return (v - (shift << n)) << shift;",
    ),
    value: (v: number, n: number) => (v >> n ? ((1 << n) + (v % (1 << n))) << ((v >> n) - 1) : v),
  },
  between: {
    call: "between(a, b, f)",
    meaning: "`a * (16 - f) + b * f`",
    source: inline("between(a: i32, b: i32, f: i32)", "return a * (16 - f) + b * f;"),
    value: (a: number, b: number, f: number) => a * (16 - f) + b * f,
  },
  mix: {
    call: "mix(a, b, w)",
    meaning: "`(a * (64 - w) + b * w + 32) >> 6`",
    source: inline("mix(a: i32, b: i32, w: i32)", "return (a * (64 - w) + b * w + 32) >> 6;"),
    value: (a: number, b: number, w: number) => (a * (64 - w) + b * w + 32) >> 6,
  },
};

export const SCALAR_HELPERS: Record<string, string> = Object.fromEntries(
  Object.entries(NOTATION).flatMap(([name, { source }]) => (source ? [[name, source]] : [])),
);
