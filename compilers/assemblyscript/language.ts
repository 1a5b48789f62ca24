import { manifest } from "../../base/package.js";
import type { LanguageSupport } from "../language.js";
import { flags } from "./flags.js";

const TYPES = { u32: "u32", f32: "f32", input: "usize", output: "usize" };

export const assemblyScript: LanguageSupport = {
  title: "AssemblyScript",
  extension: ".ts",
  note:
    "is built with `-O3`, SIMD and no runtime. Use `load<T>(address, offset)`, `store<T>`, `select`, the `v128` " +
    "built-ins, and `memory.data<u8>([…])` for tables. Do not allocate: no `new`, arrays or strings.",
  grammar: "typescript",
  hasPlainStart: true,
  secondsToCompile: 0.5,
  flags,
  declare: ({ params, result = "void" }) =>
    `export function run(${params.map(([name, type]) => `${name}: ${TYPES[type]}`).join(", ")}): ${result}`,
  toolchain: ({ bundled }) => ({
    name: `assemblyscript ${manifest.dependencies.assemblyscript}`,
    build: bundled,
  }),
  loadBundled: async () => (await import("./compile.js")).compileAssemblyScript,
};
