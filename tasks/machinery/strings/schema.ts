import { z } from "zod";
import { commonFields } from "../common-fields.js";

export const stringDefinition = z.strictObject({
  ...commonFields,
  kind: z.literal("string"),
  encoding: z.enum(["utf8", "utf16le"]),
  padding: z
    .string()
    .regex(
      /^([\da-f]{2}|[\da-f]{4}|[\da-f]{8}|[\da-f]{16})$/,
      "Give a token of 1, 2, 4 or 8 bytes, in lower-case hex.",
    ),
});

export type StringDefinition = z.infer<typeof stringDefinition>;
