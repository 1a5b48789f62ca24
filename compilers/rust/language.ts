import type { LanguageSupport } from "../language.js";
import { compileRust, rustFlags } from "./compile.js";
import { findRustc } from "./find-rustc.js";

const TYPES = { u32: "u32", i32: "i32", f32: "f32", input: "*const u8", output: "*mut u8" };

export const rust: LanguageSupport = {
  title: "Rust",
  extension: ".rs",
  note: "is built by rustc with full optimisation and SIMD, as one file with `core` alone (see `core::arch::wasm32`). A panic is a trap. Name nothing `path`, `env`, `link`, `feature` or `include`.",
  grammar: "rust",
  hasPlainStart: true,
  secondsToCompile: 0.5,
  flags: rustFlags,
  declare: ({ params, result }) =>
    `#[no_mangle] pub unsafe extern "C" fn run(${params.map(([name, type]) => `${name}: ${TYPES[type]}`).join(", ")})${result ? ` -> ${TYPES[result]}` : ""}`,
  toolchain({ cache, seconds, signal }) {
    const rustc = findRustc(cache);
    return {
      name: rustc.version,
      build: (text, target) => compileRust(text, rustc, { seconds, signal, ...target }),
    };
  },
};
