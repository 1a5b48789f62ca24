import { describe, expect, test } from "vitest";
import { assembleWat } from "../compilers/wat/compile.js";
import { Meter, totalCost } from "../cost-model/meter.js";
import { NUMBER_ABI } from "../testing/rules-1.js";
import { admit, admitted } from "./admit.js";
import { asm } from "./assembler.js";
import { embed } from "./embed.js";
import { GuardedProgram } from "./guarded-program.js";
import { ModuleBuilder, Scope } from "./module-builder.js";
import { lastPage } from "./page.js";
import { readModule } from "./read-module.js";

const abi = { ...NUMBER_ABI, takesOut: false };
const times = (count, text) => Array.from({ length: count }, (_, n) => text(n)).join(" ");
const moduleOf = (body, fields = "") =>
  assembleWat(`(module (memory 1) ${fields} (func (export "run") (param i32) (result i32) ${body}))`);

/** The functions that the engine is given for a screen. */
function instrumented(program, mode) {
  const builder = new ModuleBuilder();
  const probe = new Meter(program).attach(builder);
  const scope = new Scope({ params: [], results: ["i32"] });
  const { call } = embed(builder, scope, program, asm`i32.const 0`, {
    abi,
    mode,
    page: lastPage(builder),
    probe,
  });
  builder.addFunction(scope, call, "run");
  const lifted = { sizeBytes: Infinity, globals: Infinity, locals: Infinity };
  // The meter's tables lie where a solution's data may not.
  const rules = { ...abi.rules, layout: { ...abi.rules.layout, dataStart: 0 } };
  return readModule(builder.build(), rules, { ...rules.limits, ...lifted }).functions;
}

describe.each(["plain", "fast"])("in %s mode", (mode) => {
  test.each(["block", "loop"])("10,000 of an empty %s cost nothing, and add no work", async (kind) => {
    const measure = async (count) => {
      const countDown = "local.get 0 i32.const 1 i32.sub local.tee 0 br_if 0";
      const program = admitted(
        await moduleOf(`loop ${`${kind} end `.repeat(count)} ${countDown} end i32.const 7`),
        abi,
      );
      const meter = new Meter(program);
      const guarded = new GuardedProgram(program, abi, { mode, probe: meter.attach });
      const work = instrumented(program, mode)
        .flatMap(({ body }) => body)
        .filter(({ op }) => op.name !== "block" && op.name !== "end").length;
      return { outcome: guarded.call(900), cost: totalCost(meter.read(guarded.memory)), work };
    };
    const [none, few, many] = [await measure(0), await measure(5), await measure(10_000)];
    expect(many).toEqual({ outcome: { result: 7 }, cost: none.cost, work: few.work });
  });

  test("a function that uses no fuel costs only its call", async () => {
    const body = "i32.const 7 local.get 0 f64.const 1 call $idle";
    const program = admitted(await moduleOf(body, "(func $idle (param i32 f64) block end)"), abi);
    const meter = new Meter(program);
    const guarded = new GuardedProgram(program, abi, { mode, probe: meter.attach });
    expect(guarded.call(3)).toEqual({ result: 7 });
    const calls = meter.read(guarded.memory).filter(({ instruction }) => instruction.op.name === "call");
    expect(calls).toMatchObject([{ counts: [1] }]);
  });

  test.each([
    ["i32", "", ""],
    ["i64", "i64.extend_i32_u", "i32.wrap_i64"],
    ["f32", "f32.reinterpret_i32", "i32.reinterpret_f32"],
    ["f64", "f64.convert_i32_u", "i32.trunc_f64_u"],
    ["v128", "i32x4.splat", "i32x4.extract_lane 3"],
  ])("locals of %s that the engine is spared compute the same, and start at zero", async (type, to, from) => {
    const locals = `(local ${`${type} `.repeat(60)})`;
    const setIfBit = (n) =>
      `(if (i32.and (local.get 0) (i32.const ${2 ** (n % 31)})) (then
         local.get 0 i32.const ${n} i32.add ${to} ${n % 2 ? `local.set ${n + 1}` : `local.tee ${n + 1} local.set ${n + 2}`}))`;
    const digest = `i32.const 0 ${times(60, (n) => `i32.const 31 i32.mul local.get ${n + 1} ${from} i32.add`)}`;
    const call = (input) => `${input} ${times(20, (n) => `(i32.const ${n + 1}) ${to}`)} call $mix i32.xor`;
    const callee = `(func $mix (param i32 ${`${type} `.repeat(20)}) (result i32) (local ${`${type} `.repeat(40)})
      ${times(60, setIfBit)} (drop (i32.div_u (i32.const 1) (i32.add (local.get 0) (i32.const 1)))) ${digest})`;
    const bytes = await moduleOf(
      `${locals} loop ${times(60, setIfBit)} (br_if 0 (i32.const 0)) end
       ${digest} ${call("local.get 0")} ${call("(i32.shr_u (local.get 0) (i32.const 9))")}`,
      callee,
    );
    const program = admitted(bytes, abi);
    for (const { locals } of instrumented(program, mode)) expect(locals.length).toBeLessThan(50);

    const { run } = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
    const guarded = new GuardedProgram(program, abi, { mode });
    for (const input of [0x7fffffff, 0, 0x12345678, 0x7fa00001, 1, 0x55555555]) {
      expect(guarded.call(input)).toEqual({ result: run(input) >>> 0 });
      // It traps with all its locals set.
      expect(guarded.call(-1)).toMatchObject({ fault: { kind: "trap" } });
    }
  });

  test("the more edges, the fewer locals the engine is given", async () => {
    const localsWith = async (entries) => {
      const body = `(local ${"i32 ".repeat(600)}) block local.get 0 br_table ${"0 ".repeat(entries)} end
        local.get 0 ${times(600, (n) => `local.tee ${n + 1}`)}`;
      const program = admitted(await moduleOf(body), abi);
      expect(new GuardedProgram(program, abi, { mode }).call(5)).toEqual({ result: 5 });
      return Math.max(...instrumented(program, mode).map(({ locals }) => locals.length));
    };
    expect(await localsWith(40)).toBeGreaterThan(600);
    expect(await localsWith(16_000)).toBeLessThan(16);
  });
});

const wide = (count) =>
  `(type $wide (func (param ${"i32 ".repeat(count)}) (result ${"i32 ".repeat(count)})))`;
const through = (width, code) =>
  moduleOf(`${"local.get 0 ".repeat(width)} ${code} ${"drop ".repeat(width - 1)}`, wide(width));

test("2,500 loops whose type has 1,000 parameters are rejected", async () => {
  const module = await through(1000, "loop (type $wide) end ".repeat(2500));
  expect(admit(module, abi)).toMatchObject({ reason: expect.stringMatching(/1,000; the limit is 256/) });
});

test.each([
  ["parameters", 256, (n) => moduleOf("local.get 0", `(func (param ${"i32 ".repeat(n)}))`)],
  ["results", 32, (n) => through(n, "block (type $wide) end")],
  ["Loops nest", 16, (n) => moduleOf(`${"loop ".repeat(n)} ${"end ".repeat(n)} local.get 0`)],
  ["number of loops", 1024, (n) => moduleOf(`${"loop local.get 0 br_if 0 end ".repeat(n)} local.get 0`)],
  [
    "functions",
    256,
    (n) => moduleOf(`${times(n - 1, (f) => `call ${f}`)} local.get 0`, "(func) ".repeat(n - 1)),
  ],
  ["hand on", 256, (n) => through(32, "loop (type $wide) end ".repeat(n))],
  ["hand on", 510, (n) => through(32, `block (type $wide) local.get 0 br_table ${"0 ".repeat(n)} end`)],
])("the limit on '%s' admits %i and no more", async (words, most, build) => {
  expect(admit(await build(most), abi)).toHaveProperty("program");
  expect(admit(await build(most + 1), abi)).toMatchObject({
    kind: "unsupported",
    reason: expect.stringMatching(new RegExp(`${words}.*the limit is`)),
  });
});
