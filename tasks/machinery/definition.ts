import { z } from "zod";
import { messageOf, UsageError } from "../../base/errors.js";

const MAX_CLASSES = 64;

/** Where a promoted given came from. */
const provenance = z.strictObject({
  /** The version whose given it beat, such as "int-print@1". */
  task: z.string(),
  taskDigest: z.string(),
  score: z.number(),
  moduleSha256: z.string(),
  toolchain: z.string(),
  /** Who or what wrote it. */
  by: z.string(),
  date: z.string(),
});

const commonFields = {
  schema: z.literal(1),
  name: z.string().regex(/^[a-z][a-z\d]*(-[a-z\d]+)*$/, "Use lower-case letters, digits and hyphens."),
  version: z.int().min(1),
  goal: z.string().min(1),
  headline: z.boolean().optional(),
  classes: z
    .array(z.strictObject({ name: z.string().min(1), share: z.int().min(1).max(1_000_000) }))
    .min(1)
    .max(MAX_CLASSES),
  edges: z.array(z.string()).optional(),
  bestPublic: z.strictObject({ cost: z.number(), source: z.string() }).optional(),
  provenance: provenance.optional(),
};

const numberDefinition = z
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

const stringDefinition = z.strictObject({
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

const definition = z.discriminatedUnion("kind", [numberDefinition, stringDefinition]);

export type Provenance = z.infer<typeof provenance>;
export type NumberDefinition = z.infer<typeof numberDefinition>;
export type StringDefinition = z.infer<typeof stringDefinition>;
/** What task.json holds. */
export type Definition = z.infer<typeof definition>;

/** `path` is for messages. */
export function parseDefinition(text: string, path: string): Definition {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const detail = messageOf(error)
      .replace(/\s+/g, " ")
      .replace(/ is not valid JSON$/, "");
    throw new UsageError(
      `${path} is not valid JSON (${detail}). Look there for a stray or missing comma or quote.`,
    );
  }
  const result = definition.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(
    (issue) => `  ${issue.path.join(".") || "top level"}: ${issue.message}`,
  );
  throw new UsageError([`${path} does not define a task. Mend these fields:`, ...problems].join("\n"));
}
