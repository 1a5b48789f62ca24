import { canonicalJson, sha256 } from "../base/hash.js";
import { assembleWat } from "../compilers/wat/compile.js";
import { Meter, totalCost } from "../cost-model/meter.js";
import type { Rules } from "../rules/rules.js";
import { type Definition, kindOf } from "../tasks/machinery/kinds.js";
import { meanCost } from "../tasks/machinery/verifier-for.js";
import { abiOf } from "../verifiers/numbers/signature.js";
import { takesLeft } from "../verifiers/strings/abi.js";
import { admitted } from "../wasm/admit.js";
import { GuardedProgram } from "../wasm/guarded-program.js";
import { opcodeNamed } from "../wasm/opcodes.js";

const TYPES = ["i32", "i64", "f32", "f64", "v128"];
/** Each probe is called on these in turn, as `$x`. */
const INPUTS = [0, 1, 1, 2, 0, 0, 3, 7, 2];

/** The opcodes that cannot simply be given operands. */
const IN_CONTEXT: Record<string, string> = {
  unreachable: "block br 0 unreachable end",
  block: "block end",
  loop: "loop end",
  end: "block end",
  if: "local.get $i32 if end",
  else: "local.get $i32 if nop else nop end",
  br: "block br 0 end",
  br_if: "block local.get $i32 br_if 0 end",
  br_table: "block local.get $i32 br_table 0 0 end",
  return: "i32.const 0 return",
  call: "call $nothing",
  drop: "local.get $x drop",
  select: "local.get $x local.get $x local.get $i32 select drop",
  "local.get": "local.get $x drop",
  "local.set": "local.get $x local.set $x",
  "local.tee": "local.get $x local.tee $x drop",
  "global.get": "global.get $g drop",
  "global.set": "local.get $x global.set $g",
  "v128.const": "v128.const i64x2 0 0 drop",
  "i8x16.shuffle": `local.get $v128 local.get $v128 i8x16.shuffle ${"0 ".repeat(16)} drop`,
};

function useOf(name: string): string {
  if (name in IN_CONTEXT) return IN_CONTEXT[name];
  const { params, results, immediate } = opcodeNamed(name);
  const operands = params.map((type) => `local.get $${type}`).join(" ");
  return `${operands} ${name} ${["none", "memory"].includes(immediate) ? "" : 0} ${"drop ".repeat(results.length)}`;
}

function eventProbes({ layout, cost }: Rules): Record<string, string> {
  const store = (op: string, at: number) => `(${op} (i32.const ${at}) (local.get $${op.split(".")[0]}))`;
  const load = (op: string, at: number) => `(drop (${op} (i32.const ${at})))`;
  const output = layout.dataStart - 16;
  const selects = TYPES.map((type) => [
    `a select of ${type} both ways`,
    `local.get $${type} local.get $${type} local.get $x select drop`,
  ]);
  const divisions = ["i32", "i64"].flatMap((type) =>
    ["div_s", "div_u", "rem_s", "rem_u"].map((op) => [
      `${type}.${op} by a constant`,
      `local.get $${type} ${type}.const 10 ${type}.${op} drop`,
    ]),
  );
  return {
    "an if flips": "local.get $x if end",
    "an if with an else flips": "local.get $x if nop else nop end",
    "a br_if flips": "block local.get $x br_if 0 end",
    "a br_table flips": "block block block local.get $x br_table 0 1 2 end end end",
    "a br_table with one target": "block local.get $x br_table 0 0 0 end",
    "a loop's branch flips": "loop local.get $x i32.const 1 i32.shr_u local.tee $x br_if 0 end",
    "a callee's branch flips": "(call $branch (local.get $x)) (call $branch (i32.const 0))",
    ...Object.fromEntries([...selects, ...divisions]),
    "a divisor that is not just before": "local.get $x i32.const 10 nop i32.div_u drop",
    "a load within one store": store("v128.store", 0) + load("i32.load", 5),
    "a load wider than its store": store("i32.store", 0) + load("i64.load", 0),
    "a load across two stores": store("i32.store", 0) + store("i32.store", 4) + load("i32.load", 2),
    "a load of a partly overwritten store":
      store("i64.store", 0) + store("i32.store8", 1) + load("i32.load16_u", 0),
    "a load before the call's store": load("i64.load", 0) + store("i32.store", 0),
    "a load of one byte": store("i32.store", 0) + load("i32.load8_u", 3),
    "a stall at the end of scratch":
      store("i32.store8", layout.scratchEnd - 1) + load("i32.load", layout.scratchEnd - 4),
    "a stall in the output": store("i32.store8", output) + load("v128.load", output),
    ...(cost.subnormal && {
      "a subnormal operand": "(drop (f32.mul (f32.reinterpret_i32 (local.get $x)) (f32.const 0x1p100)))",
      "two loads that would stall": store("i32.store8", 0) + load("i32.load", 0) + load("i64.load", 0),
    }),
  };
}

async function costOf(rules: Rules, code: string): Promise<number> {
  const abi = abiOf({ input: "u32", output: "text", domainBits: 32 }, rules);
  const module = await assembleWat(`(module (memory 1) (global $g (mut i32) (i32.const 0))
    (func $nothing) (func $branch (param i32) local.get 0 if end)
    (func (export "run") (param $x i32) (param i32) (result i32)
      ${TYPES.map((type) => `(local $${type} ${type})`).join(" ")}
      (local.set $i32 (i32.const 1)) (local.set $i64 (i64.const 1)) ${code} i32.const 0))`);
  const program = admitted(module, abi);
  const meter = new Meter(program);
  const guarded = new GuardedProgram(program, abi, { probe: meter.attach });
  for (const input of INPUTS) {
    const outcome = guarded.call(input);
    if ("fault" in outcome) throw new Error(`${code}: ${outcome.fault.text}`);
  }
  return totalCost(meter.read(guarded.memory));
}

/**
 * A string task that drops every byte, and a step that takes four for nothing, or one where it must not pass the end.
 * So all its cost is the harness's loop.
 */
async function stepCosts(rules: Rules): Promise<Record<string, number | null>> {
  const isPadded = !takesLeft(rules.version);
  const step = (bytes: number, more = "") =>
    assembleWat(
      `(module (memory 1) (func (export "run") (param i32 i32 ${isPadded ? "" : "i32"}) (result i32) i32.const ${bytes} ${more}))`,
    );
  const classes = [{ name: "zeros", share: 1 }];
  const definition = {
    kind: "string",
    encoding: "utf8",
    padding: isPadded ? "20" : undefined,
    classes,
  } as Definition;
  const workload = await assembleWat(
    '(module (memory (export "memory") 1) (func (export "draw") (param i32 i32 i32)))',
  );
  const kind = kindOf(definition);
  const materials = {
    definition,
    abi: kind.abi(definition, rules),
    modules: { oracle: await step(1), workload },
  };
  const tools = await kind.tools();
  const verifier = tools.verifier(materials, () => tools.drawWorkload(materials));
  const program = admitted(await step(isPadded ? 4 : 1), materials.abi);
  const screening = verifier.screen(program, []);
  const waitFor = async (zero: string) =>
    verifier.attempt(admitted(await step(1, `${zero} i32.add`), materials.abi), "a").cost;
  const waits = rules.cost.wait && {
    "a wait for a load": await waitFor("(i32.eqz (i32.load8_u (local.get 0)))"),
    "no wait for a branch": await waitFor("(if (i32.load8_u (local.get 0)) (then)) (i32.const 0)"),
    "a wait for a flip": await waitFor(
      "(loop (br_if 0 (i32.lt_u (local.tee 2 (i32.add (local.get 2) (i32.const 1))) (i32.const 4)))) (i32.const 0)",
    ),
    "a wait through scratch": await waitFor(
      "(i32.store (i32.const 8) (i32.clz (local.get 2))) (i32.load (i32.const 0))",
    ),
  };
  return {
    ...waits,
    "three steps": verifier.attempt(program, isPadded ? "twelve bytes" : "abc").cost,
    "steps, a byte of the workload": "measurement" in screening ? meanCost(screening.measurement) : null,
  };
}

/** What the meter charges for each group of opcodes, and for each kind of event. */
export async function probeMeter(rules: Rules): Promise<Record<string, number | string | null>> {
  const costs: Record<string, number> = {};
  const byOpcode: Record<string, number> = {};
  for (const { name, opcodes } of rules.cost.groups) {
    costs[name] = 0;
    for (const opcode of opcodes.split(" ")) {
      byOpcode[opcode] = await costOf(rules, useOf(opcode));
      costs[name] += byOpcode[opcode];
    }
  }
  for (const [name, code] of Object.entries(eventProbes(rules))) costs[name] = await costOf(rules, code);
  // Two opcodes that swap groups leave both sums as they were.
  return { ...costs, ...(await stepCosts(rules)), "each opcode, hashed": sha256(canonicalJson(byOpcode)) };
}
