import type { Readable } from "node:stream";
import { z } from "zod";
import { messageOf, UsageError } from "../../base/errors.js";
import type { GradingPool } from "./grading-pool.js";
import { leadingId, type RequestLine, reasonNotToParse, requestLines } from "./request-lines.js";
import { checked, REQUESTS } from "./requests.js";

/** With this many unanswered, no more lines are read, so memory stays bounded however many are piped in. */
const MOST_UNANSWERED = 4096;

const idSchema = z.union([z.string(), z.int()], "give a string or a whole number");
const cancelSchema = z.strictObject({ id: idSchema, cancel: z.literal(true) });
const OPERATIONS = Object.keys(REQUESTS) as (keyof typeof REQUESTS)[];
const envelopeSchema = z.looseObject({ id: idSchema, op: z.enum(OPERATIONS).default("grade") });
/** The library lets a field pass that it does not know, as it was released. Here that is surely a slip. */
const STRICT = Object.fromEntries(OPERATIONS.map((op) => [op, REQUESTS[op].strict() as z.ZodType]));
STRICT.grade = REQUESTS.grade.extend({ quick: z.boolean().optional() }).strict();

type Id = z.infer<typeof idSchema>;

function parseLine(line: string): Record<string, unknown> {
  try {
    const value = JSON.parse(line);
    if (typeof value === "object" && value !== null && !Array.isArray(value)) return value;
  } catch {
    // The message below covers this too.
  }
  throw new UsageError('The line is no JSON object. Send {"id", "task", "language", "source"} on one line.');
}

function decodeBase64(text: string): Uint8Array {
  if (!/^[\w+/=\s-]*$/.test(text)) throw new UsageError('For "wasm", give "source" as base64.');
  return Buffer.from(text, "base64");
}

/**
 * Answers each request in `input` exactly once, as soon as it is done and so in any order. It returns
 * when the input has ended and all are answered. docs/training.md defines the messages.
 */
export async function serve(
  pool: GradingPool,
  input: Readable,
  send: (message: object) => void,
): Promise<void> {
  const controllers = new Map<Id, AbortController>();
  let unanswered = 0;
  let onAnswer = () => {};
  const untilAtMost = async (count: number) => {
    while (unanswered > count) {
      await new Promise<void>((resolve) => {
        onAnswer = resolve;
      });
    }
  };

  async function perform({ id, op, ...request }: z.infer<typeof envelopeSchema>): Promise<object> {
    checked(STRICT[op], request);
    if (controllers.has(id))
      throw new UsageError("A request with this id is still unanswered. Give each its own.");
    if (request.language === "wasm" && typeof request.source === "string")
      request.source = decodeBase64(request.source);
    const controller = new AbortController();
    const { signal } = controller;
    controllers.set(id, controller);
    try {
      return await pool[op]({ ...request, signal } as never);
    } catch (error) {
      if (signal.aborted) return { cancelled: true };
      throw error;
    } finally {
      controllers.delete(id);
    }
  }

  async function answer(line: RequestLine): Promise<void> {
    let id: unknown = null;
    try {
      const reason = reasonNotToParse(line);
      if (reason) {
        id = leadingId(line.text);
        throw new UsageError(reason);
      }
      const message = parseLine(line.text.trim());
      const isCancel = "cancel" in message;
      // The id of a cancel is that of another request, which has its own answer.
      const isOwnId = !isCancel || ("source" in message && !controllers.has(message.id as Id));
      // An array or an object is no id, and is not written back.
      if (isOwnId && typeof message.id !== "object") id = message.id ?? null;
      // A cancel has no answer of its own, and one that comes too late does nothing.
      if (isCancel) controllers.get(checked(cancelSchema, message, "cancel").id)?.abort();
      else send({ schema: 1, id, ...(await perform(checked(envelopeSchema, message))) });
    } catch (error) {
      send({ schema: 1, id, error: messageOf(error), exitCode: error instanceof UsageError ? 2 : 3 });
    }
  }

  for await (const line of requestLines(input)) {
    if (!line.isTooLong && line.text.trim() === "") continue;
    unanswered++;
    answer(line).finally(() => {
      unanswered--;
      onAnswer();
    });
    await untilAtMost(MOST_UNANSWERED - 1);
  }
  await untilAtMost(0);
}
