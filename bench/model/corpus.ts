// The implementations that the cost table is fitted and judged on.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { packageFile } from "../../base/package.js";
import { languageOf, type Source, textSource } from "../../compilers/source.js";
import type { Grader } from "../../harness/grading/grader.js";
import { listFamilies } from "../../tasks/machinery/families/registry.js";
import { folderOf } from "../../tasks/machinery/folder.js";
import type { Task } from "../../tasks/machinery/task.js";
import { readClimbs } from "./climbs.js";

/** The first two families in the order of the SHA-256 of their names. This was fixed before anything was timed. */
export const HELD_OUT = ["transcode", "scanner"];
/** Stands for the tasks of rules 1, which are always fitted on, as if they were a family. */
export const FIXED = "fixed tasks";

/** The draws that the files in tasks/FAMILY/fixtures/styles/ solve. */
const STYLED_DRAWS: Record<string, string> = {
  "texture-decode": "small:styles-8",
  "pixel-convert": "small:styles-3",
  scanner: "small:t",
  escape: "small:golden",
  transcode: "small:a",
  disassemble: "small:m8",
};

export interface Implementation {
  name: string;
  module: Uint8Array;
}

/** Implementations of one task, the given first. */
export interface Subject {
  family: string;
  task: Task;
  implementations: Implementation[];
}

const FIXTURES = packageFile("bench", "model", "fixtures");

/** For k from -45 to 31, the first 64 bits of 10^-k, rounded up. */
function inversePowersHeader(): string {
  const entries = Array.from({ length: 77 }, (_, index) => {
    const [above, below] = [(10n ** BigInt(76 - index)) << 200n, 10n ** 31n];
    const unit = below << BigInt((above / below).toString(2).length - 64);
    return `${(above + unit - 1n) / unit}u`;
  });
  return `static const unsigned long long INVERSE_POWERS[] = {${entries.join(", ")}};`;
}

/** The compiler reads nothing outside a submission, so the headers beside a file are pasted into it. */
function readSource(path: string, prelude = ""): Source[] {
  const language = languageOf(path);
  const paste = (_: string, header: string) =>
    header === "inverse-powers.h" ? inversePowersHeader() : readFileSync(join(dirname(path), header), "utf8");
  if (!language || !existsSync(path)) return [];
  const text = prelude + readFileSync(path, "utf8").replace(/^#include "(.*)"$/gm, paste);
  return [{ ...textSource(language, text), name: basename(path) }];
}

function filesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).map((file) => join(folder, file)) : [];
}

function stylesOf(family: string): Source[] {
  const format = packageFile("tasks", family, "fixtures/styles-format.ts");
  const prelude = existsSync(format)
    ? readFileSync(format, "utf8").replace(/export (?!function buildTables)/g, "")
    : "";
  return filesIn(packageFile("tasks", family, "fixtures/styles")).flatMap((path) =>
    readSource(path, path.endsWith(".ts") ? prelude : ""),
  );
}

async function subjectOf(
  grader: Grader,
  family: string,
  name: string,
  sources: Source[],
  ready: Implementation[] = [],
): Promise<Subject> {
  const task = await grader.open(name);
  const folder = folderOf(task);
  const starts = ["given.ts", "plain.ts", "plain.c"].filter((file) => folder.has(file));
  const implementations: Implementation[] = [];
  for (const source of [...starts.map((file) => ({ ...folder.source(file), name: file })), ...sources]) {
    const compilation = await grader.compile(source, task.abi.rules);
    if ("reason" in compilation)
      throw new Error(`${source.name} of ${name} does not compile. ${compilation.reason}`);
    implementations.push({ name: source.name, module: compilation.module });
  }
  return { family, task, implementations: [...implementations, ...ready] };
}

/** Each task has its given and plain starts, and beside those a model's climb or some other styles. */
export async function* subjects(grader: Grader): AsyncGenerator<Subject> {
  for (const name of readdirSync(FIXTURES).sort()) {
    const paths = [packageFile("tasks", name, "fixtures"), join(FIXTURES, name)].flatMap(filesIn);
    yield subjectOf(
      grader,
      FIXED,
      name,
      paths.flatMap((path) => readSource(path)),
    );
  }
  for (const { family, members } of await listFamilies()) {
    for (const member of members) yield subjectOf(grader, family, member, []);
    const styled = STYLED_DRAWS[family];
    if (styled) yield subjectOf(grader, family, `${family}@1:${styled}`, stylesOf(family));
  }
  for (const { family, task, versions } of readClimbs()) yield subjectOf(grader, family, task, [], versions);
}
