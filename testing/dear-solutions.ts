import { colorHexWat } from "./color-hex-solutions.js";

/** A right solution of color-hex that first runs `body` for `turns` turns. `fields` go beside `run`. */
export function colorHexAfterLoop(turns: number, body: string, fields = ""): string {
  return colorHexWat()
    .replace("(memory 1)", `(memory 1) ${fields}`)
    .replace(
      "(local $low v128)",
      `(local $low v128) (local $turns i32) (local.set $turns (i32.const ${turns}))
       loop ${body} (br_if 0 (local.tee $turns (i32.sub (local.get $turns) (i32.const 1)))) end`,
    );
}

/** Spends its fuel on calls, and so takes most of a minute to screen. */
export const DEAR_COLOR_HEX = colorHexAfterLoop(
  34,
  "call $f13 ".repeat(10),
  Array.from({ length: 14 }, (_, n) => `(func $f${n} ${n ? `call $f${n - 1}` : ""})`).join(" "),
);

/** AssemblyScript whose inlining doubles the compiler's work 40 times. */
export const ENDLESS_COMPILE = `@inline function f0(): void {}
${Array.from({ length: 40 }, (_, n) => `@inline function f${n + 1}(): void { f${n}(); f${n}(); }`).join("\n")}
export function run(): void { f40(); }`;
