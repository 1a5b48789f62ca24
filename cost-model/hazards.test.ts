import fc from "fast-check";
import { expect, test } from "vitest";
import { assembleWat } from "../compilers/wat/compile.js";
import { RULES_1 } from "../rules/versions.js";
import { abiOf } from "../verifiers/numbers/signature.js";
import { admitted } from "../wasm/admit.js";
import { GuardedProgram } from "../wasm/guarded-program.js";
import { OPCODES } from "../wasm/opcodes.js";
import { Meter, totalCost } from "./meter.js";
import { breakDown } from "./profile.js";

const abi = abiOf({ input: "u32", output: "text", domainBits: 32 }, RULES_1);
const TYPES = ["i32", "i64", "f32", "f64", "v128"];
const LOCALS = TYPES.map((type) => `(local $${type} ${type})`).join(" ");

async function metered(body, { mode = "plain", helper = "" } = {}) {
  const bytes = await assembleWat(`(module (memory 1)
    (func $helper (param $x i32) ${LOCALS} ${helper})
    (func (export "run") (param $x i32) (param i32) (result i32) ${LOCALS} ${body} i32.const 0))`);
  const program = admitted(bytes, abi);
  const meter = new Meter(program);
  const guarded = new GuardedProgram(program, abi, { mode, probe: meter.attach });
  const charges = () => meter.read(guarded.memory);
  const countsOf = (term) =>
    charges()
      .filter((charge) => charge.term === term && charge.counts[0] > 0)
      .sort((a, b) => a.instruction.position - b.instruction.position)
      .map(({ counts }) => counts[0]);
  return { program, guarded, charges, countsOf };
}

/** Its address is base + (x >> shift & mask), and `split` of the base is a static offset. */
const access = (kind) =>
  fc.record({
    op: fc.constantFrom(...OPCODES.filter((op) => op.access === kind)),
    base: fc.constantFrom(0, 2, 24, 28, 640, 992, 1000, ...(kind === "load" ? [985, 1012, 1020, 2000] : [])),
    split: fc.boolean(),
    shift: fc.nat(8),
    mask: fc.constantFrom(0, 1, 4, 7),
  });
const select = fc.record({ type: fc.constantFrom(...TYPES), shift: fc.nat(8) });
const steps = fc.array(fc.oneof(access("load"), access("store"), select), { maxLength: 30, size: "max" });

function stepText({ op, base, split, shift, mask, type }) {
  const bits = (kept) => `local.get $x i32.const ${shift} i32.shr_u i32.const ${kept} i32.and`;
  if (!op) return `local.get $${type} local.get $${type} ${bits(3)} select drop`;
  return `${bits(mask)} i32.const ${split ? 0 : base} i32.add ${op.params[1] ? `local.get $${op.params[1]}` : ""}
    ${op.name} offset=${split ? base : 0} ${op.immediate === "memory-lane" ? 0 : ""} ${op.access === "load" ? "drop" : ""}`;
}

/** The rules as TASK.md states them, with a list of each call's stores. It shares nothing with the meter. */
function countNaively(steps, inputs) {
  const [stalls, flips, lastWay] = [steps.map(() => 0), steps.map(() => 0), []];
  let forwarded = 0;
  for (const x of inputs) {
    const stores = [];
    for (const [index, { op, base, shift, mask, type }] of steps.entries()) {
      if (!op) {
        const way = ((x >> shift) & 3) !== 0;
        if (!type.startsWith("i") && lastWay[index] === !way) flips[index]++;
        lastWay[index] = way;
        continue;
      }
      const start = base + ((x >> shift) & mask);
      const end = start + op.width;
      const latest = stores.findLast((store) => store.start < end && start < store.end);
      if (op.access === "store") stores.push({ start, end });
      else if (latest && (start < latest.start || end > latest.end)) stalls[index]++;
      else if (latest) forwarded++;
    }
  }
  return { stalls: stalls.filter(Boolean), flips: flips.filter(Boolean), forwarded };
}

test("stalls and the flips of selects agree with a naive counter, at every instruction", async () => {
  const seen = { stalls: 0, flips: 0, forwarded: 0 };
  const inputs = fc.array(fc.nat(4095), { minLength: 2, maxLength: 12 });
  const property = fc.asyncProperty(steps, steps, inputs, async (first, second, inputs) => {
    const naive = countNaively([...first, ...second], inputs);
    for (const mode of ["plain", "fast"]) {
      const body = `local.get $x call $helper ${second.map(stepText).join("\n")}`;
      const { guarded, countsOf } = await metered(body, { mode, helper: first.map(stepText).join("\n") });
      for (const input of inputs) expect(guarded.call(input)).not.toHaveProperty("fault");
      expect([countsOf("stall"), countsOf("flip")]).toEqual([naive.stalls, naive.flips]);
    }
    seen.stalls += naive.stalls.length;
    seen.flips += naive.flips.length;
    seen.forwarded += naive.forwarded;
  });
  await fc.assert(property, { numRuns: 150 });
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(100);
});

const store = (name, address) => `i32.const ${address} local.get $${name.split(".")[0]} ${name}`;
const load = (name, address) => `i32.const ${address} ${name} drop`;

test.each([
  ["is wider than the store", [store("i32.store", 0), load("i64.load", 0)], 1],
  ["straddles two stores", [store("i32.store", 0), store("i32.store", 4), load("i32.load", 2)], 1],
  ["starts before the store", [store("v128.store", 4), load("i32.load", 2)], 1],
  [
    "has one byte from a later store",
    [store("i64.store", 0), store("i32.store8", 3), load("i64.load", 0)],
    1,
  ],
  ["lies within the store", [store("v128.store", 0), load("i64.load", 5)], 0],
  ["lies within the later store", [store("i32.store8", 3), store("i64.store", 0), load("i64.load", 0)], 0],
  ["lies beside the store", [store("i32.store", 0), load("i32.load", 4)], 0],
  ["comes before the store, in every call", [load("i64.load", 0), store("i32.store", 0)], 0],
])("a load that %s", async (_, body, stalls) => {
  const { guarded, charges } = await metered(body.join("\n"));
  for (const input of [0, 1, 2]) guarded.call(input);
  expect(totalCost(charges())).toBe(3 * (2 * body.length + stalls * RULES_1.cost.stall));
});

test("a forbidden address is still a fault, and reaches none of the meter's counts", async () => {
  const body = "local.get $x local.get $v128 v128.store offset=8 local.get $x i64.load offset=4 drop";
  const { guarded, charges } = await metered(body);
  for (const address of [1008, 1015, 1016, 1100, 65536, 2 ** 32 - 8, 2 ** 32 - 1100]) {
    expect(guarded.call(address)).toHaveProperty("fault");
  }
  expect(guarded.call(0)).toEqual({ result: 0 });
  for (const { term, counts } of charges()) expect(counts).toEqual([term === "stall" ? 1 : 8]);
});

test("a profile shows both, and its parts add up", async () => {
  const choose = "local.get $f64 local.get $f64 local.get $x select drop";
  const { program, guarded, charges } = await metered(
    `${store("i32.store", 0)} ${load("i64.load", 0)} ${choose}`,
  );
  for (const input of [0, 1]) guarded.call(input);
  const classes = [{ name: "all", units: 2, overhead: 0 }];
  const profile = breakDown(program, { charges: charges(), classes }, { lines: new Map(), names: [] });
  expect(profile.total).toBe(2 * 5 + 2 * RULES_1.cost.stall + 32);
  expect(profile.branches).toMatchObject([{ opcode: "select", flips: 1, total: 32 }]);
  expect(profile.stalls).toMatchObject([
    { opcode: "i64.load", stalls: 2, stallRate: 1, cost: RULES_1.cost.stall },
  ]);
  expect(profile.groups.map(({ name }) => name)).toEqual(expect.arrayContaining(["stalls", "flips"]));
  for (const parts of [profile.groups, profile.sites, profile.lines, profile.functions, profile.classes]) {
    expect(parts.reduce((sum, { total }) => sum + total, 0)).toBe(profile.total);
  }
});
