import { signatureTable } from "../../../compilers/languages.js";
import type { Abi } from "../../../wasm/abi.js";
import type { KindNotes } from "../kind.js";
import { memoryTable } from "../memory-table.js";
import type { NumberDefinition } from "./schema.js";
import { WORKLOAD_INPUTS } from "./workload.js";

function signature({ input, output, argument, domainBits }: NumberDefinition, { rules }: Abi): string {
  const isText = output === "text";
  const table = signatureTable(
    isText
      ? {
          params: [
            [argument, input],
            ["out", "output"],
          ],
          result: "i32",
        }
      : { params: [[argument, input]], result: output },
    rules,
  );
  const domain =
    input === "f32"
      ? `\`${argument}\` may be any 32 bits, every NaN included.`
      : `\`${argument}\` is unsigned and below 2^${domainBits}.`;
  return [
    table,
    isText ? `${domain} Write the text at \`out\`, and return its length in bytes.` : domain,
  ].join("\n\n");
}

function memory({ output }: NumberDefinition, abi: Abi): string {
  const buffer =
    output === "text"
      ? "The output buffer, passed as `out`, which is always its first address. Bytes past the returned length are ignored."
      : "The output buffer, which this task ignores.";
  return memoryTable(abi, { output: buffer });
}

export function notes(definition: NumberDefinition, abi: Abi): KindNotes {
  const count = (value: number) => value.toLocaleString("en-US");
  return {
    signature: signature(definition, abi),
    memory: memory(definition, abi),
    workload: `Cost is the mean per call over a fixed, shuffled list of ${count(WORKLOAD_INPUTS)} inputs, in these shares:`,
    proof: `The proof runs all ${count(2 ** definition.domainBits)} inputs, so it takes longer for slower code.`,
    exampleInput:
      definition.input === "f32" ? "1.5" : String(Math.min(12345, 2 ** definition.domainBits - 1)),
  };
}
