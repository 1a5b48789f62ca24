import { z } from "zod";
import { takesLeft } from "../../../verifiers/strings/abi.js";
import { commonFields } from "../common-fields.js";

export const stringDefinition = z
  .strictObject({
    ...commonFields,
    kind: z.literal("string"),
    encoding: z.enum(["utf8", "utf16le"]),
    padding: z
      .string()
      .regex(
        /^([\da-f]{2}|[\da-f]{4}|[\da-f]{8}|[\da-f]{16})$/,
        "Give a token of 1, 2, 4 or 8 bytes, in lower-case hex.",
      )
      .optional(),
  })
  .superRefine(({ rules = 1, padding }, context) => {
    if (takesLeft(rules) === (padding === undefined)) return;
    const message = takesLeft(rules)
      ? `Rules ${rules} have no padding, since a step is told how many bytes are left. Remove this field.`
      : 'Rules 1 need a token to pad with. Give one in hex, or set "rules": 2, which need none.';
    context.addIssue({ code: "custom", path: ["padding"], message });
  });

export type StringDefinition = z.infer<typeof stringDefinition>;
