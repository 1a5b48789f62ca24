import { z } from "zod";
import { languageSchema } from "./config.js";
import { hashSchema } from "./stored-json.js";

const count = z.int().nonnegative();
const submission = z.int().positive();
const tier = z.int().positive();
const fileHash = z.object({ bytes: count, sha256: hashSchema });
const counterexample = z.object({ input: z.string(), expected: z.string(), actual: z.string() });

export const usageSchema = z.object({
  tokens: z.object({ input: count, cacheRead: count, cacheWrite: count, output: count }),
  costUsd: z.number().nonnegative().nullable(),
  costSource: z.enum(["reported", "computed", "partial", "unknown"]),
});

const screenResult = z.discriminatedUnion("verdict", [
  z.object({ verdict: z.literal("screened"), moduleSha256: hashSchema, score: z.number(), cost: z.number() }),
  z.object({ verdict: z.literal("wrong"), moduleSha256: hashSchema, counterexample }),
  z.object({
    verdict: z.enum(["rejected", "undecided"]),
    moduleSha256: hashSchema.nullable(),
    reason: z.string(),
  }),
]);

const proofResult = z.discriminatedUnion("verdict", [
  z.object({ verdict: z.literal("proven"), inputsChecked: count.nullable() }),
  z.object({ verdict: z.literal("wrong"), counterexample }),
  z.object({ verdict: z.literal("undecided"), reason: z.string(), nextTier: tier.optional() }),
]);

const eventSchema = z.discriminatedUnion("type", [
  /** A harness opened the run. Every one after the first is a resume. */
  z.object({
    type: z.literal("opened"),
    at: z.iso.datetime(),
    jbenchVersion: z.string(),
    verifierVersion: z.int(),
    node: z.string(),
    platform: z.string(),
    cores: z.int().positive(),
    /** How many runs were allowed on the machine at once. */
    concurrency: z.int().positive(),
    sandbox: z.string().nullable(),
    agentVersion: z.string().nullable(),
  }),
  /** Bytes not seen before in this run, numbered from 1. The row's time is the time of submission. */
  z.object({
    type: z.literal("submitted"),
    submission,
    name: z.string(),
    language: languageSchema,
    sourceSha256: hashSchema,
  }),
  /** Something that could not be read as a solution, such as a link or a pipe. */
  z.object({ type: z.literal("skipped"), name: z.string(), reason: z.string() }),
  z.object({ type: z.literal("screened"), submission, toolchain: z.string(), result: screenResult }),
  /** Settles every submission that has this module, unless it names a `nextTier`. No `tier` means 1. */
  z.object({
    type: z.literal("proved"),
    moduleSha256: hashSchema,
    tier: tier.optional(),
    result: proofResult,
  }),
  /** jbench failed to grade a submission. The run is invalid until a later row grades it. */
  z.object({ type: z.literal("grader-failed"), submission, detail: z.string() }),
  /** The agent was started, or its conversation resumed, with this prompt and then the notice. */
  z.object({
    type: z.literal("turn-started"),
    prompt: z.enum(["prompt", "continuePrompt"]),
    notice: z.string().optional(),
  }),
  z.object({ type: z.literal("turn-ended"), outcome: z.string(), detail: z.string() }),
  /** What the agent needs to take up its conversation again. */
  z.object({ type: z.literal("conversation"), id: z.string(), usageBefore: usageSchema }),
  z.object({ type: z.literal("served"), model: z.string().nullable(), effort: z.string().nullable() }),
  /** Totals since the run began, over all turns and resumes. */
  usageSchema.extend({ type: z.literal("usage") }),
  z.object({ type: z.literal("wait-started"), reason: z.string() }),
  z.object({ type: z.literal("wait-ended") }),
  z.object({
    type: z.literal("invalid"),
    cause: z.string(),
    detail: z.string(),
    resumable: z.boolean().optional(),
  }),
  /** The provider is tried again. This withdraws the run's end, and its causes, which were all resumable. */
  z.object({ type: z.literal("reopened") }),
  z.object({ type: z.literal("disclosed"), kind: z.string(), detail: z.string() }),
  /** The agent's work is over: `finished`, `max-time`, `max-cost`, another limit, `stopped` or `failed`. */
  z.object({ type: z.literal("ended"), reason: z.string() }),
  /** Every submission that could lie on the curve is settled. */
  z.object({
    type: z.literal("completed"),
    transcript: fileHash,
    messages: fileHash.optional(),
  }),
]);

export const timeSchema = z.object({
  /** On the harness's monotonic clock, which runs only while a harness has the run open. */
  seconds: z.number().nonnegative(),
  /** The same, less the time spent waiting out rate limits. */
  activeSeconds: z.number().nonnegative(),
});

export const rowSchema = z.intersection(
  timeSchema.extend({
    schema: z.literal(1),
    /** The row's line number, from 1. */
    row: z.int().positive(),
    /** SHA-256 of the line before, without its newline; in the first row, of `run.json`. */
    prev: hashSchema,
    taskDigest: hashSchema,
  }),
  eventSchema,
);

export type RunEvent = z.infer<typeof eventSchema>;
export type EventOf<Type extends RunEvent["type"]> = Extract<RunEvent, { type: Type }>;
export type FileHash = z.infer<typeof fileHash>;
export type Row = z.infer<typeof rowSchema>;
export type RunTime = z.infer<typeof timeSchema>;
export type ScreenResult = z.infer<typeof screenResult>;
export type ProofResult = z.infer<typeof proofResult>;
export type UndecidedResult = Extract<ProofResult, { verdict: "undecided" }>;
