import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Layout } from "../../rules/rules.js";
import { type Build, failed, TABLES_EXPORT } from "../build.js";
import { type Target, words } from "../language.js";
import { builtIn, inEmptyFolder } from "../system/run-compiler.js";
import { CLANG_ENVIRONMENT, type Clang } from "./find-clang.js";

/** The features are listed on top of `mvp`, since each release of clang turns on more by default. */
export const CLANG_FLAGS = words(`
  --target=wasm32 -O3 -ffp-contract=off -nostdlib -ffreestanding
  -mcpu=mvp -msimd128 -mnontrapping-fptoint -msign-ext -mmultivalue -mmutable-globals`);

/** The stack is the scratch. */
export const linkerFlags = ({ scratchEnd, dataStart }: Layout): string[] =>
  words(`
  --no-entry --export-if-defined=run --export-if-defined=${TABLES_EXPORT}
  --stack-first -z stack-size=${scratchEnd} --global-base=${dataStart}`);

const DEBUG_FLAGS = ["-gdwarf-4", "-gline-tables-only"];
/** What clang calls the file. */
const STANDARD_INPUT = "<stdin>";

const ADVICE: readonly [RegExp, string][] = [
  [
    /' file not found/,
    "A submission is one file. It may include only the compiler's own headers, such as stdint.h and wasm_simd128.h.",
  ],
  [
    /undefined symbol/,
    "There is no C library, so define all that the file needs. For a copy of fixed size, use __builtin_memcpy; " +
      "128-bit multiplication needs a library too, so build it from 64-bit products.",
  ],
];

/** The text comes on standard input, and clang sees a file system that holds only its own headers. */
export function compileC(
  text: string,
  clang: Clang,
  { seconds, signal, layout, debug }: Target & { seconds: number; signal: AbortSignal },
): Promise<Build> {
  return inEmptyFolder({ seconds, signal, env: CLANG_ENVIRONMENT, explain }, async (folder, run) => {
    const roots = [{ type: "directory-remap", name: clang.headers, "external-contents": clang.headers }];
    writeFileSync(join(folder, "files.json"), JSON.stringify({ version: 0, fallthrough: false, roots }));
    const confined = [
      ...["-Xclang", "-ivfsoverlay", "-Xclang", "files.json", "-nostdinc", "-isystem", clang.headers],
      // Assembly could read a file with .incbin, which passes by the virtual file system.
      "-fno-gnu-inline-asm",
      ...["-fno-crash-diagnostics", "-fintegrated-cc1", "-ferror-limit=8", "-w"],
    ];
    const compile = [clang.compiler, ...CLANG_FLAGS, ...confined, ...(debug ? DEBUG_FLAGS : [])];
    // Linking is a step of its own, or clang would run whatever wasm-opt it finds.
    const link = [clang.linker, ...linkerFlags(layout), ...(debug ? [] : ["--strip-all"])];
    const failure =
      (await run([...compile, "-xc", "-c", "-", "-o", "solution.o"], text)) ??
      (await run([...link, "solution.o", "-o", "solution.wasm"]));
    return failure ?? builtIn(folder, debug, STANDARD_INPUT);
  });
}

function explain(status: number | null, messages: string): Build {
  if (status !== 1 || /^Stack dump/m.test(messages)) {
    return failed("solution.c: error: the compiler crashed or ran out of memory on this file. Simplify it.");
  }
  const advice = ADVICE.filter(([cause]) => cause.test(messages)).map(([, text]) => text);
  const named = messages
    .replaceAll(STANDARD_INPUT, "solution.c")
    .replace(/^wasm-ld\S*: error: (solution\.o: )?/gm, "solution.c: error: ");
  return failed([named.trim(), ...advice].join("\n"));
}
