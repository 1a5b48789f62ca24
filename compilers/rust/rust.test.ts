import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { Grader } from "../../harness/grading/grader.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { jbenchJson, temporaryFolder } from "../../testing/cli.js";
import { hasRustc } from "../../testing/rust.js";
import { textSource } from "../source.js";

const grader = new Grader({ blocking: true });
afterAll(() => grader.close());
const task = loadTask("color-hex");
const grade = (text) => grader.grade(task, textSource("rust", text), { quick: true });

const BY_TABLE = `use std::arch::wasm32::*;
// Comments and strings may include any word.
static WORDS: &[u8; 7] = b"include";
static mut DIGITS: [u8; 16] = [0; 16];
#[no_mangle] pub unsafe extern "C" fn buildTables() {
  for n in 0..16 { DIGITS[n] = if n < 10 { b'0' + n as u8 } else { WORDS[0] - 18 + n as u8 }; }
}
#[no_mangle] pub unsafe extern "C" fn run(x: u32, out: *mut u8) -> u32 {
  *out = b'#';
  for n in 0..core::hint::black_box(6) {
    let nibble = u8x16_extract_lane::<0>(u32x4_splat(x >> (20 - 4 * n))) & 15;
    *out.add(1 + n) = DIGITS[nibble as usize];
  }
  7
}`;

describe.runIf(hasRustc)("Rust", () => {
  test("is proven, with tables from code, and is profiled by its lines", async () => {
    const file = join(temporaryFolder(), "solution.rs");
    writeFileSync(file, BY_TABLE);
    const { verdict, score } = await jbenchJson(["grade", file, "--task", "color-hex"]);
    expect([verdict, score < 0]).toEqual(["proven", true]);
    const { lines } = await jbenchJson(["profile", file, "--task", "color-hex"]);
    expect(lines.filter(({ cost }) => cost > 10).map(({ line }) => line)).toEqual(
      expect.arrayContaining([11, 12]),
    );
  });

  test("takes a panic for a trap", async () => {
    expect(await grade(BY_TABLE.replace("& 15", "& 31"))).toMatchObject({
      verdict: "wrong",
      counterexample: { actual: expect.stringContaining("trap") },
    });
  });

  test("names the line of an error", async () => {
    expect((await grade(BY_TABLE.replace("DIGITS[nibble", "DIGIT[nibble"))).reason).toMatch(
      /^solution\.rs:12:\d+: error/,
    );
  });

  const secret = join(temporaryFolder(), "secret.rs");
  writeFileSync(secret, "pub const HIDDEN: u32 = 1;");
  test.each([
    `include!("${secret}");`,
    `use core::r#include_str as take; const A: &str = take!("${secret}");`,
    `macro_rules! call { ($m:ident) => { $m!("${secret}") } } const A: &[u8] = call!(include_bytes);`,
    `#[cfg_attr(all(), path = "${secret}")] mod other;`,
    "mod secret;",
    'const A: Option<&str> = option_env!("HOME");',
  ])("reads nothing outside its file: %s", async (line) => {
    expect(await grade(`${line}\n${BY_TABLE}`)).toMatchObject({
      verdict: "rejected",
      reason: expect.stringContaining("A submission is one file"),
    });
  });
});
