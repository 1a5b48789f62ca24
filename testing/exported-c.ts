import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Cache } from "../base/cache.js";
import { inTemporaryFolder } from "../base/temporary-folder.js";
import { runProgram } from "../clock/run-program.js";
import { findClang } from "../compilers/c/find-clang.js";
import { hasClang } from "./clang.js";
import { hasSystemProgram } from "./system-program.js";

export const SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];
export const STRICT = ["-Wall", "-Wextra", "-Werror"];

export const clang = (): string => findClang(new Cache(null, "")).compiler;

export const hasCompilers =
  hasClang &&
  hasSystemProgram(
    "gcc with SIMDe",
    spawnSync("gcc", ["-M", "-xc", "-"], { input: "#include <simde/wasm/simd128.h>" }).status === 0,
  );

/** Builds an exported function with its test, runs that, and gives its report. A warning or a difference throws. */
export function runExportedTest(
  { source, test }: { source: string; test: string },
  compiler: string,
  flags: readonly string[],
  cases?: Uint8Array,
): Promise<string> {
  return inTemporaryFolder(async (folder) => {
    const files = { "f.c": source, "f.test.c": test, ...(cases && { cases }) };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
    await runProgram(
      compiler,
      [...STRICT, ...flags, "f.c", "f.test.c", "-pthread", "-lm", "-o", "test"],
      folder,
    );
    return (await runProgram(join(folder, "test"), cases ? ["cases"] : [], folder)).trim();
  });
}
