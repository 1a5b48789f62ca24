import { signatureTable } from "../../../compilers/languages.js";
import type { NumberDefinition } from "../definition.js";
import type { KindNotes } from "../kind.js";
import { WORKLOAD_INPUTS } from "./workload.js";

function signature({ input, output, argument, domainBits }: NumberDefinition): string {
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

function memory({ output }: NumberDefinition): string {
  const buffer =
    output === "text"
      ? "The output buffer, passed as `out`. Bytes past the returned length are ignored."
      : "The output buffer, which this task ignores.";
  return [
    "| Bytes | Use | Stores |",
    "|---|---|---|",
    "| 0 to 671 | Scratch, and C's stack. | allowed |",
    "| 672 to 991 | Nothing; they read as 0. | wrong |",
    `| 992 to 1023 | ${buffer} | allowed |`,
    "| 1024 to 65535 | Your constant data. | wrong |",
  ].join("\n");
}

export function notes(definition: NumberDefinition): KindNotes {
  const count = (value: number) => value.toLocaleString("en-US");
  return {
    signature: signature(definition),
    memory: memory(definition),
    workload: `Cost is the mean per call over a fixed, shuffled list of ${count(WORKLOAD_INPUTS)} inputs, in these shares:`,
    proof: `The proof runs all ${count(2 ** definition.domainBits)} inputs, so it takes longer for slower code.`,
    exampleInput:
      definition.input === "f32" ? "1.5" : String(Math.min(12345, 2 ** definition.domainBits - 1)),
  };
}
