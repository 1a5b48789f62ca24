import { z } from "zod";
import { type AgentEvent, FAILURE_CAUSES } from "./agent.js";
import { saidSchema } from "./said.js";
import { SETBACK_CAUSES } from "./setbacks.js";

const name = z.string().max(200);
const detail = z.string().transform((text) => text.slice(0, 2000));
const amount = z.number().min(0).max(1e12);
const count = amount.int();
const modelTotal = {
  model: name.optional(),
  tokens: z.object({ input: count, cacheRead: count, cacheWrite: count, output: count }),
  costUsd: amount.optional(),
};

const setback = { cause: z.enum(SETBACK_CAUSES), detail };

const ending = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("finished") }),
  z.object({ kind: z.literal("over-budget"), limit: z.enum(["max-tokens", "max-turns"]).optional() }),
  z.object({ kind: z.literal("setback"), ...setback }),
  z.object({ kind: z.literal("exited"), code: z.int().nullable(), detail }),
  z.object({
    kind: z.literal("rate-limited"),
    detail,
    retryAfterSeconds: amount.optional(),
    isUnexplained: z.boolean().optional(),
  }),
  z.object({ kind: z.literal("failed"), cause: z.enum(FAILURE_CAUSES), detail }),
]);

const event: z.ZodType<AgentEvent> = z.discriminatedUnion("type", [
  // The id will stand on a command line.
  z.object({ type: z.literal("session"), id: name.regex(/^\w[\w.:-]*$/) }),
  z.object({ type: z.literal("said"), said: saidSchema }),
  z.object({ type: z.literal("served"), model: name.optional(), effort: name.optional() }),
  z.object({ type: z.literal("call"), id: name, ...modelTotal }),
  z.object({
    type: z.literal("total"),
    of: z.enum(["turn", "session"]),
    models: z.array(z.object(modelTotal)),
  }),
  z.object({ type: z.literal("answered") }),
  z.object({ type: z.literal("setback"), ...setback }),
  z.object({ type: z.literal("prompt-cut"), tokens: count }),
  z.object({ type: z.literal("wait"), seconds: amount, reason: detail }),
  z.object({ type: z.literal("end"), ending, exitCode: z.int().optional() }),
]);

/**
 * The events of a reader that make sense. Readers take a CLI's lines on trust, although its next version may
 * change them and the agent can write them, so nothing that they find reaches the ledger unchecked.
 */
export function wellFormedEvents(read: () => Iterable<AgentEvent> | undefined): AgentEvent[] {
  const events: AgentEvent[] = [];
  try {
    for (const found of read() ?? []) {
      const { data } = event.safeParse(found);
      if (data) events.push(data);
    }
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  return events;
}
