import { z } from "zod";
import { messageOf, UsageError } from "../../base/errors.js";
import { type Definition, KINDS } from "./kinds.js";

/** `path` is for messages. */
export async function parseDefinition(text: string, path: string): Promise<Definition> {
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
  const [first, ...others] = await Promise.all(Object.values(KINDS).map((kind) => kind.schema()));
  const result = z.discriminatedUnion("kind", [first, ...others]).safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(
    (issue) => `  ${issue.path.join(".") || "top level"}: ${issue.message}`,
  );
  throw new UsageError([`${path} does not define a task. Mend these fields:`, ...problems].join("\n"));
}
