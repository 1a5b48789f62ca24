import { formatCount } from "../../../base/format.js";
import { signatureTable } from "../../../compilers/languages.js";
import { caseCount, EVERY_INPUT } from "../../../verifiers/blocks/cases.js";
import type { Abi } from "../../../wasm/abi.js";
import type { KindNotes } from "../kind.js";
import { memoryTable } from "../memory-table.js";
import { isStream } from "./encodings.js";
import type { BlockDefinition } from "./schema.js";
import { MOST_CALLS } from "./verifier.js";
import { WORKLOAD_BLOCKS } from "./workload.js";

function proofOfStream({ inputBytes }: BlockDefinition): string {
  return `The proof covers all 2^${8 * inputBytes} inputs. It runs your code on all of them at once, with each bit as a decision diagram.

Compares, swizzles, tables, constant shifts, carries, borrows and branches are all fine. It is quickest while each bit of
a mask depends only on its own byte and earlier ones. A loop over set bits is fine if it keeps the bits still to do in
one variable, and takes the lowest each turn, by \`x & -x\` or \`ctz\`. So is shifting a constant by a result of \`ctz\`.

These are dear, and a few of them make it \`undecided\`: shifting a mask by a distance that the input decides, counting
a mask's bits, hashing many bytes together, repeating a step on whole masks until nothing changes, one test of several masks that
follow different states (such as regions and numbers), and choosing between whole masks by
what the second or a later set bit of another is, outside such a loop. In place of that choice, \`and\` the bit with each kind's mask.`;
}

function proof({ inputBytes, cases }: BlockDefinition): string {
  const diagrams =
    "\n\nWhere slices are too wide, decision diagrams are tried. They follow masks, compares and carries, but no wide multiplication.";
  return `The proof covers all 2^${8 * inputBytes} inputs. In each of the task's ${formatCount(caseCount(cases ?? [EVERY_INPUT]))} cases (settings of the bits that steer decoding), it finds
the input bits that each output byte may depend on, and runs your code on every value of them. Its budget is 2^${Math.log2(MOST_CALLS[0])} calls.

Any arithmetic, table, swizzle or branch is fine, as long as an output byte is computed from little more than it needs.
A value is followed exactly while it depends on at most 8 input bits, and past that only its dependences are. So each bit
that is mixed in and later cancels doubles the proof, and too many make it \`undecided\`. Channels may share one integer
if no carry or borrow can cross between them, even for a moment. \`a ^ (a ^ b)\` does cancel; \`a + (b - a)\` does not.${cases ? "" : diagrams}`;
}

export function notes(definition: BlockDefinition, abi: Abi): KindNotes {
  const { inputBytes, outputBytes } = definition;
  const { input, output } = abi.memory;
  return {
    signature: `${signatureTable(
      {
        params: [
          ["block", "input"],
          ["out", "output"],
        ],
      },
      abi.rules,
    )}

Read the ${inputBytes} bytes at \`block\`, and write ${outputBytes} at \`out\`. Every output byte counts, and starts as 0. Both addresses are
multiples of 16. A load that touches any byte beside the input is wrong.`,
    memory: memoryTable(abi, {
      input: `The input. \`block\` is always ${input.start}.`,
      output: `The output. \`out\` is always ${output.start}.`,
    }),
    workload: `Cost is the mean per call over a fixed, shuffled list of ${formatCount(WORKLOAD_BLOCKS)} blocks${isStream(definition) ? ", each with the state that the one before left" : ""}, in these shares:`,
    proof: (isStream(definition) ? proofOfStream : proof)(definition),
    exampleInput: `hex:${"5a".repeat(inputBytes)}`,
  };
}
