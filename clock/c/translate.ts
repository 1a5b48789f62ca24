import { strict as assert } from "node:assert";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../../base/package.js";
import { inTemporaryFolder } from "../../base/temporary-folder.js";
import type { Abi } from "../../wasm/abi.js";
import { asm, type Code, encode } from "../../wasm/assembler.js";
import { PAGE_BYTES } from "../../wasm/limits.js";
import { ModuleBuilder, Scope } from "../../wasm/module-builder.js";
import type { Instruction, Program } from "../../wasm/program.js";
import { type Accesses, REGIONS } from "../accesses.js";
import { copyProgram } from "../copy-program.js";
import { runProgram } from "../run-program.js";
import { inSafeTerms } from "./vector-terms.js";

/** What wasm2c makes of a program, without its runtime. */
export interface Translation {
  /** The members of `w2c_m` that hold globals. */
  globals: string[];
  /** The definitions from wasm2c's prelude that the functions use. */
  helpers: string;
  /** They end in `u32 run(w2c_m*, u32 argument)`, and reach memory as `i32_load(instance, regions, address)` and so on. */
  functions: string;
}

const ANY_REGION = Object.values(REGIONS).reduce<number>((sum, bit) => sum + bit, 0);

function between(text: string, first: RegExp, next: RegExp): string {
  const from = text.search(first);
  const length = text.slice(from).search(next);
  assert(from >= 0 && length >= 0, `wasm2c's output has no part from ${first} to ${next}.`);
  return text.slice(from, from + length);
}

/** Each access carries its regions through wasm2c above the 16 bits of its offset. A larger offset never runs. */
function markedModule(program: Program, abi: Abi, { regions }: Accesses): Uint8Array {
  const builder = new ModuleBuilder();
  builder.reserve(PAGE_BYTES);
  const scope = new Scope({ params: ["i32"], results: ["i32"] });
  const rewrite = (instruction: Instruction, own: Scope): Code | undefined => {
    const { op, position, offset, index } = instruction;
    if (!op.access) return inSafeTerms(op, own);
    return encode(
      op,
      (regions[position] || ANY_REGION) * PAGE_BYTES + Math.min(offset, PAGE_BYTES - 1),
      index,
    );
  };
  const copy = { abi, argument: asm`${scope.params[0].get}`, rewrite, canonicalNans: true };
  builder.addFunction(scope, copyProgram(builder, scope, program, copy), "run");
  return builder.build();
}

function regionNames(regions: number): string {
  const names = Object.entries(REGIONS).flatMap(([name, bit]) => (regions & bit ? name : []));
  return names.join(" | ");
}

/** Those of the definitions that `user` needs, directly or not, in their order. */
function usedDefinitions(definitions: string, user: string): string {
  const wordsOf = (text: string) => text.match(/\w+/g) ?? [];
  const parts = definitions.split(/^(?=#define |static |DEFINE_)/m);
  const nameOf = (part: string) => /^DEFINE_\w+\((\w+)/.exec(part)?.[1] ?? /(\w+)\(/.exec(part)?.[1];
  const byName = new Map(parts.map((part) => [nameOf(part), part]));
  const needed = new Set(wordsOf(user));
  // A set's iterator also visits what is added on the way.
  for (const word of needed) for (const next of wordsOf(byName.get(word) ?? "")) needed.add(next);
  return parts.flatMap((part) => (needed.has(nameOf(part) ?? "") ? `${part.trim()}\n` : [])).join("");
}

export async function translate(program: Program, abi: Abi, accesses: Accesses): Promise<Translation> {
  const [source, header] = await inTemporaryFolder(async (folder) => {
    writeFileSync(join(folder, "m.wasm"), markedModule(program, abi, accesses));
    const main = packageFile("dist/clock/c/wasm2c-main.js");
    await runProgram(process.execPath, [main, "m.wasm", "-n", "m", "-o", "m.c"], folder);
    return ["m.c", "m.h"].map((name) => readFileSync(join(folder, name), "utf8"));
  });

  // The last definition of each name is the one for little-endian machines.
  const vectorNames = new Map(
    [...source.matchAll(/^#define (v128_\w+) +(simde_\w+)$/gm)].map(([, ours, theirs]) => [ours, theirs]),
  );
  const tuples = (header + source).match(/^#ifndef wasm_multi_[\s\S]*?^#endif.*$/gm) ?? [];
  const bodies = source
    .slice(source.search(/^wasm_rt_func_type_t wasm2c_m_get_func_type/m))
    .replace(/^[\s\S]*?^}\n/m, "")
    .replace(/^ *FUNC_(PRO|EPI)LOGUE;\n/gm, "")
    .replace(/^u32 w2c_m_run_0\(/m, "ALWAYS_INLINE u32 run(")
    .replace(/^(?=\w[\w ]* w2c_m_f\d+\()/gm, "static ")
    .replace(
      /(?:_default32)?\(&instance->w2c_memory, \(u64\)\((\w+)\) \+ (\d+)u?/g,
      (_, address, marked) =>
        `(instance, ${regionNames(marked >> 16)}, (u64)${address} + ${marked % PAGE_BYTES}`,
    )
    .replace(/\bv128_\w+/g, (name) => vectorNames.get(name) ?? name);
  assert(!bodies.includes("w2c_memory"), "wasm2c wrote an access of an unknown form.");

  const arithmetic = between(source, /^#define I32_CLZ/m, /^static inline void memory_fill/m).replace(
    /^#endif\n/m,
    "",
  );
  return {
    globals: header.match(/\w+ w2c_g\d+;/g) ?? [],
    helpers: usedDefinitions(arithmetic, bodies),
    functions: [...tuples, bodies.trim()].join("\n\n"),
  };
}
