import { z } from "zod";
import { TEXT_LANGUAGES } from "../../compilers/languages.js";
import { tuningSchema } from "../agent/tuning.js";
import { DURATION_ADVICE, parseDuration } from "../run/duration.js";

const text = z.string().min(1);
const list = z.array(text).min(1);
const MOST_REPEATS = 1000;

const duration = z.union([z.string(), z.number()], DURATION_ADVICE).transform((value, context) => {
  const seconds = parseDuration(String(value));
  if (seconds !== undefined) return seconds;
  context.addIssue(DURATION_ADVICE);
  return z.NEVER;
});

/** The options of `jbench run`, for the whole matrix or for one agent. */
const options = {
  model: text.optional(),
  models: list.optional(),
  effort: text.optional(),
  efforts: list.optional(),
  baseUrl: text.optional(),
  login: z.boolean().optional(),
  prices: text.optional(),
  ...tuningSchema.shape,
  command: text.optional(),
  submissions: text.optional(),
  env: z.array(text).optional(),
  allowHosts: z.array(text).optional(),
  mounts: z.array(text).optional(),
  sandbox: z.enum(["auto", "bubblewrap", "none"]).optional(),
  network: z.enum(["restricted", "open"]).optional(),
  lang: z.enum(TEXT_LANGUAGES).optional(),
  start: z.enum(["given", "plain"]).optional(),
  keepGoing: z.boolean().optional(),
  maxTime: duration.optional(),
  maxCost: z.number().positive().optional(),
  maxIdle: duration.optional(),
  prompt: text.optional(),
  continuePrompt: text.optional(),
  scripted: z.boolean().optional(),
  threads: z.int().positive().optional(),
};

export const agentEntrySchema = z.strictObject({ agent: text, ...options });

export const matrixFileSchema = z.strictObject({
  schema: z.literal(1, "This jbench reads schema 1. Upgrade jbench, or leave the key out.").optional(),
  protocol: text.optional(),
  tasks: list.optional(),
  agents: z
    .array(z.preprocess((entry) => (typeof entry === "string" ? { agent: entry } : entry), agentEntrySchema))
    .min(1),
  repeats: z.int().positive().max(MOST_REPEATS).optional(),
  concurrency: z.int().positive().optional(),
  maxTotalCost: z.number().positive().optional(),
  reportAt: z.array(duration).optional(),
  headlineAt: duration.optional(),
  members: z.boolean().optional(),
  ...options,
  /** With a protocol of draws it is theirs, and else it is the agents' option. */
  seed: z.union([z.string(), z.int().nonnegative()], 'Put it in quotes, as in "2027.10".').optional(),
});

export type MatrixFile = z.infer<typeof matrixFileSchema>;
export type AgentEntry = z.infer<typeof agentEntrySchema>;
