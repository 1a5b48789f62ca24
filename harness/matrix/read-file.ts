import { closest } from "fastest-levenshtein";
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import type { z } from "zod";
import { codeOf, messageOf, UsageError } from "../../base/errors.js";
import { readSmallFile } from "../../base/small-file.js";
import { decodeText } from "../../compilers/source.js";
import { agentEntrySchema, type MatrixFile, matrixFileSchema } from "./file-schema.js";
import { PROTOCOLS } from "./protocols.js";

export type KeyPath = readonly PropertyKey[];

export interface ReadMatrixFile {
  path: string;
  content: MatrixFile;
  /** An error that names the line of a key, or of the nearest one above it that is there. */
  errorAt(keys: KeyPath, problem: string): UsageError;
}

function readText(path: string): string {
  try {
    const file = readSmallFile(path);
    if ("reason" in file) throw new UsageError(file.reason);
    return decodeText(file.bytes);
  } catch (error) {
    if (codeOf(error) !== "ENOENT" && codeOf(error) !== "ENOTDIR") throw error;
    const isProtocol = PROTOCOLS.some(({ name }) => name === path);
    const advice = isProtocol
      ? `Write one with \`protocol: ${path}\` and your agents.`
      : "Give a YAML or JSON file.";
    throw new UsageError(`There is no file ${path}. ${advice}`);
  }
}

function offsetOf(document: Document, keys: KeyPath): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const key of keys) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const marker = pair?.key ?? node;
    if (isNode(marker)) offset = marker.range?.[0] ?? offset;
  }
  return offset;
}

function explain(issue: z.core.$ZodIssue): [KeyPath, string][] {
  const { path } = issue;
  if (issue.code === "unrecognized_keys") {
    const valid = Object.keys((path.length === 0 ? matrixFileSchema : agentEntrySchema).shape);
    return issue.keys.map((key) => [
      [...path, key],
      `there is no key "${key}". Did you mean "${closest(key, valid)}"?`,
    ]);
  }
  const key = path.findLast((part) => typeof part === "string");
  if (key === undefined) return [[path, "the file must hold keys and values, such as `tasks: [int-print]`."]];
  const isMissing = issue.code === "invalid_type" && issue.input === undefined;
  return [[path, isMissing ? `the key "${key}" is missing.` : `"${key}" is wrong. ${issue.message}`]];
}

/** Reads YAML, and so JSON too. Reports every fault of form at once. */
export function readMatrixFile(path: string): ReadMatrixFile {
  const lineCounter = new LineCounter();
  const document = parseDocument(readText(path), { lineCounter, prettyErrors: false, merge: true });
  const at = (offset: number, problem: string) =>
    `${path} line ${lineCounter.linePos(offset).line}: ${problem}`;
  const [syntax] = document.errors;
  if (syntax) throw new UsageError(at(syntax.pos[0], `this is not valid YAML or JSON. ${syntax.message}`));

  let value: unknown;
  try {
    value = document.toJS();
  } catch (error) {
    throw new UsageError(`${path}: ${messageOf(error)}`);
  }
  const { data: content, error } = matrixFileSchema.safeParse(value, { reportInput: true });
  if (error) {
    const faults = error.issues
      .flatMap(explain)
      .map(([keys, problem]) => ({ offset: offsetOf(document, keys), problem }));
    faults.sort((a, b) => a.offset - b.offset);
    throw new UsageError(faults.map(({ offset, problem }) => at(offset, problem)).join("\n"));
  }
  return { path, content, errorAt: (keys, problem) => new UsageError(at(offsetOf(document, keys), problem)) };
}
