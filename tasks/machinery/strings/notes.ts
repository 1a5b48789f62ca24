import type { Signature } from "../../../compilers/language.js";
import { signatureTable } from "../../../compilers/languages.js";
import { rulesOf } from "../../../rules/versions.js";
import { MORE_LEFT, unitOf, WINDOW_BYTES } from "../../../verifiers/strings/abi.js";
import type { Abi } from "../../../wasm/abi.js";
import type { KindNotes } from "../kind.js";
import { memoryTable } from "../memory-table.js";
import { paddingOf } from "./definition.js";
import type { StringDefinition } from "./schema.js";
import { LONGEST, SHORTEST } from "./workload.js";

function signature(definition: StringDefinition): string {
  const padding = paddingOf(definition);
  const unit = unitOf(padding);
  const lengths = unit === 1 ? "" : ` Every string's length is a multiple of ${unit} bytes.`;
  const params: Signature["params"] = [
    ["window", "input"],
    ["out", "output"],
  ];
  if (!padding) params.push(["left", "u32"]);
  const end = padding
    ? {
        window: `Past the string's end they are padding (\`hex:${definition.padding}\`, repeated).${lengths}`,
        rule: "Treat padding like any other token. The harness takes its output off again.",
      }
    : {
        window: `\`left\` is the number of bytes that remain, from 1 to ${WINDOW_BYTES}, or ${MORE_LEFT} if there are more.`,
        rule: `Never consume more than \`left\` bytes. You may load those past the string's end, but they can be anything, and the
  step must be right whatever they are. A token that the string's end cuts short is an error, unless the spec allows it
  there. In \`jbench try\` and in counterexamples, \`hex:6162+ff\` is the string \`ab\` with \`ff\` repeated past its end.
  In the workload, each string itself repeats there.`,
      };
  return `${signatureTable({ params, result: "i32" }, rulesOf(definition))}

The harness owns the loop over the string, and \`run\` is one step of it. Before each step, the next 64 bytes of input
are at \`window\`. ${end.window}

- Consume one or more whole, valid tokens from the start of the window, as many as you like. Write their output at
  \`out\`, and return \`consumed | written << 8\`, both in bytes.
- ${end.rule}
- Return a negative number for invalid input, but only if the window, read token by token, holds an error. A token
  that the window's end cuts short is no error. You may also stop before an error, and leave it to a later step.
- Every step must be right by itself, even where a later error makes the whole string invalid.
- Float arithmetic is not admitted.`;
}

const PROOF = `The proof is symbolic. It covers every possible window, and so every string of every length. Each path through the step
has a budget of its own, and if one outgrows it the step is \`undecided\` and scores nothing, even if it is right. The
message names the path and the line. \`jbench profile --proof\` shows what share of its budget each path takes.

Straight SIMD code over the whole window is cheap to prove: masks, tables, chained swizzles, errors gathered by \`or\`, \`min\` or
\`max\`, and stores at offsets counted from a mask. So are more such paths, short loops over a mask's set bits, and a few unrolled
turns that each load at a searched offset and look the bytes up in tables. These are dear: rows of a large table chosen at a searched offset, other loops that run once for each token
over 32 bytes or more, packing a whole window in scratch and reading it back, relying on arithmetic between distant bytes, and
multiplications that mix many input bits. A hash of three bytes is near the limit: mask the rest off, and compare them afterwards.`;

export function notes(definition: StringDefinition, abi: Abi): KindNotes {
  return {
    signature: signature(definition),
    memory: memoryTable(abi, {
      input: `The window. \`window\` is always ${abi.memory.input.start}.`,
      output: `The output buffer. \`out\` is always ${abi.memory.output.start}. Bytes past \`written\` are ignored.`,
    }),
    workload:
      `Cost is per byte of input, and each step is charged ${abi.rules.cost.step} more for the harness's loop. The workload is a fixed,\n` +
      `shuffled list of valid strings, 1 MiB in all, whose lengths are log-uniform from ${SHORTEST} to ${LONGEST.toLocaleString("en-US")} bytes. ` +
      "Its shares, by bytes:",
    proof: PROOF,
    exampleInput: `hex:${definition.padding ?? "61626364"}`,
  };
}
