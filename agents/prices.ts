import { readFileSync } from "node:fs";
import { z } from "zod";
import { messageOf, UsageError } from "../base/errors.js";
import { decodeText } from "../compilers/source.js";
import type { Prices } from "../harness/agent/usage.js";

const SCHEMA = 1;
const EXAMPLE = `{ "schema": 1, "models": { "MODEL": { "input": 3, "output": 15, "cacheRead": 0.3 } } }`;

const dollars = z.number().nonnegative();
const priceFile = z.strictObject({
  schema: z.literal(SCHEMA),
  models: z.record(
    z.string(),
    z.strictObject({
      input: dollars,
      output: dollars,
      cacheRead: dollars.optional(),
      cacheWrite: dollars.optional(),
    }),
  ),
});

/** Reads a price file: US dollars for a million tokens, by model. */
export function readPrices(path: string): Prices {
  let json: { schema?: unknown } | null;
  try {
    json = JSON.parse(decodeText(readFileSync(path)));
  } catch (error) {
    throw new UsageError(
      `The price file ${path} cannot be read (${messageOf(error)}). It should look like ${EXAMPLE}`,
    );
  }
  if (typeof json?.schema === "number" && json.schema > SCHEMA) {
    throw new UsageError(`The price file ${path} is for a newer jbench. Upgrade jbench.`);
  }
  const { data, error } = priceFile.safeParse(json);
  if (data) return data.models;
  const [{ path: at, message }] = error.issues;
  throw new UsageError(
    `The price file ${path} is wrong at ${at.join(".") || "its top"}: ${message}. It should look like ${EXAMPLE}`,
  );
}
