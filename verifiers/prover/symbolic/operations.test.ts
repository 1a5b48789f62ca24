import fc from "fast-check";
import { expect, test } from "vitest";
import { assembleWat } from "../../../compilers/wat/compile.js";
import { STEP_ABI } from "../../../testing/rules-1.js";
import { observeInV8, observeSymbolically } from "../../../testing/symbolic-run.js";
import { admitted } from "../../../wasm/admit.js";
import { isFloatArithmetic, OPCODES } from "../../../wasm/opcodes.js";

const MODELLED = OPCODES.filter((op) => op.params.length + op.results.length > 0 && !isFloatArithmetic(op));

/** 16 bytes of lanes of one width, often at the edges where signs, carries and saturation matter. */
const operand = fc.constantFrom(8, 16, 32, 64).chain((width) => {
  const top = 1n << BigInt(width - 1);
  const lane = fc.oneof(
    fc.constantFrom(0n, 1n, -1n, top, top - 1n, top + 1n, top >> 1n, 127n, 128n, 255n, 256n, -128n, -129n),
    fc.bigInt(0n, 70n),
    fc.noBias(fc.bigInt(0n, 2n * top - 1n)),
  );
  return fc
    .array(lane, { minLength: 128 / width, maxLength: 128 / width })
    .map((lanes) =>
      lanes.flatMap((n) => Array.from({ length: width / 8 }, (_, i) => Number((n >> BigInt(8 * i)) & 255n))),
    );
});
const operands = fc
  .tuple(operand, operand, operand)
  .map((parts) => Uint8Array.of(...parts.flat(), ...Array(16).fill(0)));

/** Pairs that chance would miss: equal operands, and the lowest number with -1 or with itself. */
const PAIRS = [4, 8, 2].flatMap((bytes) => {
  const lowest = (i) => (i % bytes === bytes - 1 ? 0x80 : 0);
  return [lowest, () => 0xff].map((second) =>
    Uint8Array.from({ length: 64 }, (_, i) => (i < 16 ? lowest(i) : second(i))),
  );
});

const draws = fc.array(fc.noBias(fc.nat(255)), { minLength: 16, maxLength: 16 });

function immediateOf(op, bytes, offset = 0) {
  const lanes = op.access ? 16 / op.width : Number(/x(\d+)/.exec(op.name)?.[1]);
  const hex = (count) => `0x${Buffer.from(bytes.slice(0, count)).toString("hex")}`;
  return {
    none: "",
    lane: bytes[0] % lanes,
    memory: `offset=${offset}`,
    "memory-lane": `offset=${offset} ${bytes[0] % lanes}`,
    i32: hex(4),
    i64: hex(8),
    f32: `-nan:${hex(2)}1`,
    f64: `${hex(4)}p-1060`,
    bytes16: op.name === "v128.const" ? `i8x16 ${bytes.join(" ")}` : bytes.map((byte) => byte % 32).join(" "),
  }[op.immediate];
}

/** Operands come from the window and the result goes to the output. `address` replaces the first operand. */
async function programOf(
  op,
  immediate,
  address,
  loadOf = (type, i) => `i32.const ${736 + 16 * i} ${type}.load`,
) {
  const loads = op.params.map(loadOf);
  if (address) loads[0] = address;
  const code = `${loads.join(" ")} ${op.name} ${immediate}`;
  const [result] = op.results;
  const text = `(module (memory 1) (data (i32.const 1024) "\\80tables\\ff hold \\9a\\bc\\de any bytes \\01\\02")
    (func (export "run") (param i32 i32) (result i32)
      ${result ? `local.get 1 ${code} ${result}.store` : code} i32.const 0))`;
  return admitted(await assembleWat(text), STEP_ABI);
}

function compare(program, windows) {
  const expected = windows.map(observeInV8(program));
  expect(observeSymbolically(program, windows)).toEqual(expected);
  return expected;
}

const windows = fc.array(operands, { minLength: 26, maxLength: 26 });
const sampledWindows = fc.sample(windows, 24).map((some) => [...some, ...PAIRS]);

test("every opcode that is not float arithmetic is covered here or with control flow", () => {
  const others = OPCODES.filter((op) => !isFloatArithmetic(op) && !MODELLED.includes(op));
  expect(others.map(({ name }) => name).join(" ")).toBe(
    "unreachable nop block loop if else end br br_if br_table return call drop select " +
      "local.get local.set local.tee global.get global.set",
  );
});

test.each(MODELLED.filter((op) => !op.access))("$name agrees with V8 on symbolic operands", async (op) => {
  await fc.assert(
    fc.asyncProperty(draws, fc.noBias(fc.constantFrom(...sampledWindows)), async (bytes, some) => {
      const seen = compare(await programOf(op, immediateOf(op, bytes)), some);
      expect(seen.filter((observed) => observed !== "fault").length).toBeGreaterThan(8);
    }),
    { numRuns: 4, endOnFailure: true },
  );
});

const vector = (i) => `(v128.load (i32.const ${736 + 16 * (i % 3)}))`;
const twoBits = (i) => `(i32.and (i32.load8_u (i32.const ${736 + 16 * i})) (i32.const 3))`;
const searched = (offset) => `(v128.load offset=${740 + offset} ${twoBits(0)})`;
const extreme = (name) => (i) =>
  `(${name} (${name.replace("max", "min")} ${vector(i)} ${vector(i + 1)}) ${vector(i + 2)})`;

/** Vectors that stay deferred, and a constant to go with them. */
const DEFERRED = [
  (i) => `(i8x16.swizzle ${vector(i)} (v128.and ${vector(i + 1)} (i8x16.splat (i32.const 17))))`,
  (i) =>
    `(i8x16.swizzle (i8x16.swizzle ${vector(i)} (v128.load offset=1043 ${twoBits(0)})) (v128.load offset=1042 ${twoBits(1)}))`,
  (i) => `(select (v128.load offset=740 ${twoBits(i)}) (v128.load offset=1024 ${twoBits(0)}) ${twoBits(2)})`,
  (i) =>
    `(v128.or (v128.or (v128.load offset=740 ${twoBits(i)}) (i16x8.min_u ${vector(0)} ${vector(1)})) (v128.and ${vector(2)} ${vector(i)}))`,
  (i) => `(v128.load offset=${1024 + i} ${twoBits(0)})`,
  (i) =>
    i === 1
      ? `(i16x8.max_s (i16x8.min_u ${searched(0)} ${searched(16)}) (i16x8.sub ${searched(0)} ${searched(7)}))`
      : searched(i),
  ...["i8x16", "i16x8", "i32x4"].flatMap((lanes) =>
    ["min_u", "max_u", "min_s", "max_s"].map((verb) => extreme(`${lanes}.${verb}`)),
  ),
];
const CONSTANT = "(v128.const i16x8 0 1 127 128 0x7fff 0x8000 0xff80 0xffff)";

test.each(MODELLED.filter((op) => !op.access && op.params.length > 0))(
  "$name agrees with V8 on deferred operands",
  async (op) => {
    // An extreme stays deferred only in an operation on lanes of its own width.
    const lanes = op.name.match(/i\d+x\d+/g)?.at(-1) ?? "i16x8";
    const vectors = DEFERRED.filter((make, n) => n < 6 || make(0).includes(lanes));
    const scalars = (type) => [
      (i) => `(${type}.load offset=${736 + 16 * i} ${twoBits(0)})`,
      ...(type.startsWith("i")
        ? [(i) => `(${type}.rotl (${type}.load (i32.const 740)) (${type}.load8_u (i32.const ${752 + i})))`]
        : []),
    ];
    const count = op.params.includes("v128") ? vectors.length : 2;
    for (let n = 0; n < count; n++) {
      const [bytes] = fc.sample(draws, { numRuns: 1, seed: 16 * MODELLED.indexOf(op) + n });
      const loadOf = (type, i) => {
        if (type === "v128" && op.params.length > 1 && (bytes[1] + i) % 3 === 0) return CONSTANT;
        const makers = type === "v128" ? vectors : scalars(type);
        return makers[n % makers.length](i);
      };
      compare(
        await programOf(op, immediateOf(op, bytes), undefined, loadOf),
        sampledWindows[bytes[2] % 24].slice(16),
      );
    }
  },
);

test.each(MODELLED.filter(({ name }) => /_sat_[su]$/.test(name) && /add|sub/.test(name)))(
  "$name agrees with V8 on a constant and an extreme, in either order",
  async (op) => {
    const lanes = op.name.split(".")[0];
    for (const verb of ["min_u", "max_u", "min_s", "max_s"]) {
      for (const place of [0, 1]) {
        const loadOf = (_, i) => (i === place ? CONSTANT : extreme(`${lanes}.${verb}`)(i));
        compare(await programOf(op, "", undefined, loadOf), sampledWindows[place].slice(16));
      }
    }
  },
);

test("a test for zero of vectors that were joined by or sees each of their bits", async () => {
  const op = MODELLED.find(({ name }) => name === "v128.any_true");
  const moved = `(v128.load offset=752 ${twoBits(3)})`;
  const joined = `(v128.or (v128.or ${vector(0)} ${moved}) (i16x8.max_u ${vector(2)} ${vector(2)}))`;
  const oneBit = Array.from({ length: 64 }, (_, at) => new Uint8Array(64).with(at, 1 << (at % 8)));
  const seen = compare(await programOf(op, "", joined), oneBit);
  expect(seen.filter(({ output }) => output.startsWith("01"))).toHaveLength(48);
});

/** Each is the middle of 32 addresses: around every edge of the memory rules, in a table, and past the page. */
const EDGES = [0, 672, 736, 800, 864, 1024, 1040, 65536, 2 ** 32];

test.each(MODELLED.filter((op) => op.access))("$name agrees with V8 at symbolic addresses", async (op) => {
  await fc.assert(
    fc.asyncProperty(draws, fc.constantFrom(...sampledWindows), async (bytes, some) => {
      const numbered = some.map((window, n) => window.with(63, n));
      const seen = [];
      for (const edge of EDGES) {
        // Part of the address is a static offset, which is added without wrapping.
        const offset = Math.min(edge, bytes[1] & 63);
        const address = `i32.const 799 i32.load8_u i32.const ${(edge - 17 - offset) | 0} i32.add`;
        seen.push(...compare(await programOf(op, immediateOf(op, bytes, offset), address), numbered));
      }
      expect(new Set(seen.map((observed) => observed === "fault")).size).toBe(2);
    }),
    { numRuns: 1, endOnFailure: true },
  );
});
