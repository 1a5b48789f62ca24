import { z } from "zod";
import { ALL_LANGUAGES } from "../../compilers/languages.js";
import { tuningSchema } from "../agent/tuning.js";
import { hashSchema } from "./stored-json.js";

export const languageSchema = z.enum(ALL_LANGUAGES);

export const taskIdentitySchema = z.object({
  name: z.string(),
  version: z.int().positive(),
  digest: hashSchema,
  /** A task that jbench does not ship is stored with the run, in `task/`. */
  official: z.boolean(),
  headline: z.boolean(),
  givenCost: z.number().positive(),
});

const price = z.number().nonnegative();

/** Options that only some agents take. See `AgentOptions`. */
const agentOptionsSchema = z.object({
  command: z.string().optional(),
  submissions: z.string().optional(),
  login: z.boolean().optional(),
  mounts: z.array(z.string()).optional(),
  allowHosts: z.array(z.string()).optional(),
  ...tuningSchema.shape,
  prices: z
    .record(
      z.string(),
      z.object({ input: price, output: price, cacheRead: price.optional(), cacheWrite: price.optional() }),
    )
    .optional(),
});

const budget = z.number().positive().nullable();

/** Everything that a user can choose about a run besides its task. It holds no secret. */
export const settingsSchema = z.object({
  agent: z.string(),
  model: z.string().nullable(),
  effort: z.string().nullable(),
  baseUrl: z.string().nullable(),
  agentOptions: agentOptionsSchema,
  /** The names of extra variables that the agent is given. */
  env: z.array(z.string()),
  /** The user's own word that no model is behind the agent, as with a mock server. */
  scripted: z.boolean(),
  start: z.enum(["given", "plain"]),
  language: languageSchema.exclude(["wasm"]),
  prompt: z.string(),
  /** What the agent is told when its conversation is resumed. */
  continuePrompt: z.string(),
  keepGoing: z.boolean(),
  /** Counted without rate-limit waits. */
  maxSeconds: budget,
  maxCostUsd: budget,
  maxIdleSeconds: budget,
  /** `auto` uses a sandbox where there is one. The ledger says which was used. */
  sandbox: z.enum(["auto", "bubblewrap", "none"]),
  network: z.enum(["restricted", "open"]),
  /** Threads for proofs; null leaves the number to the machine. */
  threads: z.int().positive().nullable(),
});

/** `run.json`. It is written once, and the ledger's first row holds its hash. */
export const configSchema = z.object({
  schema: z.literal(1),
  id: z.string(),
  createdAt: z.iso.datetime(),
  jbenchVersion: z.string(),
  task: taskIdentitySchema,
  author: z.enum(["model", "scripted", "human"]),
  settings: settingsSchema,
  /** The solution that the workspace began with. The curve starts from its score. */
  start: z.object({
    language: languageSchema,
    sourceSha256: hashSchema,
    moduleSha256: hashSchema,
    score: z.number(),
    cost: z.number(),
  }),
  /** The folder that `jbench watch` follows. Null for `workspace/` inside the run. */
  watched: z.string().nullable(),
  matrix: z
    .object({
      planSha256: hashSchema,
      id: z.string(),
      repeat: z.int().positive(),
      protocol: z.string().nullable(),
    })
    .nullable(),
});

export type TaskIdentity = z.infer<typeof taskIdentitySchema>;
export type RunSettings = z.infer<typeof settingsSchema>;
export type RunConfig = z.infer<typeof configSchema>;
