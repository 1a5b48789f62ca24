import type { Readable } from "node:stream";
import { z } from "zod";
import { messageOf, UsageError } from "../../base/errors.js";
import { ALL_LANGUAGES } from "../../compilers/languages.js";

import type { GradingPool } from "./grading-pool.js";
import { leadingId, type RequestLine, reasonNotToParse, requestLines } from "./request-lines.js";

/** With this many unanswered, no more lines are read, so memory stays bounded however many are piped in. */
const MOST_UNANSWERED = 4096;

const idSchema = z.union([z.string(), z.int()], "give a string or a whole number");
const cancelSchema = z.strictObject({ id: idSchema, cancel: z.literal(true) });
const gradeSchema = z.strictObject({
  id: idSchema,
  task: z.string(),
  language: z.enum(ALL_LANGUAGES).default("as"),
  source: z.string(),
  quick: z.boolean().optional(),
  tier: z.number().optional(),
});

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

function checked<T>(schema: z.ZodType<T>, value: unknown, what = "request"): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) =>
    path.length ? `${path.join(".")}: ${message}` : message,
  );
  throw new UsageError(`The ${what} is not valid: ${problems.join("; ")}.`);
}

function decodeBase64(text: string): Uint8Array {
  if (!/^[\w+/=\s-]*$/.test(text)) throw new UsageError('For "wasm", give "source" as base64.');
  return Buffer.from(text, "base64");
}

/**
 * Answers each request in `input` exactly once, as soon as it is graded and so in any order. It returns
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

  async function gradeRequest({ id, source, ...request }: z.infer<typeof gradeSchema>): Promise<object> {
    if (controllers.has(id))
      throw new UsageError("A request with this id is still unanswered. Give each its own.");
    const bytes = request.language === "wasm" ? decodeBase64(source) : source;
    const controller = new AbortController();
    const { signal } = controller;
    controllers.set(id, controller);
    try {
      return await pool.grade({ ...request, source: bytes, signal });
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
      else send({ schema: 1, id, ...(await gradeRequest(checked(gradeSchema, message))) });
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
