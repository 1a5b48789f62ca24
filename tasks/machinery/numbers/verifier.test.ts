import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { assembleWat, disassemble } from "../../../compilers/wat/compile.js";
import { admitted } from "../../../wasm/admit.js";
import { parseDefinition } from "../definition.js";
import { loadTask } from "../load.js";
import { verifierFor } from "../verifier-for.js";

const task = loadTask("hilbert-index@1");
const noSweep = { runner: { capacity: 1, run: () => Promise.reject(new Error("It was swept.")) } };

async function proveGivenAfter(prefix) {
  const text = (await disassemble(task.given.module)).replace(
    /\(func \S+ \(export "run"\).*\n(\s*\(local .*\n)?/,
    `$&${prefix}\n`,
  );
  return (await verifierFor(task, null)).prove(admitted(await assembleWat(text), task.abi), noSweep);
}

test("the symbolic prover takes the sweep's place where it finishes", async () => {
  expect(await proveGivenAfter("nop")).toEqual({ verdict: "proven", inputsChecked: 2 ** 32 });
});

test.each([
  ["a wrong result", "i32.const 0 return"],
  ["a trap", "unreachable"],
  ["a forbidden store", "i32.const 700 i32.const 0 i32.store"],
  ["an endless loop", "loop br 0 end"],
])("%s on one input is left to the sweep", async (_name, action) => {
  await expect(proveGivenAfter(`local.get 0 i32.const 0x9e3779b1 i32.eq if ${action} end`)).rejects.toThrow(
    "It was swept.",
  );
});

test("an order that leaves a bit out is refused", async () => {
  const definition = JSON.parse(readFileSync(join(task.folder, "task.json"), "utf8"));
  definition.symbolicOrder[0] = 0;
  await expect(parseDefinition(JSON.stringify(definition), "task.json")).rejects.toThrow(
    /symbolicOrder: List each bit/,
  );
});
