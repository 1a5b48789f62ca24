import { execFileSync } from "node:child_process";
import { constants, readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Cache } from "../../base/cache.js";
import { MachineError } from "../../base/errors.js";
import { EXE, isAccessible, isProgram, onPath, searchPath } from "../system/find-program.js";

export interface Clang {
  compiler: string;
  linker: string;
  /** The folder of clang's own headers. */
  headers: string;
  /** Such as "Debian clang version 19.1.7 (3)". */
  version: string;
}

const HOMEBREW = ["/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew"];
const INSTALL =
  "Install clang and wasm-ld (Debian or Ubuntu: apt install clang-19 lld-19; macOS: brew install llvm lld)";

/** No variable of the user's, such as CPATH, may change a module. The fixed date serves __DATE__. */
export const CLANG_ENVIRONMENT = { SOURCE_DATE_EPOCH: "0", SystemRoot: process.env.SystemRoot };

/** The first clang that can build WebAssembly. `cache` remembers what each one said of itself. */
export function findClang(cache: Cache): Clang {
  const chosen = process.env.JBENCH_CLANG;
  for (const path of chosen ? [resolve(chosen), ...onPath(chosen)] : candidates()) {
    const clang = isProgram(path) && inspect(path, cache);
    if (clang) return clang;
  }
  throw new MachineError(
    chosen
      ? `JBENCH_CLANG is "${chosen}", which is no clang with a WebAssembly target and wasm-ld. ${INSTALL}, and correct or unset it.`
      : `C needs a clang with a WebAssembly target and wasm-ld, and none was found. ${INSTALL}, or set JBENCH_CLANG to its path.`,
  );
}

/** Version 19 comes first, since jbench is tested with it. */
function* candidates(): Generator<string> {
  yield* onPath("clang-19");
  yield* onPath("clang");
  yield* HOMEBREW.map((prefix) => join(prefix, "opt/llvm/bin/clang"));
  for (const folder of searchPath()) {
    if (!isAccessible(folder, constants.R_OK) || !statSync(folder).isDirectory()) continue;
    const names = readdirSync(folder).filter((name) => /^clang-\d\d$/.test(name));
    yield* names.toReversed().map((name) => join(folder, name));
  }
}

function inspect(compiler: string, cache: Cache): Clang | undefined {
  const { size, mtimeMs } = statSync(compiler);
  const key = JSON.stringify(["clang 1", compiler, size, mtimeMs]);
  const known = cache.getJson<Clang>(key);
  if (known && isProgram(known.linker)) return known;

  const ask = (flag: string): string => {
    try {
      return execFileSync(compiler, [flag], {
        env: CLANG_ENVIRONMENT,
        encoding: "utf8",
        stdio: "pipe",
      }).trim();
    } catch {
      return "";
    }
  };
  if (!ask("-print-targets").includes("wasm32")) return undefined;
  const [version] = ask("--version").split("\n");
  const linker = [
    join(dirname(realpathSync(compiler)), `wasm-ld${EXE}`),
    ...onPath(`wasm-ld-${/version (\d+)/.exec(version)?.[1]}`),
    ...onPath("wasm-ld"),
    ...HOMEBREW.map((prefix) => join(prefix, "opt/lld/bin/wasm-ld")),
  ].find(isProgram);
  if (!linker) return undefined;
  const clang = { compiler, linker, version, headers: join(ask("-print-resource-dir"), "include") };
  cache.putJson(key, clang);
  return clang;
}
