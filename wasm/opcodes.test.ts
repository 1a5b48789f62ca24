import { expect, test } from "vitest";
import { assembleWat } from "../compilers/wat/compile.js";
import { RULES_1 } from "../rules/versions.js";
import { moduleWithBody, wabtObjection } from "../testing/binary-modules.js";
import { unsignedLeb } from "./assembler.js";
import { isFloatArithmetic, OPCODES, opcodeAt, opcodeNamed } from "./opcodes.js";
import { readModule } from "./read-module.js";

const sixteen = Array.from({ length: 16 }, (_, index) => index + 1).join(" ");
const SIXTEEN_BYTES = 0x100f0e0d0c0b0a090807060504030201n;

/** For each kind of immediate: its text, and what the reader must make of it. */
const IMMEDIATES = {
  none: ["", {}],
  memory: ["offset=300", { offset: 300 }],
  "memory-lane": ["offset=300 1", { offset: 300, index: 1 }],
  lane: ["1", { index: 1 }],
  i32: ["-2", { value: 0xfffffffen }],
  i64: ["-0x8000000000000000", { value: 1n << 63n }],
  f32: ["-nan:0x1", { value: 0xff800001n }],
  f64: ["1.5", { value: 0x3ff8000000000000n }],
  bytes16: [sixteen, { value: SIXTEEN_BYTES }],
};

async function bodyOf(signature, code) {
  const text = `(module (memory 1) (global (mut i32) (i32.const 0)) (func (export "run") ${signature} ${code}))`;
  return readModule(await assembleWat(text), RULES_1, RULES_1.limits).functions[0].body;
}

const typed = OPCODES.filter((op) => op.params.length + op.results.length > 0);

test("each typed opcode has wabt's name, encoding, types, immediates and width", async () => {
  for (const op of typed) {
    const [immediate, fields] = IMMEDIATES[op.immediate];
    const operands = op.params.map((_, index) => `local.get ${index}`).join(" ");
    // wabt validates, so this assembles only if the table's types are exactly the opcode's.
    const body = await bodyOf(
      `(param ${op.params.join(" ")}) (result ${op.results.join(" ")})`,
      `${operands} ${op.name} ${op.name === "v128.const" ? "i8x16" : ""} ${immediate}`,
    );
    expect(body.length, op.name).toBe(op.params.length + 2);
    expect(body.at(-2), op.name).toMatchObject({ op, ...fields });
    expect(op.access, op.name).toBe(/\.(load|store)/.exec(op.name)?.[1] ?? null);
    // An access with no stated alignment is written with its width as the alignment.
    const alignment = body.at(-2).bytes[op.prefix ? 2 : 1];
    expect(op.width, op.name).toBe(op.access ? 2 ** alignment : 0);
  }
});

test("each control, variable and parametric opcode has wabt's name and encoding", async () => {
  const lines = [
    ...["block (result i32)", "loop", "nop", "local.get 0", "br_if 0", "end", "local.get 0", "local.tee 0"],
    ...["if", "global.get 0", "global.set 0", "else", "unreachable", "br_table 1 1 2", "end"],
    ...["unreachable", "call 0", "select", "local.set 0", "drop", "br 0", "end", "return"],
  ];
  const body = await bodyOf("(param i32) (result i32)", lines.join(" "));
  expect(body.map(({ op }) => op.name)).toEqual([...lines.map((line) => line.split(" ")[0]), "end"]);
  expect(new Set(body.map(({ op }) => op))).toEqual(new Set(OPCODES.filter((op) => !typed.includes(op))));
  expect(body[0].type).toEqual({ params: [], results: ["i32"] });
  expect(body.find(({ op }) => op.name === "br_table")).toMatchObject({ labels: [1, 1], index: 2 });
});

test("the table holds every opcode of the admitted features, and no other", () => {
  const features = { bulk_memory: false, reference_types: false };
  const leftOut = [];
  for (const prefix of [0, 0xfb, 0xfc, 0xfd, 0xfe]) {
    for (let code = 0; code < (prefix ? 0x180 : 0xfb); code++) {
      const encoding = prefix ? [prefix, ...unsignedLeb(code)] : [code];
      // A zero is a valid immediate of any kind, and also `unreachable`.
      const bytes = moduleWithBody([0, 0, ...encoding, ...Array(17).fill(0), 0x0b]);
      const known = !/unexpected opcode|not allowed/.test(wabtObjection(bytes, features) ?? "");
      if (opcodeAt(prefix, code)) expect(known, `${encoding}`).toBe(true);
      else if (known) leftOut.push(encoding);
    }
  }
  const refused = { call_indirect: [0x11], "memory.size": [0x3f], "memory.grow": [0x40] };
  // These belong to exceptions and reference types, but wabt decodes them whatever the features.
  const ungated = { catch_all: [0x19], "typed select": [0x1c], "ref.func": [0xd2], "table.fill": [0xfc, 17] };
  expect(new Set(leftOut)).toEqual(new Set(Object.values({ ...refused, ...ungated })));
  expect(new Set(OPCODES.map((op) => op.name)).size).toBe(OPCODES.length);
  expect(new Set(OPCODES.map((op) => `${op.prefix} ${op.code}`)).size).toBe(OPCODES.length);
});

test("float arithmetic is what computes with floats, not what carries their bits", () => {
  const computing = [
    "f32.add",
    "f64.neg",
    "f32x4.pmin",
    "i32.trunc_sat_f32_s",
    "f64x2.eq",
    "f32.convert_i32_u",
  ];
  const carrying = [
    "f32.const",
    "f64.load",
    "i32.reinterpret_f32",
    "f32x4.splat",
    "f64x2.extract_lane",
    "i32.add",
  ];
  expect([...computing, ...carrying].filter((name) => isFloatArithmetic(opcodeNamed(name)))).toEqual(
    computing,
  );
});
