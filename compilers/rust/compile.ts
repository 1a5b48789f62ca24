import type { Layout } from "../../rules/rules.js";
import { type Build, failed } from "../build.js";
import { type Target, words } from "../language.js";
import { builtIn, inEmptyFolder } from "../system/run-compiler.js";
import { type Rustc, TARGET } from "./find-rustc.js";

/** The features are listed on top of `mvp`, and the stack is the scratch. */
export const rustFlags = ({ scratchEnd, dataStart }: Layout): string[] =>
  words(`
  --target=${TARGET} --edition=2021 --crate-type=cdylib --crate-name=solution
  -Copt-level=3 -Clto=fat -Ccodegen-units=1 -Cpanic=abort
  -Ctarget-cpu=mvp -Ctarget-feature=+simd128,+nontrapping-fptoint,+sign-ext,+mutable-globals
  -Clink-arg=-zstack-size=${scratchEnd} -Clink-arg=--global-base=${dataStart}`);

/** What rustc calls the file. */
const STANDARD_INPUT = "<anon>";

/**
 * Every way in which stable Rust reads a file or a variable needs one of these words, and no macro can put a word
 * together. `feature` would open the unstable ways.
 */
const REACHING_WORDS = /\b(include(_str|_bytes)?|path|(option_)?env|link|debugger_visualizer|feature)\b/g;

/** An escaped first letter means the same in a string, nothing in a comment, and is an error in code. */
export function confined(text: string): string {
  return text.replace(REACHING_WORDS, (word) => `\\x${word.charCodeAt(0).toString(16)}${word.slice(1)}`);
}

/** The standard library would bring an allocator and formatting, so `std` names `core`, and a panic is a trap. Lines do not move. */
function asCrate(text: string): string {
  const handler =
    "#[panic_handler] fn on_panic(_: &core::panic::PanicInfo) -> ! { core::arch::wasm32::unreachable() }";
  return `#![no_std] ${confined(text)}\nextern crate core as std;\n${text.includes("#[panic_handler]") ? "" : handler}\n`;
}

const ADVICE: readonly [RegExp, string][] = [
  [
    /(start of token|delimitation): \\|file not found for module/,
    "A submission is one file, so include, include_str, include_bytes, path, env, option_env, link, debugger_visualizer " +
      "and feature may stand only in comments and strings. Rename what has such a name.",
  ],
  [/`(Vec|String|Box|vec|format|println)`|in `std`/, "Only `core` is there: no allocation and no output."],
];

export function compileRust(
  text: string,
  rustc: Rustc,
  { seconds, signal, layout, debug }: Target & { seconds: number; signal: AbortSignal },
): Promise<Build> {
  const env = { SystemRoot: process.env.SystemRoot };
  return inEmptyFolder({ seconds, signal, env, explain }, async (folder, run) => {
    const flags = [...rustFlags(layout), debug ? "-Cdebuginfo=line-tables-only" : "-Cstrip=symbols"];
    const quiet = ["--error-format=short", "--cap-lints=allow"];
    const failure = await run(
      [rustc.compiler, ...flags, ...quiet, "-", "-o", "solution.wasm"],
      asCrate(text),
    );
    return failure ?? builtIn(folder, debug, STANDARD_INPUT);
  });
}

function explain(status: number | null, messages: string): Build {
  if (status !== 1)
    return failed("solution.rs: error: the compiler crashed or ran out of memory on this file. Simplify it.");
  const advice = ADVICE.filter(([cause]) => cause.test(messages)).map(([, text]) => text);
  const lines = messages
    .replaceAll(STANDARD_INPUT, "solution.rs")
    .replaceAll("unknown start of token: \\", "a backslash, or a word that may not stand in code")
    .trim()
    .split("\n");
  return failed(
    [
      ...lines.filter((line) => !/^(error: aborting|For more info|Some errors have)/.test(line)),
      ...advice,
    ].join("\n"),
  );
}
