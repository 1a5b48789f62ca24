// Runs a source's `buildTables` at build time, as Wizer and binaryen's wasm-ctor-eval run initialisers. Nothing here
// is trusted: the module that comes out is admitted, scored and proven like any other.
import type { Rules } from "../../rules/rules.js";
import { type Abi, outputOnlyMemory } from "../../wasm/abi.js";
import { admitted } from "../../wasm/admit.js";
import { asm, type Code, unsignedLeb } from "../../wasm/assembler.js";
import { GuardedProgram } from "../../wasm/guarded-program.js";
import { oracleLimits } from "../../wasm/limits.js";
import { TYPE_CODES } from "../../wasm/opcodes.js";
import type { Instruction, Program } from "../../wasm/program.js";
import { readModule, SECTION } from "../../wasm/read-module.js";
import { Refusal, unsupported } from "../../wasm/refusal.js";
import { type Build, TABLES_EXPORT } from "../build.js";
import { NO_SOURCE_MAP, type SourceMap } from "../source-map.js";
import { keptFunctions, onlyRun } from "./only-run.js";
import { entriesOf, exportedFunction, exportOf, sized, vector, withSections } from "./sections.js";

/** A module that is not valid builds no tables. It stays as it is, and admission says what is wrong with it. */
export function builderOf(module: Uint8Array): number | undefined {
  const isValid = WebAssembly.validate(module as Uint8Array<ArrayBuffer>);
  return isValid ? exportedFunction(module, TABLES_EXPORT) : undefined;
}

/** The module with the data that its `buildTables` leaves, and without that function. */
export function buildTables(module: Uint8Array, rules: Rules): Build {
  const builder = builderOf(module);
  if (builder === undefined) return { module };
  try {
    const program = readModule(module, rules, oracleLimits(rules));
    return { module: onlyRun(program, dataAfter(program, builder)) };
  } catch (error) {
    if (error instanceof Refusal) return { reason: error.message };
    throw error;
  }
}

function dataAfter(program: Program, builder: number): Uint8Array {
  const { rules } = program;
  const { params, results } = program.functions[builder].type;
  if (params.length + results.length > 0) {
    throw unsupported(`${TABLES_EXPORT} must have no parameters and no result. Change its signature.`);
  }
  const abi: Abi = {
    rules,
    input: "i32",
    takesOut: false,
    returns: "i32",
    memory: outputOnlyMemory(rules, 0),
    floatArithmetic: true,
  };
  const guarded = new GuardedProgram(admitted(calling(program, builder), abi, "oracle"), abi, {
    isOracle: true,
  });
  const outcome = guarded.call(0);
  if ("fault" in outcome) {
    const { kind, text } = outcome.fault;
    const fix = {
      fuel: "Look there for an endless loop.",
      trap: "Mend it.",
      access: `It may use bytes 0 to 65,535, and what it leaves from ${rules.layout.dataStart} up is kept.`,
    }[kind === "fuel" || kind === "trap" ? kind : "access"];
    throw unsupported(`${TABLES_EXPORT} failed when the module was built (${text}). ${fix}`);
  }
  const data = guarded.page.subarray(rules.layout.dataStart);
  return data.subarray(0, data.findLastIndex((byte) => byte !== 0) + 1);
}

/** The module with a new `run` that only calls `builder`, so that it can be confined as an oracle is. */
function calling({ bytes: module, functions }: Program, builder: number): Uint8Array {
  const extended = (id: number, entry: Code): Code => {
    const { count, bytes } = entriesOf(module, id);
    return [unsignedLeb(count + 1), bytes, entry];
  };
  const oneI32 = vector([[TYPE_CODES.i32]]);
  return withSections(module, {
    [SECTION.type]: extended(SECTION.type, [0x60, oneI32, oneI32]),
    [SECTION.function]: extended(SECTION.function, unsignedLeb(entriesOf(module, SECTION.type).count)),
    [SECTION.export]: vector([exportOf("run", "function", functions.length)]),
    [SECTION.code]: extended(SECTION.code, sized([vector([]), asm`call ${builder} i32.const 0 end`])),
  });
}

/** Carries the map of `whole`, which still has its `buildTables`, over to the `program` that was built from it. */
export function mapAfterTables(program: Program, whole: Program, map: SourceMap): SourceMap {
  const codeOf = (module: Uint8Array) => entriesOf(module, SECTION.code).bytes;
  if (Buffer.compare(codeOf(onlyRun(whole, Uint8Array.of())), codeOf(program.bytes)) !== 0)
    return NO_SOURCE_MAP;
  const kept = keptFunctions(whole);
  const lines = new Map<Instruction, number>();
  for (const [index, { body }] of program.functions.entries()) {
    for (const [place, instruction] of body.entries()) {
      const line = map.lines.get(whole.functions[kept[index]].body[place]);
      if (line) lines.set(instruction, line);
    }
  }
  return { names: kept.map((index) => map.names[index] ?? null), lines };
}
