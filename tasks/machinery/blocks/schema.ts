import { z } from "zod";
import { MOST_BLOCK_BYTES } from "../../../verifiers/blocks/abi.js";
import { blockOf, caseCount, uncovered } from "../../../verifiers/blocks/cases.js";
import { formatBytes } from "../../../verifiers/strings/notation.js";
import { commonFields } from "../common-fields.js";

const MOST_CASES = 4096;
const MOST_DELIMITERS = 16;
const size = z.int().min(1).max(MOST_BLOCK_BYTES);
const pattern = z.strictObject({
  name: z.string().min(1),
  bits: z.string().regex(/^[01*.]*$/, "Use 0, 1, * and . only, one for each input bit from bit 0 up."),
});

export const blockDefinition = z
  .strictObject({
    ...commonFields,
    kind: z.literal("block"),
    inputBytes: size,
    outputBytes: size,
    /** The first bytes of both blocks are a state, which the workload carries from each output to the next input. */
    stateBytes: size.optional(),
    /** These only make decision diagrams smaller. See `encodingsOf`. */
    steering: z
      .strictObject({
        state: z.array(z.int().min(0)),
        delimiters: z.array(z.int().min(0).max(255)).max(MOST_DELIMITERS),
      })
      .optional(),
    /** The output as a row of items, with a name for each byte of one. */
    outputTerms: z.strictObject({ item: z.string().min(1), parts: z.array(z.string()).min(1) }).optional(),
    cases: z.array(pattern).min(1).optional(),
  })
  .superRefine(({ inputBytes, outputBytes, stateBytes = 0, steering, cases }, context) => {
    const refuse = (field: string, message: string) =>
      context.addIssue({ code: "custom", path: [field], message });
    if (stateBytes > Math.min(inputBytes, outputBytes))
      refuse("stateBytes", "The state must fit in both blocks.");
    if (steering?.state.some((byte) => byte >= stateBytes))
      refuse("steering", `Its state must name bytes under stateBytes, which is ${stateBytes}.`);
    if (!cases) return;
    if (cases.some(({ bits }) => bits.length > 8 * inputBytes))
      return refuse("cases", `The input has only ${8 * inputBytes} bits.`);
    if (caseCount(cases) > MOST_CASES)
      return refuse("cases", `They come to ${caseCount(cases)}. Use at most ${MOST_CASES}.`);
    const missed = uncovered(cases);
    if (missed)
      refuse(
        "cases",
        `None of them holds the input ${formatBytes(blockOf(inputBytes, missed))}. Add one that does.`,
      );
  });

export type BlockDefinition = z.infer<typeof blockDefinition>;
