import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import { MachineError } from "../base/errors.js";
import { RULES_1 } from "../rules/versions.js";
import { hasClang } from "../testing/clang.js";
import { jbenchJson, temporaryFolder } from "../testing/cli.js";
import { NUMBER_ABI } from "../testing/rules-1.js";
import { admit } from "../wasm/admit.js";
import { Compiler } from "./compiler.js";
import { readSourceFile, textSource } from "./source.js";
import { disassemble } from "./wat/compile.js";

const ABI = {
  input: "i32",
  takesOut: false,
  returns: "i32",
  memory: NUMBER_ABI.memory,
  rules: RULES_1,
  floatArithmetic: true,
};
const compiler = new Compiler({ cache: null });
afterAll(() => compiler.close());
afterEach(() => vi.unstubAllEnvs());

const compile = (language, text) => compiler.compile(textSource(language, text), RULES_1);
const runOf = ({ module }) => new WebAssembly.Instance(new WebAssembly.Module(module)).exports.run;

/** Each triples its argument with OPERAND, which stands on line 3. */
const TRIPLE = {
  as: "// é\nexport function run(x: i32): i32 {\n  return OPERAND * 3;\n}\n",
  wat: ';; é\n(func (export "run") (param $x i32) (result i32)\n  (i32.mul (local.get $OPERAND) (i32.const 3)))\n',
  c: "// é\nint run(int x) {\n  return OPERAND * 3;\n}\n",
};

describe.each(["as", "wat", ...(hasClang ? ["c"] : [])])("%s", (language) => {
  const clean = textSource(language, TRIPLE[language].replace("OPERAND", "x"));

  test("compiles to one admitted module, however the file is encoded, named or placed", async () => {
    const expected = await compiler.compile(clean, RULES_1);
    expect(runOf(expected)(5)).toBe(15);
    expect(admit(expected.module, ABI).reason).toBeUndefined();
    expect(expected.toolchain).toMatch(/(assemblyscript|wabt|clang version) \d+\.\d+/);

    const windows = clean.bytes.toString().replaceAll("\n", "\r\n");
    const utf16 = (text) => Buffer.from(text, "utf16le");
    const folder = join(temporaryFolder(), "mes données");
    mkdirSync(folder);
    const saved = [
      `\ufeff${windows}`,
      utf16(`\ufeff${windows}`),
      utf16(`\ufeff${windows}`).swap16(),
      utf16(windows),
    ];
    const compilations = saved.map((bytes, index) => {
      const path = join(folder, `-${index} ${clean.name.toUpperCase()}`);
      writeFileSync(path, bytes);
      return compiler.compile(readSourceFile(path).source, RULES_1);
    });
    expect(await Promise.all(compilations)).toEqual(saved.map(() => expected));
  });

  test("an error shows the file, the line and its text", async () => {
    const text = TRIPLE[language].replace("OPERAND", "missing");
    const { reason } = await compiler.compile({ ...textSource(language, text), name: "my $& file" }, RULES_1);
    expect(reason).toMatch(/^my \$& file:3:\d+: error: .*missing/);
    expect(reason).toContain(text.split("\n")[2]);
  });

  test("an empty file, binary noise and absurd nesting each end in a reason", async () => {
    const nested = TRIPLE[language].replace(/\(local.get \$OPERAND\)|OPERAND/, "(i32.eqz (".repeat(90_000));
    for (const text of ["", "\u0001\u00ff\u0000\u001b[2J", nested]) {
      const result = await compile(language, text);
      expect(result.reason ?? admit(result.module, ABI).reason).toMatch(/^.{20,10000}$/s);
    }
    expect(runOf(await compiler.compile(clean, RULES_1))(1)).toBe(3);
  });

  test("a module is kept in the cache", async () => {
    const cache = temporaryFolder();
    const [first, second] = [new Compiler({ cache }), new Compiler({ cache, seconds: 0 })];
    const expected = await first.compile(clean, RULES_1);
    expect(await second.compile(clean, RULES_1)).toEqual(expected);
    first.close();
  });
});

test("a ready module is taken as it is", async () => {
  const bytes = Uint8Array.of(1, 2, 3);
  expect((await compiler.compile({ name: "a.wasm", language: "wasm", bytes }, RULES_1)).module).toEqual(
    bytes,
  );
});

test("WAT is scored as written, to the full depth of nesting that is admitted", async () => {
  const nested = `${"(block ".repeat(256)} (drop (i32.add (i32.const 1) (i32.const 2))) ${")".repeat(256)}`;
  const { module } = await compile(
    "wat",
    `(func (export "run") (param i32) (result i32) ${nested} local.get 0)`,
  );
  expect(admit(module, ABI).program.functions[0].body).toHaveLength(2 * 256 + 6);
  expect((await compile("wat", await disassemble(module))).module).toEqual(module);
});

test("AssemblyScript may declare an import, which is for admission to refuse", async () => {
  const { module } = await compile(
    "as",
    "declare function random(): i32; export function run(): i32 { return random(); }",
  );
  expect(admit(module, ABI).reason).toMatch(/imports "solution.random"/);
});

test("AssemblyScript reads no file, configuration or transform beside the submission", async () => {
  const folder = temporaryFolder();
  const mark = join(folder, "ran");
  writeFileSync(join(folder, "outside.ts"), "export const K = 1;");
  writeFileSync(join(folder, "transform.cjs"), `require("fs").writeFileSync(${JSON.stringify(mark)}, "");`);
  writeFileSync(join(folder, "asconfig.json"), '{ "options": { "transform": ["./transform.cjs"] } }');
  writeFileSync(join(folder, "solution.ts"), 'export { K } from "./outside";');
  const grade = await jbenchJson(["grade", "--quick", "--task", "color-hex"], { cwd: folder });
  expect(grade).toMatchObject({ verdict: "rejected", reason: expect.stringMatching(/not found.*one file/) });
  expect(existsSync(mark)).toBe(false);

  for (const path of [
    join(folder, "outside"),
    `.${join(folder, "outside")}`,
    relative("/", join(folder, "outside")),
  ]) {
    expect((await compile("as", `export { K } from "${path}";`)).reason).toMatch(/not found/);
  }
});

/** Each doubles its work 40 times. */
const levels = (line) => Array.from({ length: 40 }, (_, level) => line(level + 1, level)).join("\n");
const ENDLESS = {
  as: `@inline function f0(): void {}\n${levels((a, b) => `@inline function f${a}(): void { f${b}(); f${b}(); }`)}
       export function run(): void { f40(); }`,
  c: `#define M0\n${levels((a, b) => `#define M${a} M${b} M${b}`)}\nM40`,
};

test.each(["as", ...(hasClang ? ["c"] : [])])(
  "a compile of %s that never ends is stopped, and not cached",
  async (language) => {
    const cache = temporaryFolder();
    const impatient = new Compiler({ cache, seconds: 0.5 });
    await impatient.compile(textSource(language, "not a program"), RULES_1);
    const entries = () => readdirSync(cache, { recursive: true });
    const before = entries();
    expect(await impatient.compile(textSource(language, ENDLESS[language]), RULES_1)).toMatchObject({
      timedOut: true,
      reason: expect.stringContaining("more than 0.5 s"),
    });
    expect(entries()).toEqual(before);
    impatient.close();
  },
);

test("closing fails a compile under way as the machine's fault, and the next one starts afresh", async () => {
  const own = new Compiler({ cache: null });
  const endless = own.compile(textSource("as", ENDLESS.as), RULES_1);
  own.close();
  await expect(endless).rejects.toThrow(MachineError);
  expect((await own.compile(textSource("wat", "(module)"), RULES_1)).module).toHaveLength(8);
  own.close();
});

test("a missing clang is the machine's fault, and the message has the fix", async () => {
  vi.stubEnv("JBENCH_CLANG", join(temporaryFolder(), "clang"));
  await expect(compile("c", "")).rejects.toThrow(MachineError);
  await expect(compile("c", "")).rejects.toThrow(/JBENCH_CLANG.*apt install clang-19 lld-19/);
});

describe.runIf(hasClang)("C", () => {
  test("has the compiler's own headers, a stack and constant tables", async () => {
    const headers = ["stdint", "stddef", "stdbool", "limits", "float", "stdalign", "wasm_simd128"];
    const result = await compile(
      "c",
      `${headers.map((name) => `#include <${name}.h>`).join("\n")}
       static const uint8_t TABLE[] = {5, 6, 7, 9};
       int run(int x) {
         volatile int scratch[8];
         scratch[x & 7] = TABLE[x & 3];
         return scratch[x & 7] + wasm_i8x16_bitmask(wasm_i8x16_splat(x));
       }`,
    );
    expect(admit(result.module, ABI).reason).toBeUndefined();
    expect(runOf(result)(-1)).toBe(9 + 0xffff);
  });

  test("reads no other file, and no setting of the user's", async () => {
    const folder = temporaryFolder();
    const outside = join(folder, "outside.h");
    writeFileSync(outside, "int private_text;");
    vi.stubEnv("CPATH", folder);
    for (const text of [
      `#include "${outside}"`,
      `#include <${"../".repeat(12)}${outside}>`,
      "#include <outside.h>",
      `const char text[] = {\n#embed "${outside}"\n};`,
      `__asm__(".section .rodata.a,\\"\\",@\\n.incbin \\"${outside}\\"");`,
      `#if !__has_include("${outside}")\n#error unseen\n#endif`,
    ]) {
      expect((await compile("c", text)).reason, text).toMatch(/^solution\.c:\d+:\d+: (fatal )?error/);
    }
  });

  test("gives the same bytes on any day", async () => {
    const result = await compile("c", "int run(int x) { return __DATE__[x]; }");
    expect(Buffer.from(result.module).toString()).toContain("1970");
  });

  test("says what to do about a call into the C library", async () => {
    const { reason } = await compile("c", "float expf(float); float run(float x) { return expf(x); }");
    expect(reason).toMatch(/undefined symbol: expf\nThere is no C library/);
  });
});
