import type { LanguageSupport } from "../language.js";
import { CLANG_FLAGS, compileC, linkerFlags } from "./compile.js";
import { findClang } from "./find-clang.js";

const TYPES = {
  u32: "uint32_t ",
  i32: "int32_t ",
  f32: "float ",
  input: "const uint8_t *",
  output: "uint8_t *",
};

export const c: LanguageSupport = {
  title: "C",
  extension: ".c",
  note: "is built by clang with `-O3 -msimd128` and no C library. `<stdint.h>` and `<wasm_simd128.h>` are there.",
  grammar: "c",
  hasPlainStart: true,
  secondsToCompile: 0.2,
  flags: (layout) => [...CLANG_FLAGS, ...linkerFlags(layout)],
  declare: ({ params, result }) =>
    `${result ? TYPES[result] : "void "}run(${params.map(([name, type]) => TYPES[type] + name).join(", ")})`,
  toolchain({ cache, seconds, signal }) {
    const clang = findClang(cache);
    return {
      name: clang.version,
      build: (text, target) => compileC(text, clang, { seconds, signal, ...target }),
    };
  },
};
