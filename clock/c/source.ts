import { readFileSync } from "node:fs";
import { packageFile } from "../../base/package.js";
import { tokenSpecOf } from "../../tasks/machinery/strings/definition.js";
import type { Task } from "../../tasks/machinery/task.js";
import { SpecReader } from "../../verifiers/strings/spec-reader.js";
import type { Abi } from "../../wasm/abi.js";
import { PAGE_BYTES } from "../../wasm/limits.js";
import { isFloatArithmetic } from "../../wasm/opcodes.js";
import type { Program } from "../../wasm/program.js";
import { type Accesses, REGIONS } from "../accesses.js";
import { inputBytesOf, outputBytesOf } from "../workload.js";
import { accessorsFor } from "./accessors.js";
import { type Entry, entryOf, type Shape } from "./entry.js";
import { translate } from "./translate.js";

export interface CSource extends Entry {
  /** A whole translation unit. */
  code: string;
  usesVectors: boolean;
}

/** wasm2c keeps every local, label and parameter of the module, used or not. */
const UNUSED = ["variable", "but-set-variable", "parameter", "but-set-parameter", "label"];

export const cAsset = (name: string): string => readFileSync(packageFile("assets/clock", name), "utf8");

export function cBytes(bytes: Uint8Array): string {
  const lines = bytes.join(",").match(/(\d+,?){1,32}/g) ?? ["0"];
  return `{\n${lines.join("\n")}\n}`;
}

export function shapeOf(task: Task): Shape {
  const { definition } = task;
  if (definition.kind !== "string") return definition;
  const { padding, paddingOutput } = new SpecReader(tokenSpecOf({ ...task, definition }));
  return { kind: "string", padding: padding && { bytes: padding, outputBytes: paddingOutput.length } };
}

function tableOf({ data }: Program, dataStart: number): Uint8Array {
  const page = new Uint8Array(PAGE_BYTES);
  for (const { address, bytes } of data) page.set(bytes, address);
  return page.subarray(dataStart, page.findLastIndex(Boolean) + 1);
}

function layoutOf(abi: Abi, { kind }: Shape, { scratch, output }: Accesses): Record<string, number> {
  const { memory } = abi;
  // Where the whole output is the result, all of it must be cleared.
  const isAllResult = kind === "block" || (kind === "number" && abi.takesOut);
  return {
    ...REGIONS,
    SCRATCH_BYTES: memory.scratch.end,
    INPUT_AT: memory.input.start,
    INPUT_BYTES: inputBytesOf(abi),
    OUTPUT_AT: memory.output.start,
    OUTPUT_BYTES: outputBytesOf(abi),
    DATA_AT: abi.rules.layout.dataStart,
    USUAL_SCRATCH_AT: scratch.start,
    USUAL_SCRATCH_BYTES: scratch.end - scratch.start,
    USUAL_OUTPUT_AT: memory.output.start,
    USUAL_OUTPUT_BYTES: (isAllResult ? memory.output : output).end - memory.output.start,
  };
}

/** It has no guards. It does what the program does wherever that is right, whatever `accesses` says. */
export async function cSource(
  name: string,
  program: Program,
  abi: Abi,
  shape: Shape,
  accesses: Accesses,
): Promise<CSource> {
  const { globals, helpers, functions } = await translate(program, abi, accesses);
  const entry = entryOf(name, abi, shape);
  const usesVectors = /\bv128\b/.test(functions + globals.join());
  const usesFloats = program.functions.some(({ body }) => body.some(({ op }) => isFloatArithmetic(op)));
  const settings = { USES_VECTORS: Number(usesVectors), USES_FLOATS: Number(usesFloats) };
  const defines = (values: Record<string, number>) =>
    Object.entries(values)
      .map(([key, value]) => `#define ${key} ${value}`)
      .join("\n");
  const parts = [
    defines(settings),
    cAsset("start.c"),
    defines(layoutOf(abi, shape, accesses)),
    "/* The module may load any byte of its page, so the table goes on in zeros. */\n" +
      `static const u8 table[${PAGE_BYTES} - DATA_AT] __attribute__((aligned(64))) = ${cBytes(tableOf(program, abi.rules.layout.dataStart))};`,
    cAsset("memory.c").replace("  MODULE_GLOBALS\n", globals.map((global) => `  ${global}\n`).join("")),
    accessorsFor(functions),
    helpers && `/* From the prelude of wabt's wasm2c (Apache License 2.0). */\n${helpers}`,
    [
      "#pragma GCC diagnostic push",
      ...UNUSED.map((what) => `#pragma GCC diagnostic ignored "-Wunused-${what}"`),
    ].join("\n"),
    functions,
    "#pragma GCC diagnostic pop",
    `${entry.prototype};\n${entry.prototype} {\n  ${entry.body}\n}`,
  ];
  const code = parts.flatMap((part) => part.trim() || []).join("\n\n");
  return { ...entry, usesVectors, code: `${code}\n` };
}

export function uniformCallOf({ uniformCall }: Entry): string {
  return `static inline ptrdiff_t call(const void *in, size_t length, void *out, size_t capacity) {\n  ${uniformCall}\n}`;
}
