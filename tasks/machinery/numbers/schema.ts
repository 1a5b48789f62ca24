import { z } from "zod";
import { commonFields } from "../common-fields.js";

export const numberDefinition = z
  .strictObject({
    ...commonFields,
    kind: z.literal("number"),
    input: z.enum(["u32", "f32"]),
    output: z.enum(["text", "u32", "f32"]),
    domainBits: z.int().min(1).max(32),
    argument: z.string().regex(/^[a-z]\w*$/i, "Use a name that a parameter can have."),
    /** The input's bits in the order in which the symbolic prover should take them, where it beats a sweep. */
    symbolicOrder: z.array(z.int().min(0)).optional(),
  })
  .refine(
    ({ symbolicOrder: order, domainBits }) =>
      order?.toSorted((a, b) => a - b).join() === (order && [...Array(domainBits).keys()].join()),
    {
      path: ["symbolicOrder"],
      message: "List each bit of the domain once, counting from 0.",
    },
  )
  .refine(({ input, domainBits }) => input === "u32" || domainBits === 32, {
    path: ["domainBits"],
    message: "An f32 input has 32 bits.",
  });

export type NumberDefinition = z.infer<typeof numberDefinition>;
