import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { Cache } from "../base/cache.js";
import { MachineError } from "../base/errors.js";
import { packageFile } from "../base/package.js";
import { inTemporaryFolder } from "../base/temporary-folder.js";
import { findClang } from "../compilers/c/find-clang.js";
import type { Shape } from "./c/entry.js";
import { SIMDE_ADVICE } from "./c/export.js";
import { cAsset, cSource, uniformCallOf } from "./c/source.js";
import { cachedBuilds, type Engine } from "./engine.js";
import { runProgram } from "./run-program.js";
import { blockStride } from "./workload.js";

export const THIS_PROCESSOR = process.arch === "x64" ? "-march=native" : "-mcpu=native";
const FLAGS = ["-O2", THIS_PROCESSOR, "-fPIC"];
/** An odd multiple of a function's alignment, so that placements fall on each part of a cache line. */
const PLACEMENT_BYTES = 16 * 21;

/** The exported C, built by clang for this processor. Throws a MachineError if there is no clang. */
export function nativeEngine(shape: Shape, cache: string | null): Engine {
  const { compiler, version } = findClang(new Cache(cache, "timed"));
  const hasSimde = () =>
    spawnSync(compiler, ["-E", "-xc", "-"], {
      input: "#include <simde/simde-arch.h>",
      stdio: ["pipe", "ignore", "ignore"],
    }).status === 0;
  return {
    name: "native",
    async build({ program, accesses }, { abi, kind }, placements) {
      const c = await cSource("subject", program, abi, shape, accesses);
      const code = [
        `#include <stddef.h>\n#include <stdint.h>\nstatic inline __attribute__((always_inline)) ${c.prototype};`,
        c.code,
        `__attribute__((always_inline)) ${uniformCallOf(c)}`,
        `#define STRIDE ${{ number: 4, block: blockStride(abi), string: 0 }[kind]}`,
        cAsset("slice.c"),
      ].join("\n");
      return cachedBuilds(cache, [code, version, FLAGS, cpus()[0]?.model, placements], () =>
        inTemporaryFolder(async (folder) => {
          if (c.usesVectors && !hasSimde()) throw new MachineError(`Vectors need ${SIMDE_ADVICE}.`);
          writeFileSync(join(folder, "loop.c"), code);
          await runProgram(compiler, [...FLAGS, "-c", "loop.c"], folder);
          const built: Uint8Array[] = [];
          for (let placement = 0; placement < placements; placement++) {
            writeFileSync(join(folder, "filler.s"), `.text\n.space ${(placement + 1) * PLACEMENT_BYTES}\n`);
            const link = ["-shared", "-Wa,--noexecstack", "filler.s", "loop.o", "-lm", "-o", "loop.so"];
            await runProgram(compiler, link, folder);
            built.push(readFileSync(join(folder, "loop.so")));
          }
          return built;
        }),
      );
    },
    async host(folder) {
      await runProgram(compiler, ["-O1", packageFile("assets/clock/host.c"), "-ldl", "-o", "host"], folder);
      return [join(folder, "host")];
    },
  };
}
