import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { MachineError } from "../../../base/errors.js";

/**
 * What every family's version so far is compiled with. Another compiler would give their instances other
 * digests, so one that solutions move on to must be installed beside this one.
 */
export const PINNED_COMPILER = { assemblyscript: "0.28.20", binaryen: "131.0.0-nightly.20260721" };

/** Looks at what is installed, which an override in a project that depends on jbench can change. */
export function checkPinnedCompiler(pinned = PINNED_COMPILER): void {
  const assemblyscript = createRequire(import.meta.url).resolve("assemblyscript/package.json");
  const binaryen = join(dirname(createRequire(assemblyscript).resolve("binaryen")), "package.json");
  for (const [name, manifest] of Object.entries({ assemblyscript, binaryen })) {
    const [wanted, { version }] = [
      pinned[name as keyof typeof pinned],
      JSON.parse(readFileSync(manifest, "utf8")),
    ];
    if (version === wanted) continue;
    throw new MachineError(
      `Draws are compiled with ${name} ${wanted}, and ${version} is installed, which would give them other digests. ` +
        "Install jbench again, with no override of that package.",
    );
  }
}
