import { execFileSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Cache } from "../../base/cache.js";
import { MachineError } from "../../base/errors.js";
import { EXE, isProgram, onPath } from "../system/find-program.js";

export const TARGET = "wasm32-unknown-unknown";

export interface Rustc {
  /** The compiler itself, and not rustup's stand-in, which needs the user's home. */
  compiler: string;
  libraries: string;
  /** Such as "rustc 1.96.0 (ac68faa20 2026-05-25)". */
  version: string;
}

const INSTALL = `Install one (rustup target add ${TARGET}; or from conda-forge, rust and rust-std-${TARGET})`;

/** The first rustc that can build WebAssembly. `cache` remembers where each one led. */
export function findRustc(cache: Cache): Rustc {
  const chosen = process.env.JBENCH_RUSTC;
  for (const path of chosen ? [resolve(chosen), ...onPath(chosen)] : onPath("rustc")) {
    const rustc = isProgram(path) && inspect(path, cache);
    if (rustc) return rustc;
  }
  throw new MachineError(
    chosen
      ? `JBENCH_RUSTC is "${chosen}", which is no rustc with the target ${TARGET}. ${INSTALL}, and correct or unset it.`
      : `Rust needs a rustc with the target ${TARGET}, and none was found. ${INSTALL}, or set JBENCH_RUSTC to its path.`,
  );
}

function ask(program: string, flag: string): string {
  try {
    const env = { ...process.env, RUSTUP_AUTO_INSTALL: "0" };
    return execFileSync(program, [flag], { env, encoding: "utf8", stdio: "pipe" }).trim();
  } catch {
    return "";
  }
}

function inspect(program: string, cache: Cache): Rustc | undefined {
  // rustup may lead to another toolchain each time, so this is never remembered.
  const root = ask(program, "--print=sysroot");
  const [compiler, libraries] = [join(root, "bin", `rustc${EXE}`), join(root, "lib")];
  if (!root || !isProgram(compiler) || !existsSync(join(libraries, "rustlib", TARGET))) return undefined;
  const { size, mtimeMs } = statSync(compiler);
  const key = JSON.stringify(["rustc 1", compiler, size, mtimeMs]);
  const known = cache.getJson<Rustc>(key);
  if (known) return known;
  const rustc = { compiler, libraries, version: ask(compiler, "--version") };
  cache.putJson(key, rustc);
  return rustc;
}
