import { manifest } from "../../base/package.js";
import type { LanguageSupport } from "../language.js";

const typeOf = (type: string): string => (type === "f32" ? "f32" : "i32");

export const wat: LanguageSupport = {
  title: "WAT",
  extension: ".wat",
  note: "and `.wasm` are scored exactly as written.",
  grammar: "wasm",
  hasPlainStart: false,
  secondsToCompile: 0.02,
  flags: () => [],
  declare: ({ params, result }) =>
    `(func (export "run") (param ${params.map(([, type]) => typeOf(type)).join(" ")})${result ? ` (result ${typeOf(result)})` : ""} …)`,
  toolchain: ({ bundled }) => ({ name: `wabt ${manifest.dependencies.wabt}`, build: bundled }),
  loadBundled: async () => (await import("./compile.js")).compileWat,
  mapLines: async (program, text) => (await import("./lines.js")).mapWat(program, text),
};
