import { manifest } from "../../base/package.js";
import type { Layout } from "../../rules/rules.js";
import type { LanguageSupport, Signature } from "../language.js";

const typeOf = (type: string): string => (type === "f32" ? "f32" : "i32");

export const wat: LanguageSupport = {
  title: "WAT",
  extension: ".wat",
  note: "and `.wasm` are not optimised: each instruction is scored as written.",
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

/** A whole module that is admitted, for a solver to fill in. */
export function watSkeleton({ params, result }: Signature, { dataStart }: Layout): string {
  const declared = params.map(([name, type]) => ` (param $${name} ${typeOf(type)})`).join("");
  return `(module
  (memory 1)
  (data (i32.const ${dataStart}) "\\01\\02\\03") ;; tables, if you have any
  (func (export "run")${declared}${result ? ` (result ${typeOf(result)})` : ""}
    (local $temporary i32)
    ;; your code${result ? `\n    (${typeOf(result)}.const 0)` : ""}
  )
)`;
}
