import { afterAll, describe, expect, test } from "vitest";
import { RULES_1, RULES_2 } from "../../rules/versions.js";
import { hasClang } from "../../testing/clang.js";
import { readModule } from "../../wasm/read-module.js";
import { Compiler } from "../compiler.js";
import { textSource } from "../source.js";
import { assembleWat } from "../wat/compile.js";

const compiler = new Compiler({ cache: null });
afterAll(() => compiler.close());

const exportsOf = (module) => new WebAssembly.Instance(new WebAssembly.Module(module)).exports;
const read = (module, rules = RULES_2) => readModule(module, rules, rules.limits);
const watWith = (builder) =>
  `(module (memory 1) (func (export "run")) (func (export "buildTables") ${builder}))`;
const build = (builder) => compiler.compile(textSource("wat", watWith(builder)), RULES_2);

/** Each looks up the square of its argument's low four bits, with the load on line 3. */
const SQUARES = {
  as: `const SQUARES = memory.data(4096, 16);
    export function run(x: i32): i32 {
      return load<u8>(SQUARES + (x & 15));
    }
    export function buildTables(): void {
      for (let n = 0; n < 16; n++) store<u8>(SQUARES + n, n * n);
    }`,
  c: `static unsigned char squares[4096];
    int run(int x) {
      return squares[x & 15];
    }
    void buildTables(void) {
      for (volatile int n = 0; n < 16; n++) squares[n] = n * n;
    }`,
  wat: `(module (memory 1) (global $n (mut i32) (i32.const 0)) (global $mask i32 (i32.const 15))
    (func $square (result i32) (i32.mul (global.get $n) (global.get $n)))
    (func $look (param i32) (result i32) (i32.load8_u offset=2048 (local.get 0)))
    (func (export "buildTables") (loop
      (i32.store8 offset=2048 (global.get $n) (call $square))
      (global.set $n (i32.add (global.get $n) (i32.const 1)))
      (br_if 0 (i32.lt_u (global.get $n) (i32.const 16)))))
    (func (export "run") (param i32) (result i32) (call $look (i32.and (local.get 0) (global.get $mask)))))`,
};

describe.each(["as", "wat", ...(hasClang ? ["c"] : [])])("in %s", (language) => {
  const source = textSource(language, SQUARES[language]);

  test("the tables are kept up to their last byte that is not zero, and their builder is dropped", async () => {
    const { module } = await compiler.compile(source, RULES_2);
    const exports = exportsOf(module);
    expect(Object.keys(exports)).toEqual(["run", "memory"]);
    expect([3, 15, 16 + 7].map((x) => exports.run(x))).toEqual([9, 225, 49]);
    const { data, functions, globals } = read(module);
    expect(data.map(({ address, bytes }) => [address, bytes.length])).toEqual([[2048, 16]]);
    expect(functions.flatMap(({ body }) => body).filter(({ op }) => op.access === "store")).toEqual([]);
    expect(globals.filter(({ mutable }) => mutable)).toEqual([]);
  });

  test("instructions keep their lines, and another program gets none", async () => {
    const program = read((await compiler.compile(source, RULES_2)).module);
    const load = program.functions.flatMap(({ body }) => body).find(({ op }) => op.access === "load");
    expect((await compiler.sourceMap(source, program)).lines.get(load)).toBe(3);
    const other = textSource(language, SQUARES[language].replace("& 15", "& 7").replace("i32.and", "i32.or"));
    expect((await compiler.sourceMap(other, program)).lines.size).toBe(0);
  });
});

test("under rules 1, AssemblyScript builds its tables, while WAT and a module stay as written", async () => {
  const { module } = await compiler.compile(textSource("as", SQUARES.as), RULES_1);
  expect(read(module, RULES_1).data[0].address).toBe(1024);
  expect(exportsOf(module).run(5)).toBe(25);

  const bytes = await assembleWat(SQUARES.wat);
  const ready = { name: "a.wasm", language: "wasm", bytes };
  for (const source of [textSource("wat", SQUARES.wat), ready]) {
    expect((await compiler.compile(source, RULES_1)).module).toEqual(bytes);
  }
  expect(exportsOf((await compiler.compile(ready, RULES_2)).module).run(5)).toBe(25);
});

test("scratch is discarded, and a NaN has the same bits on every processor", async () => {
  const { module } = await build(`
    (i32.store (i32.const 2044) (i32.const -1))
    (f32.store (i32.const 2048) (f32.div (f32.load (i32.const 0)) (f32.const 0)))`);
  expect(read(module).data.map(({ address, bytes }) => [address, ...bytes])).toEqual([
    [2048, 0, 0, 0xc0, 0x7f],
  ]);
});

test.each([
  ["unreachable", /buildTables failed .*trap/],
  ["(loop (br 0))", /buildTables failed .*out of fuel.*endless loop/],
  ["(i32.store (i32.const 65534) (i32.const 1))", /forbidden store at address 65534/],
  ["(drop (i32.load (i32.const -4)))", /forbidden load/],
  ["(param i32)", /no parameters and no result/],
  ["(call 1)", /Recursion is not admitted/],
  ["(drop (memory.grow (i32.const 1)))", /memory.grow are not admitted/],
])("a builder of %s gives a reason", async (builder, reason) => {
  expect((await build(builder)).reason).toMatch(reason);
});

test("tables count against the limit on size", async () => {
  const { module } = await build("(i32.store8 (i32.const 40000) (i32.const 1))");
  expect(() => read(module)).toThrow(/bytes 2048 to 40001/);
});
