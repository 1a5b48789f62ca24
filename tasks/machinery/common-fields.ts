import { z } from "zod";
import { SIZES } from "./families/family.js";
import { SEED } from "./families/names.js";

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

/** The fields of task.json that every kind has. */
export const commonFields = {
  schema: z.literal(1),
  name: z.string().regex(/^[a-z][a-z\d]*(-[a-z\d]+)*$/, "Use lower-case letters, digits and hyphens."),
  version: z.int().min(1),
  /** Their version. Without it, 1. */
  rules: z.int().min(1).optional(),
  /** In an instance of the family `name`. */
  draw: z.strictObject({ size: z.enum(SIZES), seed: z.string().regex(SEED) }).optional(),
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

export type Provenance = z.infer<typeof provenance>;
export type CommonDefinition = z.infer<z.ZodObject<typeof commonFields>>;
