import { packageFile } from "../base/package.js";
import type { Engine } from "./engine.js";
import { timedModules } from "./timed-module.js";

/** Every function goes straight to the optimising tier, and is not moved later. */
const FLAGS = ["--no-liftoff", "--no-wasm-lazy-compilation", "--no-wasm-dynamic-tiering"];

export function v8Engine(node = process.execPath): Engine {
  return {
    name: "v8",
    build: async (subject, workload, placements) => timedModules(subject, workload, placements),
    host: async () => [node, ...FLAGS, packageFile("dist/clock/v8-host.js")],
  };
}
