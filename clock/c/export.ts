import { sha256 } from "../../base/hash.js";
import type { Task } from "../../tasks/machinery/task.js";
import type { Abi } from "../../wasm/abi.js";
import { admitted } from "../../wasm/admit.js";
import { observeAccesses } from "../accesses.js";
import { outputBytesOf, slicedWorkload, workloadInputs } from "../workload.js";
import { answerOf, recordCases, sampleInputs } from "./cases.js";
import type { Entry } from "./entry.js";
import { cAsset, cBytes, cSource, shapeOf, uniformCallOf } from "./source.js";

export interface ExportedC extends Pick<Entry, "prototype" | "contract"> {
  source: string;
  test: string;
  usesVectors: boolean;
}

/** Both files start with this, so that a later export can tell them from the user's own. */
export const EXPORT_MARK = "/*\n * Written by `jbench export c`.";

export const SIMDE_ADVICE =
  "SIMDe's headers, 0.7.4 or later (Debian or Ubuntu: apt install libsimde-dev; macOS: brew install simde)";

/** A task's own words must not end the comment, or open another. */
function comment(lines: readonly string[]): string {
  const text = lines
    .join("\n")
    .replace(/[^\n -~]|\\|\?\?/g, " ")
    .replace(/\*(?=\/)|\/(?=\*)/g, "$& ");
  return `${EXPORT_MARK}\n${text.replace(/^/gm, " * ").replace(/ +$/gm, "")}\n */`;
}

export function testSource(entry: Entry, abi: Abi, cases: Uint8Array): string {
  const includes = ["pthread", "stddef", "stdint", "stdio", "stdlib", "string"].map(
    (name) => `#include <${name}.h>`,
  );
  const isString = abi.returns !== null && abi.memory.input.start < abi.memory.input.end;
  return [
    comment([
      "Compares the function with what the WebAssembly module gave, on several threads, in misaligned buffers of the",
      "least size that is allowed. Compile it with the function's file, -pthread and -lm.",
    ]),
    includes.join("\n"),
    `${entry.prototype};`,
    uniformCallOf(entry),
    `#define IS_STRING ${Number(isString)}\n#define ROOM ${abi.takesOut ? outputBytesOf(abi) : 4}`,
    `static const unsigned char recorded[] = ${cBytes(cases)};`,
    cAsset("test.c"),
  ].join("\n\n");
}

/** The module must be proven: the C has no guards. */
export async function exportC(task: Task, module: Uint8Array, cache: string | null): Promise<ExportedC> {
  const program = admitted(module, task.abi);
  const accesses = observeAccesses(program, await slicedWorkload(task, cache));
  const name = `jbench_${task.name.replace(/\W/g, "_")}`;
  const c = await cSource(name, program, task.abi, shapeOf(task), accesses);
  const heading = comment([
    "",
    `${task.id}: ${task.goal}`,
    "",
    `    ${c.prototype};`,
    "",
    ...c.contract,
    "No buffer need be aligned. It keeps no state, so any number of threads may call it at once.",
    "",
    "Needs gcc or clang, a little-endian processor and -lm. Compile it as a file of its own, with -O2.",
    ...(c.usesVectors
      ? [`Needs ${SIMDE_ADVICE}.`, "On x86-64, add -march=x86-64-v2 or later, or its vectors will be slow."]
      : []),
    "",
    "Translated by wabt's wasm2c from a module that was proven right on every input. The proof is of the module.",
    `Module SHA-256: ${sha256(module)}`,
    `Task digest:    ${task.digest}`,
  ]);
  const cases = recordCases(sampleInputs(task, await workloadInputs(task, cache)), answerOf(task, program));
  const { prototype, contract, usesVectors } = c;
  return {
    prototype,
    contract,
    usesVectors,
    source: `${heading}\n\n${c.code}`,
    test: testSource(c, task.abi, cases),
  };
}
