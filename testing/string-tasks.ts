import { readFileSync } from "node:fs";
import { packageFile } from "../base/package.js";
import { languageOf, type Source, textSource } from "../compilers/source.js";
import { paddingOf } from "../tasks/machinery/strings/definition.js";
import type { Task } from "../tasks/machinery/task.js";
import { batchOf } from "../verifiers/strings/batch.js";
import { SpecReader } from "../verifiers/strings/spec-reader.js";
import { STEP_ABI } from "./rules-1.js";

export const STRING_TASKS = ["json-unescape", "utf16-transcode"] as const;

export type StringTaskName = (typeof STRING_TASKS)[number];

/** One of a task's steps, such as "fixtures/swar.ts", with each edit's text replaced in its one place. */
export function stepSource(
  task: StringTaskName,
  file: string,
  ...edits: [from: string, to: string][]
): Source {
  let text = readFileSync(packageFile("tasks", task, file), "utf8");
  for (const [from, to] of edits) {
    if (text.split(from).length !== 2) throw new Error(`${file} must hold this exactly once: ${from}`);
    text = text.replace(from, () => to);
  }
  return textSource(languageOf(file) ?? "as", text);
}

export function readerOf({ definition, modules }: Task): SpecReader {
  if (definition.kind !== "string") throw new Error(`${definition.name} is no string task.`);
  return new SpecReader({ abi: STEP_ABI, spec: modules.oracle, padding: paddingOf(definition) });
}

/** The spec's output for each whole string, or null where the string is invalid. */
export function specOutputs(reader: SpecReader, strings: readonly Uint8Array[]): (Buffer | null)[] {
  const { spans, valid, output, outputAt } = reader.read(batchOf(strings, reader.padding));
  return spans.map(({ start, end }, index) =>
    valid[index] ? Buffer.from(output.subarray(outputAt[start], outputAt[end])) : null,
  );
}
